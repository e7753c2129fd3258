package ddl

import (
	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/table"
)

// editor changes one table, which it has locked. Creating a table is altering
// an empty one, so that each rule is written once.
type editor struct {
	*runner
	t *table.Table // as it stands
}

// edit locks a table and returns its editor.
func (r *runner) edit(id catalog.ID) (*editor, error) {
	obj, err := r.ed.Lock(r.ctx, id)
	if err != nil {
		return nil, err
	}
	t, err := r.tables.Table(r.ed.View(), obj)
	return &editor{r, t}, err
}

// alter changes the definition, and checks the rows against any constraint
// that it thereby validates.
func (e *editor) alter(change func(*table.Definition) error) error {
	before := e.t.Definition
	t, err := e.tables.Alter(e.ctx, e.ed, e.t.ID, change)
	if err != nil {
		return err
	}
	e.t = t
	for _, c := range t.Constraints {
		old := before.Constraint(c.ID)
		if !c.Disabled && !c.NoValidate && (old == nil || old.Disabled || old.NoValidate) {
			if err := e.validate(&c); err != nil {
				return err
			}
		}
	}
	return nil
}

// withRows calls work with a statement on the table. No trigger fires.
func (e *editor) withRows(work func(*table.Statement, *table.Table) error) error {
	st := e.tables.Begin(e.ctx, e.s.Tx)
	defer st.Close()
	t, err := st.Write(e.ed.View().ByID(e.t.ID))
	if err == nil {
		err = work(st, t)
	}
	if err != nil {
		return err
	}
	return st.Finish()
}

// eachRow calls visit for every row, until it fails.
func (e *editor) eachRow(visit func(table.Row) error) error {
	st := e.tables.Begin(e.ctx, e.s.Tx)
	defer st.Close()
	t, err := st.Read(e.ed.View().ByID(e.t.ID))
	if err != nil {
		return err
	}
	return st.Each(t, visit)
}

// rewrite lets change alter the values of every row.
func (e *editor) rewrite(change func(table.Row) error) error {
	return e.withRows(func(st *table.Statement, t *table.Table) error {
		return st.Each(t, func(row table.Row) error {
			if err := change(row); err != nil {
				return err
			}
			return st.Update(t, row.ID, row.Values)
		})
	})
}
