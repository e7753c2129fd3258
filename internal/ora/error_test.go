package ora

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestText(t *testing.T) {
	for _, tt := range []struct {
		err  error
		want string
	}{
		{Errorf(54, "resource %s", "busy"), "ORA-00054: resource busy"},
		{PLSf(201, "identifier 'X' must be declared").At(Pos{3, 7}).At(Pos{1, 1}),
			"ORA-06550: line 3, column 7: PLS-00201: identifier 'X' must be declared"},
		{Errorf(1476, "divisor is equal to zero").WithFrame(Frame{Unit: "AQ.P", Line: 4}).WithFrame(Frame{Line: 2}),
			"ORA-01476: divisor is equal to zero\nORA-06512: at \"AQ.P\", line 4\nORA-06512: at line 2"},
		{From(io.EOF), "ORA-00600: internal error: EOF"},
	} {
		if got := tt.err.Error(); got != tt.want {
			t.Errorf("got %q, want %q", got, tt.want)
		}
	}
}

func TestCodeAndCauseSurviveWrapping(t *testing.T) {
	err := fmt.Errorf("dequeue: %w", Cancelled(context.Canceled).At(Pos{1, 1}))
	if Code(err) != CodeCancelled || !errors.Is(err, context.Canceled) {
		t.Errorf("got code %d from %v", Code(err), err)
	}
}
