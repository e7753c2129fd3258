package ddl

import (
	"cmp"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/query"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/table"
)

// SetConstraints runs SET CONSTRAINTS. Unlike the statements of [Execute], it is
// part of the transaction in progress.
func SetConstraints(s *state.Session, n *ast.SetConstraints) error {
	timing := table.Immediate
	if n.Deferred {
		timing = table.Deferred
	}
	var ids []uint64
	for _, name := range n.Names {
		switch c := constraintNamed(s, name); {
		case c == nil:
			return ora.Errorf(2448, "constraint does not exist: %s", name).At(name.Pos())
		case n.Deferred && !c.Deferrable:
			return ora.Errorf(2447, "cannot defer a constraint that is not deferrable: %s", name).At(name.Pos())
		default:
			ids = append(ids, c.ID)
		}
	}
	return query.Tables(s).SetTiming(s.Tx, timing, ids...)
}

// constraintNamed looks among the constraints of the tables that the user sees.
func constraintNamed(s *state.Session, name ast.ObjectName) *table.Constraint {
	for obj := range s.Catalog().InSchema(cmp.Or(name.Schema, s.Auth.Schema)) {
		if t, ok := table.Tables.Of(obj); ok && name.Link == "" && s.Rights().Sees(obj) {
			if c := t.Body.ConstraintNamed(name.Name); c != nil {
				return c
			}
		}
	}
	return nil
}
