package expr

import (
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// operator is an arithmetic operator, or concatenation.
type operator struct {
	result func(a, b *value.Type) (*value.Type, bool)
	apply  func(a, b value.Value, nls *value.NLS) (value.Value, error)

	shortcut func(x, y *Expr) Shortcut
}

var operators = map[ast.Op]operator{
	ast.Add:    {value.AddType, value.Add, sum},
	ast.Sub:    {value.SubType, value.Sub, difference},
	ast.Mul:    {value.MulType, value.Mul, product},
	ast.Div:    {value.DivType, value.Div, quotient},
	ast.Pow:    {value.PowerType, value.Power, func(_, _ *Expr) Shortcut { return Shortcut{} }},
	ast.Concat: {value.ConcatType, value.Concat, concatenation},
}

func (c *Compiler) unary(n *ast.Unary) (*Expr, error) {
	if n.Op == ast.Not {
		x, err := c.Condition(n.X)
		return negated(x, true), err
	}
	if n.Op != ast.Neg && n.Op != ast.Plus {
		return nil, ora.Errorf(976, "%s is allowed only in a query with CONNECT BY", n.Op)
	}
	x, err := c.Compile(n.X)
	if err != nil {
		return nil, err
	}
	t, ok := value.NegType(x.Type)
	if !ok {
		return nil, c.errWrongType(value.NumberType, x.Type)
	}
	if n.Op == ast.Plus {
		return Converted(x, t).ReadOnly(), nil
	}
	s := difference(Constant(value.NumberType, value.Int(0)), x)
	negative := Map(t, s.operand(x), func(e *Env, v value.Value) (value.Value, error) { return value.Neg(v, e.NLS()) })
	return folded(c, s.before(negative), x), nil
}

func (c *Compiler) binary(n *ast.Binary) (*Expr, error) {
	switch {
	case n.Op == ast.And || n.Op == ast.Or:
		return c.logical(n)
	case n.Op.IsComparison():
		return c.quantified(&ast.Quantified{At: n.At, X: n.X, Op: n.Op, List: []ast.Expr{n.Y}})
	}
	xs, err := c.CompileAll(n.X, n.Y)
	if err != nil {
		return nil, err
	}
	x, y := xs[0], xs[1]
	if n.Op == ast.Mod {
		mod, err := NewCompiler(c.Session).Resolve(&ast.Name{At: n.At, Name: "MOD"})
		if err != nil {
			return nil, err
		}
		return c.Call(mod, x, y)
	}
	op := operators[n.Op]
	t, ok := op.result(x.Type, y.Type)
	if !ok {
		return nil, c.errOperands(string(n.Op), x.Type, y.Type)
	}
	s := op.shortcut(x, y)
	return folded(c, s.before(Map2(t, s.operand(x), s.operand(y), op.apply)), x, y), nil
}

// folded returns x as a constant if its operands are constants that no session
// setting can affect. An error is left for run time, where a handler can see it.
func folded(c *Compiler, x *Expr, operands ...*Expr) *Expr {
	for _, o := range operands {
		if !o.Const || o.Type.Kind != x.Type.Kind || !o.Type.Kind.IsNumeric() && o.Type.Kind != value.KindString {
			return x
		}
	}
	v, err := x.Eval(&Env{Session: c.Session})
	if err != nil {
		return x
	}
	return Constant(x.Type, v)
}

func (c *Compiler) logical(n *ast.Binary) (*Expr, error) {
	x, err := c.Condition(n.X)
	if err != nil {
		return nil, err
	}
	y, err := c.Condition(n.Y)
	if err != nil {
		return nil, err
	}
	return junction([]*Expr{x, y}, n.Op == ast.And), nil
}

// junction returns the AND of conditions if all is set, and otherwise their OR.
// It stops at the first that settles the answer.
func junction(conditions []*Expr, all bool) *Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	s := settled(conditions, all)
	evals := make([]Eval, len(conditions))
	for i, cond := range conditions {
		evals[i] = s.operand(cond).Eval
	}
	return s.before(&Expr{Type: value.BooleanType, Eval: func(e *Env) (value.Value, error) {
		result := value.Bool(all)
		for _, cond := range evals {
			v, err := cond(e)
			switch {
			case err != nil:
				return value.Null, err
			case v.IsNull():
				result = value.Null
			case v.Bool() != all:
				return v, nil
			}
		}
		return result, nil
	}})
}

// Not is three-valued NOT.
func Not(v value.Value) value.Value {
	if v.IsNull() {
		return v
	}
	return value.Bool(!v.Bool())
}

// negated returns NOT x if not is set, and otherwise x. It passes nil through.
func negated(x *Expr, not bool) *Expr {
	if x == nil || !not {
		return x
	}
	s := Shortcut{Bool: Lift(x.QuickBool(), func(b bool) (bool, bool) { return !b, true })}
	return s.before(Map(value.BooleanType, s.operand(x), func(_ *Env, v value.Value) (value.Value, error) { return Not(v), nil }))
}

func (c *Compiler) atTimeZone(n *ast.AtTimeZone) (*Expr, error) {
	x, err := c.Compile(n.X)
	if err != nil {
		return nil, err
	}
	t := value.TypeOfKind(value.KindTimestampTZ)
	if n.Zone == nil {
		return Map(t, Converted(x, t), func(e *Env, v value.Value) (value.Value, error) {
			if v.IsNull() {
				return v, nil
			}
			return value.TimestampTZ(v.Time().In(e.NLS().TimeZone)), nil
		}), nil
	}
	zone, err := c.CompileAs(n.Zone, value.Varchar2Type)
	if err != nil {
		return nil, err
	}
	return Map2(t, x, zone, func(v, zone value.Value, nls *value.NLS) (value.Value, error) {
		if v.IsNull() || zone.IsNull() {
			return value.Null, nil
		}
		return value.AtTimeZone(v, zone.Str(), nls)
	}), nil
}
