package interp

import (
	"slices"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// dynamic is a statement whose text is computed, with its USING clause.
type dynamic struct {
	s     *conn
	text  *expr.Expr
	args  []*expr.Expr
	modes []ast.Mode
	types []bindType
}

func (c *compiler) dynamic(text ast.Expr, using []ast.UsingArg) *dynamic {
	d := &dynamic{s: c.conn, text: c.value(text)}
	if t := d.text.Type; !t.IsAny() && !t.Kind.IsText() {
		c.fail(ora.PLSf(382, "expression is of wrong type").WithHint("the statement must be text, not %s", t), text)
	}
	for _, u := range using {
		x := c.value(u.Value)
		if u.Mode != ast.ModeIn {
			x = c.target(u.Value)
		}
		t := x.Type.Nullable()
		if u.Mode == ast.ModeIn && t.Kind == value.KindString {
			t = value.Varchar2Type
		}
		d.args, d.modes, d.types = append(d.args, x), append(d.modes, u.Mode), append(d.types, bindType{t, u.Mode != ast.ModeIn})
	}
	return d
}

// bind compiles the statement and fills its placeholders. The last few, those of
// a RETURNING clause, are left for the caller's own INTO.
func (d *dynamic) bind(e *expr.Env, returned int) (*prepared, *expr.Env, error) {
	text, err := d.text.Eval(e)
	if err != nil {
		return nil, nil, err
	}
	if text.IsNull() {
		return nil, nil, ora.Errorf(6535, "statement string in EXECUTE IMMEDIATE is NULL or 0 length")
	}
	args := make([]value.Value, len(d.args))
	for i, x := range d.args {
		if d.modes[i] != ast.ModeOut {
			if args[i], err = x.Eval(e); err != nil {
				return nil, nil, err
			}
		}
	}
	p, env, err := d.s.bindDynamic(text.Str(), d.types, args, returned)
	return p, env, detached(err)
}

// dynamicStatement parses text that PL/SQL has computed. A semicolon ends SQL only
// in a script, so Oracle refuses one here.
func (s *conn) dynamicStatement(text string) (*cachedStatement, error) {
	st, err := s.statement(text)
	if err != nil {
		return nil, err
	}
	if _, isUnit := st.Stmt.(*ast.CreateUnit); st.Semicolon && !isUnit && !isBlock(st.Stmt) {
		return nil, ora.Errorf(911, "invalid character").WithHint("leave out the ; at the end of dynamic SQL")
	}
	return st, nil
}

func (s *conn) bindDynamic(text string, types []bindType, args []value.Value, returned int) (*prepared, *expr.Env, error) {
	st, err := s.dynamicStatement(text)
	switch {
	case err != nil:
		return nil, nil, err
	case len(args)+returned < len(st.slots):
		return nil, nil, ora.Errorf(1008, "not all variables bound: nothing was given for :%s", st.slots[len(args)+returned])
	case len(args)+returned > len(st.slots):
		return nil, nil, ora.Errorf(1006, "bind variable does not exist: %d values were given for %d placeholders", len(args)+returned, len(st.slots))
	}
	p, err := s.prepare(st, append(slices.Clip(types), untypedBinds(returned)...))
	if err != nil {
		return nil, nil, err
	}
	e := s.newEnv(p.frame, nil)
	for i, v := range args {
		if e.Slots[i], err = types[i].initial(v, &s.NLS); err != nil {
			return nil, nil, err
		}
	}
	return p, e, nil
}

func (d *dynamic) open(e *expr.Env, cursor *expr.Cursor) error {
	p, env, err := d.bind(e, 0)
	if err != nil {
		return err
	}
	if p.sql == nil || !p.sql.isQuery() {
		return ora.Errorf(900, "invalid SQL statement: a cursor needs a query")
	}
	return detached(p.sql.open(env, cursor))
}

func (c *compiler) executeImmediate(n *ast.ExecuteImmediate) step {
	d := c.dynamic(n.SQL, n.Using)
	into, returned := c.sink(n.Into), 0
	if n.Returning != nil {
		into = c.sink(n.Returning)
		returned = into.width()
	}
	return action(func(e *expr.Env) error {
		p, env, err := d.bind(e, returned)
		if err != nil {
			return err
		}
		if err := d.run(p, env, e, into); err != nil {
			return detached(err)
		}
		for i, x := range d.args {
			if d.modes[i] != ast.ModeIn {
				if err := x.Store(e, env.Slots[i]); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (d *dynamic) run(p *prepared, env, caller *expr.Env, into *sink) (err error) {
	switch {
	case into == nil && p.sql != nil:
		_, err = p.sql.runInto(env, env, p.into)
	case into == nil:
		var res session.Result
		if res, err = d.s.run(p, env, nil); err == nil && res.Unit != nil && len(res.Unit.Errors) > 0 {
			u := res.Unit
			err = ora.Errorf(24344, "success with compilation error").
				WithHint("%s %s.%s is stored, but invalid: %s", u.Type, u.Schema, u.Name, u.Errors[0].Summary())
		}
	case p.sql == nil || !p.sql.isQuery() && p.into == nil:
		err = ora.Errorf(1007, "variable not in select list: the statement returns nothing for INTO")
	default:
		_, err = p.sql.runInto(env, caller, into)
	}
	return err
}
