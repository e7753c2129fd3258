package ddl

import (
	"slices"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/table"
	"github.com/aqsh-db/aqsh/internal/value"
)

func (e *editor) modify(n *ast.ModifyColumns) error {
	constraints := n.Constraints
	for _, def := range n.Columns {
		pos, err := position(e.t.Definition, ast.Ident{At: def.At, Name: def.Name})
		if err != nil {
			return err
		}
		if def.Type != nil {
			err = e.retype(pos, def.Type)
		}
		if err == nil {
			err = e.alter(func(d *table.Definition) error { return e.modifyColumn(d, pos, def) })
		}
		if err != nil {
			return expr.Placed(err, def)
		}
		if impliesNotNull(def) && !e.t.NotNull(pos) {
			constraints = withNotNull(constraints, def)
		}
	}
	return e.addConstraints(constraints)
}

// modifyColumn makes the changes that touch no row.
func (e *editor) modifyColumn(d *table.Definition, pos int, def *ast.ColumnDef) error {
	column := &d.Columns[pos]
	column.Invisible = (column.Invisible || def.Invisible) && !def.Visible
	var err error
	switch {
	case (def.Identity != nil || def.DropIdentity) && column.Identity == nil:
		err = ora.Errorf(30673, "column to be modified is not an identity column")
	case def.DropIdentity:
		err = e.dropIdentity(column)
	case def.Identity != nil:
		err = e.modifyIdentity(column, pos, def.Identity)
	case def.Default == nil:
	case column.Identity != nil:
		err = errIdentityDefault()
	case def.Virtual && !column.Virtual:
		err = ora.Errorf(54026, "Real column cannot have an expression")
	case column.Virtual && !def.Virtual:
		err = ora.Errorf(54025, "Virtual column cannot have a default value")
	case column.Virtual && (isIndexed(d, column.ID) || isConstrained(d, column.ID)):
		err = ora.Errorf(54022, "Virtual column expression cannot be changed because an index or a constraint is defined on column")
	case column.Virtual:
		err = e.defineVirtual(d, pos, def)
	default:
		err = e.defineDefault(column, e.t.Types[pos], def)
	}
	if err == nil && def.Nullable {
		err = allowNull(d, pos)
	}
	if err != nil {
		return err
	}
	return checkHasColumns(d)
}

func allowNull(d *table.Definition, pos int) error {
	column, had := &d.Columns[pos], len(d.Constraints)
	if column.Identity != nil {
		return errIdentityNull()
	}
	column.DefaultOnNull = false
	d.Constraints = slices.DeleteFunc(d.Constraints, func(c table.Constraint) bool {
		return c.Kind == ast.NotNull && c.Columns[0] == column.ID
	})
	if len(d.Constraints) == had || d.NotNull(pos) {
		return ora.Errorf(1451, "column to be modified to NULL cannot be modified to NULL: %s", column.Name).
			WithHint("It allows NULL already, or is part of the primary key.")
	}
	return nil
}

func isIndexed(d *table.Definition, id table.ColumnID) bool {
	return slices.ContainsFunc(d.Indexes, func(x table.IndexDef) bool { return hasKey(x, id) })
}

func hasKey(x table.IndexDef, id table.ColumnID) bool {
	return slices.ContainsFunc(x.Keys, func(k table.IndexKey) bool { return k.Expression == "" && k.Column == id })
}

func isConstrained(d *table.Definition, id table.ColumnID) bool {
	return slices.ContainsFunc(d.Constraints, func(c table.Constraint) bool { return slices.Contains(c.Columns, id) })
}

// retype changes the type of a column, as far as its values allow.
func (e *editor) retype(pos int, n *ast.TypeName) error {
	to, err := e.columnType(n)
	if err != nil {
		return err
	}
	from := e.t.Types[pos]
	if from.String() == to.String() {
		return nil
	}
	if err := e.checkRetype(pos, from, to); err != nil {
		return err
	}
	err = e.eachRow(func(row table.Row) error { return checkValueSurvives(row.Values[pos], from, to) })
	if err != nil {
		return err
	}
	err = e.alter(func(d *table.Definition) error {
		d.Columns[pos].Type = table.RefTo(to)
		return nil
	})
	if err != nil || !valuesChange(from, to) {
		return err
	}
	return e.rewrite(func(row table.Row) (err error) {
		row.Values[pos], err = e.fit(pos, row.Values[pos])
		return err
	})
}

// valuesChange reports whether values are stored otherwise under the new type:
// a CHAR has its padding, and a time carries its number of digits.
func valuesChange(from, to *value.Type) bool {
	return from.Padded || to.Padded || to.Kind.IsDatetime() || to.Kind.IsInterval()
}

// checkRetype refuses the changes of type that no data would allow.
func (e *editor) checkRetype(pos int, from, to *value.Type) error {
	column := e.t.Columns[pos]
	keysChange := from.Kind != to.Kind || to.Padded
	switch {
	case !isKeyType(from):
		return ora.Errorf(22859, "invalid modification of columns: %s is of type %s", column.Name, from)
	case !isKeyType(to):
		return ora.Errorf(22858, "invalid alteration of datatype: %s cannot become %s", column.Name, to)
	case column.Identity != nil && to.Kind != value.KindNumber:
		return ora.Errorf(30675, "identity column must be a numeric type")
	case column.Virtual && isIndexed(e.t.Definition, column.ID):
		return ora.Errorf(54022, "Virtual column expression cannot be changed because an index is defined on column")
	case keysChange && slices.ContainsFunc(e.t.Constraints, func(c table.Constraint) bool {
		return slices.Contains(c.Columns, column.ID) && (c.Kind == ast.ForeignKey || len(e.referrers(c.ID)) > 0)
	}):
		return errKeyTypes()
	case slices.ContainsFunc(e.t.Columns, func(c table.Column) bool { return c.Virtual && mentions(c.Default, column.Name) }):
		return ora.Errorf(54033, "column to be modified is used in a virtual column expression")
	case slices.ContainsFunc(e.t.Indexes, func(x table.IndexDef) bool { return keysMention(x, column.Name) }):
		return ora.Errorf(30556, "functional index is defined on the column to be modified")
	}
	return nil
}

