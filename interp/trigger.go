package interp

import (
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/query"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/unit"
	"github.com/aqsh-db/aqsh/internal/value"
)

// The slots of :OLD and :NEW in a trigger's frame.
const (
	oldSlot = iota
	newSlot
)

// tableRow returns the row type of a trigger's table, or nil after an error.
func (c *compiler) tableRow(u *compiledUnit, n *ast.Trigger) *value.Type {
	on := c.conn.Catalog().ByID(u.obj.Parent)
	if on == nil {
		c.fail(errNoTable(n.Table), n.Table)
		return nil
	}
	// A trigger sees its table's columns, whatever else its owner may do with it.
	defer c.conn.Assume(c.conn.Assume(state.Definer(on.Name.Schema)))
	row, err := query.RowType(c.Session, on.Name)
	if row == nil && err == nil {
		err = errNoTable(n.Table)
	}
	c.fail(err, n.Table)
	return nullableRow(row)
}

func errNoTable(name ast.ObjectName) error {
	return ora.Errorf(942, "table or view %s does not exist", name).At(name.Pos())
}

func (c *compiler) trigger(u *compiledUnit, n *ast.Trigger) {
	row := c.tableRow(u, n)
	if row == nil {
		return
	}
	t := &triggerCompiler{compiler: c.enter(u.obj.Name.Name, &frame{}), node: n, row: row, outside: c.Scope}
	t.oldRow, t.newRow = t.variable(row, n).ReadOnly(), t.variable(row, n)
	if n.Timing == ast.Compound {
		u.fire = t.compound(u.obj.ID)
		return
	}
	t.frame.outermost = n.Body
	body := t.section(pointsOf(n)[0], n.Body)
	u.fire = func(_ ast.TimingPoint, change *expr.Change) error {
		return t.run(t.conn.newEnv(t.frame, nil), body, change)
	}
}

// firing runs what a trigger has for a timing point.
type firing func(ast.TimingPoint, *expr.Change) error

var (
	insteadOf   = ast.TimingPoint{Timing: ast.InsteadOf, ForEachRow: true}
	tablePoints = []ast.TimingPoint{
		{Timing: ast.Before}, {Timing: ast.Before, ForEachRow: true}, {Timing: ast.After, ForEachRow: true}, {Timing: ast.After},
	}
)

func isForTables(at ast.TimingPoint) bool { return at != insteadOf }

func pointsOf(n *ast.Trigger) []ast.TimingPoint {
	if n.Timing == ast.Compound {
		return n.Points
	}
	return []ast.TimingPoint{{Timing: n.Timing, ForEachRow: n.ForEachRow}}
}

// triggerCompiler is at the top level of a trigger.
type triggerCompiler struct {
	*compiler
	node           *ast.Trigger
	row            *value.Type
	oldRow, newRow *expr.Expr
	outside        expr.Scope // what the WHEN clause sees
}

// section compiles the block that runs at a timing point.
func (t *triggerCompiler) section(at ast.TimingPoint, block *ast.Block) step {
	n, c := t.node, t.nested()
	if n.Timing != ast.Compound {
		c.scope.qualifiers = t.scope.qualifiers
	}
	rows := members{n.Old: {Name: n.Old, Value: t.oldRow}, n.New: {Name: n.New, Value: t.newRow}}
	if at.Timing != ast.Before {
		rows[n.New].Value = t.newRow.ReadOnly()
	}
	c.Binds = func(b *ast.Bind) (*expr.Expr, error) {
		if sym := rows[b.Name]; sym != nil && at.ForEachRow {
			return sym.Value, nil
		}
		return nil, expr.ErrBadBind(b)
	}
	body := c.blockInScope(block)
	if n.When == nil || !at.ForEachRow {
		return body
	}
	when := c.nested()
	when.Scope, when.SQL = layered{rows, t.outside}, true
	return guarded(when.condition(n.When), body)
}

// compound compiles a trigger whose sections share variables for as long as a
// statement runs.
func (t *triggerCompiler) compound(id catalog.ID) firing {
	declare := t.conn.inOrder(t.declarations(t.node.Body.Decls, nil).steps, nil)
	t.checkDefined(328, "A subprogram body must be defined for the forward declaration of %s.")
	sections := map[ast.TimingPoint]step{}
	for i, at := range t.node.Points {
		sections[at] = t.section(at, t.node.Body.Body[i].(*ast.Block))
	}
	return func(at ast.TimingPoint, change *expr.Change) error {
		e := change.Shared[id]
		if e == nil {
			e = t.conn.newEnv(t.frame, nil)
			change.Shared[id] = e
			if err := t.run(e, declare, change); err != nil {
				return err
			}
		}
		if body := sections[at]; body != nil {
			return t.run(e, body, change)
		}
		return nil
	}
}

