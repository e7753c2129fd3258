package ddl

import (
	"slices"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/query"
	"github.com/aqsh-db/aqsh/internal/table"
	"github.com/aqsh-db/aqsh/internal/value"
)

// selection is the query of CREATE TABLE AS SELECT, and the columns it makes.
type selection struct {
	plan    *query.Plan
	columns []newColumn
}

func (r *runner) selectInto(n *ast.CreateTable) (*selection, error) {
	plan, err := query.Prepare(expr.NewCompiler(r.s), n.Query)
	if err != nil {
		return nil, err
	}
	var listed []string
	for _, def := range n.Columns {
		if def.Type != nil || def.Virtual {
			return nil, ora.Errorf(1773, "may not specify column datatypes in this CREATE TABLE").At(def.Pos())
		}
		listed = append(listed, def.Name)
	}
	names, err := nameColumns(n.Query, headingsOf(plan), listed)
	if err != nil {
		return nil, err
	}
	source := &selection{plan: plan}
	for i, field := range plan.Row.Fields {
		c := newColumn{ColumnDef: &ast.ColumnDef{At: n.Query.At, Name: names[i]}}
		if listed != nil {
			c.ColumnDef = n.Columns[i]
		}
		if c.typ, err = derivedType(field.Type); err != nil {
			return nil, expr.Placed(err, c)
		}
		source.columns = append(source.columns, c)
	}
	return source, nil
}

func headingsOf(plan *query.Plan) []string {
	var headings []string
	for _, field := range plan.Row.Fields {
		headings = append(headings, field.Name)
	}
	return headings
}

// nameColumns returns the names for the columns of a table or a view that q
// defines: those listed, if any were, or else the query's headings.
func nameColumns(q *ast.Query, headings, listed []string) ([]string, error) {
	names := listed
	switch {
	case len(headings) > maxColumns:
		return nil, errTooManyColumns()
	case listed == nil:
		if item := unnamedItem(q); item != nil {
			return nil, ora.Errorf(998, "must name this expression with a column alias: %s", item.Text).At(item.Pos())
		}
		names = headings
	case len(listed) != len(headings):
		return nil, ora.Errorf(1730, "invalid number of column names specified: %d for %d columns", len(listed), len(headings))
	}
	if name := duplicateIn(names); name != "" {
		return nil, errDuplicateColumn(name)
	}
	return names, nil
}

// unnamedItem returns the first thing selected that is neither a column nor
// aliased, or nil.
func unnamedItem(body ast.QueryBody) *ast.SelectItem {
	switch b := body.(type) {
	case *ast.Query:
		return unnamedItem(b.Body)
	case *ast.SetOp:
		return unnamedItem(b.Left)
	case *ast.Select:
		for i, item := range b.Items {
			if item.X != nil && item.Alias == "" && !isColumnName(item.X) {
				return &b.Items[i]
			}
		}
	}
	return nil
}

func isColumnName(x ast.Expr) bool {
	name, ok := x.(*ast.Name)
	if ok && !name.Quoted && slices.Contains([]string{"LEVEL", "ROWID", "ROWNUM", "SYSDATE", "UID", "USER"}, name.Name) {
		return false // reserved words
	}
	return ast.Path(x) != nil
}

// fillFrom gives a new table its columns and rows, and then its constraints.
// As in Oracle, a column keeps the NOT NULL of the one it was selected from.
func (e *editor) fillFrom(source *selection, constraints []*ast.Constraint) error {
	if err := e.add(source.columns, nil); err != nil {
		return err
	}
	err := e.withRows(func(st *table.Statement, t *table.Table) error {
		if e.s.Rehearsing {
			return nil
		}
		return source.plan.Each(&expr.Env{Session: e.s}, func(selected []value.Value) (more bool, err error) {
			row := make([]value.Value, len(selected))
			for pos, v := range selected {
				if row[pos], err = e.fit(pos, v); err != nil {
					return false, err
				}
			}
			_, err = st.Insert(t, row)
			return true, err
		})
	})
	if err != nil {
		return err
	}
	for _, c := range source.columns {
		if c.typ.NotNull {
			constraints = withNotNull(constraints, c.ColumnDef)
		}
	}
	return e.addConstraints(constraints)
}
