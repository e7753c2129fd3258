package supplied_test

import (
	"testing"

	"github.com/aqsh-db/aqsh/internal/builtin/supplied"
	"github.com/aqsh-db/aqsh/internal/expr"
)

// Whoever adds what was refused must take its name off that list.
func TestNothingIsBothSuppliedAndRefused(t *testing.T) {
	ix := supplied.Index()
	for _, name := range ix.SQL.Lacking {
		if ix.SQL.Views[name] != nil {
			t.Errorf("the view %s is also listed as lacking", name)
		}
	}
	check := func(prefix string, routines []*expr.Routine) {
		refused := map[string]bool{}
		for _, r := range routines {
			is := r.Support == expr.Refused
			if was, seen := refused[r.Name]; seen && was != is {
				t.Errorf("%s%s is also in a define.Refused list", prefix, r.Name)
			}
			refused[r.Name] = is
		}
	}
	for _, overloads := range ix.Functions {
		check("", overloads)
	}
	for name, p := range ix.Packages {
		check(name+".", p.Routines)
	}
	for name, c := range ix.Classes {
		check(name+".", c.Methods)
	}
}