func guarded(when *expr.Expr, body step) step {
	return func(e *expr.Env) (jump, error) {
		if v, err := when.Eval(e); err != nil || !v.Bool() {
			return proceed, err
		}
		return body(e)
	}
}

func (t *triggerCompiler) run(e *expr.Env, body step, change *expr.Change) error {
	s := t.conn
	e.Slots[oldSlot], e.Slots[newSlot] = t.record(change.Old), t.record(change.New)
	outer, implicit := s.change, s.implicit
	s.change = change
	err := s.activate(t.src, t.frame, e, body)
	s.change, s.implicit = outer, implicit
	if err != nil {
		return ora.From(t.src.leaving(err)).WithFrame(ora.Frame{Unit: t.src.name, Trigger: true})
	}
	return nil
}

func (t *triggerCompiler) record(values []value.Value) value.Value {
	if values == nil {
		return t.row.New()
	}
	return value.NewObject(t.row, values)
}

// triggersOn implements expr.Linker.Triggers. A trigger is compiled when it
// first fires, so one that changes its own table does not compile in a circle,
// and an invalid one stops only the statements that would fire it.
func (s *conn) triggersOn(table *catalog.Object) []*expr.Trigger {
	var triggers []*expr.Trigger
	for _, def := range inFiringOrder(slices.Collect(unit.Triggers.Children(s.Catalog(), table.ID))) {
		switch heading := def.Body.Trigger; {
		case heading.Disabled:
		case heading.Timing != unit.Compound:
			triggers = append(triggers, &expr.Trigger{Trigger: heading, Fire: s.firingAt(def.Object, ast.TimingPoint{})})
		case table.Type == catalog.TypeView:
			triggers = append(triggers, s.sectionOf(def, insteadOf))
		default:
			for _, at := range tablePoints {
				triggers = append(triggers, s.sectionOf(def, at))
			}
		}
	}
	return triggers
}

// sectionOf returns a simple trigger that stands for one point of a compound one.
func (s *conn) sectionOf(def catalog.Def[unit.Unit], at ast.TimingPoint) *expr.Trigger {
	heading := *def.Body.Trigger
	heading.Timing, heading.ForEachRow = timings[at.Timing], at.ForEachRow
	return &expr.Trigger{Trigger: &heading, Fire: s.firingAt(def.Object, at)}
}

// firingAt returns the function that fires a trigger. A simple one ignores at.
func (s *conn) firingAt(trigger *catalog.Object, at ast.TimingPoint) func(*expr.Change) error {
	return func(change *expr.Change) error {
		u := s.compiled(trigger)
		if len(u.src.errs) > 0 {
			return u.explain(ora.Errorf(4098, "trigger '%s' is invalid and failed re-validation", trigger.Name))
		}
		return u.fire(at, change)
	}
}

// inFiringOrder returns triggers oldest first, except that each comes after
// those that it FOLLOWS.
func inFiringOrder(defs []catalog.Def[unit.Unit]) []catalog.Def[unit.Unit] {
	var ordered []catalog.Def[unit.Unit]
	seen := map[catalog.ID]bool{}
	var place func(catalog.Def[unit.Unit])
	place = func(def catalog.Def[unit.Unit]) {
		if seen[def.ID] {
			return
		}
		seen[def.ID] = true
		for _, other := range defs {
			if slices.Contains(def.Body.Trigger.Follows, other.Name.Name) {
				place(other)
			}
		}
		ordered = append(ordered, def)
	}
	for _, def := range defs {
		place(def)
	}
	return ordered
}

// triggerPredicate returns INSERTING, UPDATING or DELETING, or nil for any other
// name. They also work in what a trigger calls.
func (s *conn) triggerPredicate(name string) *expr.Symbol {
	verb, ok := map[string]string{"INSERTING": "INSERT", "UPDATING": "UPDATE", "DELETING": "DELETE"}[name]
	if !ok {
		return nil
	}
	r := &expr.Routine{Name: name, Result: value.BooleanType}
	if verb == "UPDATE" {
		r.Params = []expr.Param{expr.Optional("colnam", value.Varchar2Type)}
	}
	r.Run = func(_ *expr.Env, args []value.Value) (value.Value, error) {
		is := s.change != nil && s.change.Verb == verb
		if is && len(args) > 0 && !args[0].IsNull() {
			is = slices.ContainsFunc(s.change.Columns, func(col string) bool { return strings.EqualFold(col, args[0].Str()) })
		}
		return value.Bool(is), nil
	}
	return &expr.Symbol{Name: name, Routines: []*expr.Routine{r}}
}
