package ddl

import (
	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
)

func (r *runner) drop(n *ast.Drop) error {
	name, typ := n.Name, string(n.Kind)
	if n.Public {
		name.Schema = catalog.Public
	}
	obj, err := r.find(typ, name)
	switch {
	case n.IfExists && isMissing(err, typ):
		return nil
	case err != nil:
		return err
	}
	if err := r.rights.MayDrop(obj); err != nil {
		return err
	}
	switch {
	case r.tables.HeldByOthers(obj.ID):
		err = ora.Errorf(14452, "attempt to drop a temporary table already in use: %s", obj.Name)
	case typ == catalog.TypeTable && !n.Cascade:
		err = r.checkTableMayGo(obj)
	case typ == catalog.TypeIndex:
		err = r.checkIndexMayGo(obj)
	case typ == catalog.TypeSequence && obj.Parent != 0:
		err = ora.Errorf(32794, "cannot drop a system-generated sequence: %s", obj.Name)
	}
	if err != nil {
		return err
	}
	return r.ed.Drop(r.ctx, obj.ID)
}

func (r *runner) checkTableMayGo(obj *catalog.Object) error {
	if _, err := r.ed.Lock(r.ctx, obj.ID); err != nil {
		return err
	}
	for _, fk := range r.referrersTo(obj.ID) {
		if fk.table.ID != obj.ID {
			return ora.Errorf(2449, "unique/primary keys in table referenced by foreign keys").
				WithHint("%s refers to %s. %s", fk.table.Name, obj.Name, cascadeHint)
		}
	}
	return nil
}
