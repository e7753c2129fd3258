package ddl

import (
	"slices"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/table"
)

func (r *runner) truncate(n *ast.Truncate) error {
	obj, err := r.find(catalog.TypeTable, n.Table)
	if err != nil {
		return err
	}
	for todo, i := []catalog.ID{obj.ID}, 0; i < len(todo); i++ {
		children, err := r.truncateOne(todo[i], n.Cascade)
		if err != nil {
			return err
		}
		for _, id := range children {
			if !slices.Contains(todo, id) {
				todo = append(todo, id)
			}
		}
	}
	return nil
}

// truncateOne empties a table, and returns those that must be emptied with it.
func (r *runner) truncateOne(id catalog.ID, cascade bool) (children []catalog.ID, err error) {
	def, ok := table.Tables.ByID(r.ed.View(), id)
	if !ok {
		return nil, ora.Errorf(missing[catalog.TypeTable].code, "%s", missing[catalog.TypeTable].text)
	}
	if err := r.rights.MayDrop(def.Object); err != nil {
		return nil, err
	}
	if err := r.tables.Truncate(r.ctx, r.ed, def); err != nil || def.Body.Temporary {
		return nil, err
	}
	for _, fk := range r.referrersTo(id) {
		switch {
		case fk.Disabled || fk.table.ID == id:
		case cascade && fk.OnDelete == ast.Cascade:
			children = append(children, fk.table.ID)
		case cascade:
			return nil, ora.Errorf(14705, "unique or primary keys referenced by enabled foreign keys in table %s", fk.table.Name)
		default:
			if err := r.checkIsEmpty(fk); err != nil {
				return nil, err
			}
		}
	}
	return children, nil
}

// checkIsEmpty refuses to truncate the parent of a table that has rows.
func (r *runner) checkIsEmpty(fk referrer) error {
	child, err := r.edit(fk.table.ID)
	if err != nil {
		return err
	}
	return child.eachRow(func(table.Row) error {
		return ora.Errorf(2266, "unique/primary keys in table referenced by enabled foreign keys").
			WithHint("Empty %s first, or disable %s.", fk.table.Name, fk.Name)
	})
}
