package ddl

import (
	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
)

// rename runs RENAME, which reaches only the user's own objects.
func (r *runner) rename(n *ast.Rename) error {
	if n.From.Schema != "" {
		return ora.Errorf(1765, "specifying owner's name of the table is not allowed").WithHint("Use ALTER TABLE ... RENAME TO.")
	}
	name, err := r.qualify(n.From)
	if err != nil {
		return err
	}
	if name.Schema != r.rights.User() {
		return errPrivileges("RENAME works only in the user's own schema. Use ALTER TABLE ... RENAME TO.")
	}
	switch obj := r.ed.View().Lookup(catalog.TypeTable, name); {
	case obj == nil:
		return ora.Errorf(4043, "object %s does not exist", name.Name).At(n.From.Pos())
	case obj.Type == catalog.TypeQueueTable:
		return errQueueTable(obj)
	case missing[obj.Type].code == 0:
		return ora.Unsupportedf("RENAME of the %s", obj)
	case obj.Parent != 0 && obj.Type == catalog.TypeView:
		return r.refuseSupplied(obj)
	case obj.Parent != 0:
		return ora.Errorf(32799, "cannot rename a system-generated sequence: %s", name)
	default:
		return expr.Placed(r.ed.Rename(r.ctx, obj.ID, n.To.Name), n.To)
	}
}
