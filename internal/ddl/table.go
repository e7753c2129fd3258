package ddl

import (
	"slices"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/table"
)

func (r *runner) createTable(n *ast.CreateTable) error {
	name, old, err := r.newName(catalog.TypeTable, n.Name)
	if err != nil || (old != nil && n.IfNotExists) {
		return err
	}
	var source *selection
	if n.Query != nil { // before the table exists, so that it cannot name itself
		if source, err = r.selectInto(n); err != nil {
			return err
		}
	}
	id, err := r.tables.Create(r.ctx, r.ed, name)
	if err != nil {
		return expr.Placed(err, n.Name)
	}
	e, err := r.edit(id)
	if err != nil {
		return err
	}
	if n.Temporary {
		err = e.alter(func(d *table.Definition) error {
			d.Temporary, d.PreserveRows = true, n.PreserveRows
			return nil
		})
	}
	switch {
	case err != nil:
		return err
	case source != nil:
		return e.fillFrom(source, n.Constraints)
	case n.Of != nil:
		return e.addAttributes(n)
	}
	return e.add(typed(n.Columns), n.Constraints)
}

// addAttributes gives an object table a column for each attribute of its type.
func (e *editor) addAttributes(n *ast.CreateTable) error {
	name := &ast.TypeName{At: n.Of.At, Parts: slices.DeleteFunc([]string{n.Of.Schema, n.Of.Name}, func(p string) bool { return p == "" })}
	of, err := expr.NewCompiler(e.s).Type(name)
	if err != nil {
		return err
	}
	if len(of.Fields) == 0 || of.Package != "" {
		return ora.Errorf(902, "invalid datatype: %s is not an object type", n.Of).At(n.Of.Pos())
	}
	var columns []newColumn
	for _, f := range of.Fields {
		columns = append(columns, newColumn{&ast.ColumnDef{At: n.Of.At, Name: f.Name}, f.Type})
	}
	for _, def := range n.Columns {
		i := of.FieldIndex(def.Name)
		if i < 0 || def.Type != nil {
			return errNoColumn(def.Name).WithHint("An object table has only the attributes of %s.", of).At(def.Pos())
		}
		columns[i].ColumnDef = def
	}
	if err := e.add(columns, n.Constraints); err != nil {
		return err
	}
	return e.alter(func(d *table.Definition) error {
		d.Of = catalog.Name{Schema: of.Schema, Name: of.Name}
		return nil
	})
}