func checkValueSurvives(v value.Value, from, to *value.Type) error {
	widensDate := from.Kind == value.KindDate && to.Kind == value.KindTimestamp
	switch {
	case v.IsNull() || widensDate:
		return nil
	case from.Kind != to.Kind:
		return ora.Errorf(1439, "column to be modified must be empty to change datatype")
	case from.Kind == value.KindNumber && narrows(from, to):
		return ora.Errorf(1440, "column to be modified must be empty to decrease precision or scale")
	case from.Kind != value.KindNumber && narrows(from, to):
		return ora.Errorf(30082, "datetime/interval column to be modified must be empty to decrease fractional second or leading field precision")
	}
	if _, err := to.Convert(v, nil); err != nil {
		return ora.Errorf(1441, "cannot decrease column length because some value is too big")
	}
	return nil
}

// narrows reports whether to has fewer digits than from on either side of the point.
func narrows(from, to *value.Type) bool {
	whole := func(t *value.Type) int {
		if t.Kind == value.KindNumber {
			return t.Precision - t.Scale
		}
		return t.Precision
	}
	return (to.HasScale && (!from.HasScale || to.Scale < from.Scale)) ||
		(to.Precision > 0 && (from.Precision == 0 || whole(to) < whole(from)))
}

func keysMention(x table.IndexDef, column string) bool {
	return slices.ContainsFunc(x.Keys, func(k table.IndexKey) bool { return mentions(k.Expression, column) })
}

func (e *editor) dropColumns(n *ast.DropColumns) error {
	ids, err := columnIDs(e.t.Definition, n.Columns)
	if err != nil {
		return err
	}
	if len(ids) == len(e.t.Columns) {
		return ora.Errorf(12983, "cannot drop all columns in a table")
	}
	dropped := func(id table.ColumnID) bool { return slices.Contains(ids, id) }
	for _, c := range e.t.Constraints {
		if err := e.releaseConstraint(c, dropped, n.Cascade); err != nil {
			return err
		}
	}
	for _, c := range e.t.Columns {
		if c.Identity != nil && dropped(c.ID) {
			if err := e.ed.Drop(e.ctx, c.Identity.Sequence); err != nil {
				return err
			}
		}
	}
	return e.alter(func(d *table.Definition) error {
		d.Columns = slices.DeleteFunc(d.Columns, func(c table.Column) bool { return dropped(c.ID) })
		d.Constraints = slices.DeleteFunc(d.Constraints, func(c table.Constraint) bool { return slices.ContainsFunc(c.Columns, dropped) })
		for i, name := range ast.Names(n.Columns) {
			if slices.ContainsFunc(d.Columns, func(c table.Column) bool { return c.Virtual && mentions(c.Default, name) }) {
				return ora.Errorf(54031, "column to be dropped is used in a virtual column expression: %s", name)
			}
			d.Indexes = slices.DeleteFunc(d.Indexes, func(x table.IndexDef) bool { return hasKey(x, ids[i]) || keysMention(x, name) })
		}
		return checkHasColumns(d)
	})
}

// releaseConstraint checks that c can go if its columns are dropped, and drops
// the foreign keys to it.
func (e *editor) releaseConstraint(c table.Constraint, dropped func(table.ColumnID) bool, cascade bool) error {
	if !slices.ContainsFunc(c.Columns, dropped) {
		return nil
	}
	if cascade {
		return e.dropReferrers(c.ID)
	}
	if slices.ContainsFunc(c.Columns, func(id table.ColumnID) bool { return !dropped(id) }) {
		return ora.Errorf(12991, "column is referenced in a multi-column constraint: %s", c.Name).WithHint(cascadeHint)
	}
	for _, fk := range e.referrers(c.ID) {
		if fk.table.ID != e.t.ID || !slices.ContainsFunc(fk.Columns, dropped) {
			return ora.Errorf(12992, "cannot drop parent key column: %s refers to it", fk.table.Name).WithHint(cascadeHint)
		}
	}
	return nil
}

const cascadeHint = "Add CASCADE CONSTRAINTS to drop such constraints too."

func (e *editor) renameColumn(n *ast.RenameColumn) error {
	pos, err := position(e.t.Definition, n.From)
	if err != nil {
		return err
	}
	if e.t.Find(n.To.Name) >= 0 {
		return errDuplicateColumn(n.To.Name).At(n.To.Pos())
	}
	rename := func(text *string) { *text = renamed(*text, n.From.Name, n.To.Name) }
	return e.alter(func(d *table.Definition) error {
		d.Columns[pos].Name = n.To.Name
		for i, c := range d.Columns {
			if c.Virtual {
				rename(&d.Columns[i].Default)
			}
		}
		for i := range d.Constraints {
			rename(&d.Constraints[i].Check)
		}
		for _, x := range d.Indexes {
			for i := range x.Keys {
				rename(&x.Keys[i].Expression)
			}
		}
		return nil
	})
}
