package interp

import (
	"context"
	"errors"
	"testing"
)

func TestACallContextEndsAsADerivedOneWould(t *testing.T) {
	errReason := errors.New("the reason")
	for name, c := range map[string]struct {
		end  func(call *callContext, cancelParent context.CancelCauseFunc)
		want error
	}{
		"its parent ends":   {func(_ *callContext, cancel context.CancelCauseFunc) { cancel(errReason) }, errReason},
		"it is interrupted": {func(call *callContext, _ context.CancelCauseFunc) { call.interrupt(errReason) }, errReason},
		"the call is over":  {func(call *callContext, _ context.CancelCauseFunc) { call.end() }, context.Canceled},
	} {
		for _, waited := range []bool{false, true} {
			parent, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			call := &callContext{Context: parent}
			var watched context.Context = call
			if waited {
				var stop context.CancelFunc
				watched, stop = context.WithCancel(call)
				defer stop()
			}
			if watched.Err() != nil {
				t.Fatalf("%s: it began ended", name)
			}
			c.end(call, cancel)
			if err, cause := watched.Err(), context.Cause(watched); !errors.Is(err, context.Canceled) || !errors.Is(cause, c.want) {
				t.Errorf("%s, waited %t: Err = %v and Cause = %v", name, waited, err, cause)
			}
			<-watched.Done()
		}
	}
}
