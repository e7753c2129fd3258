package expr

import (
	"math"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/value"
)

// predicate returns the condition that f holds for node, or does not.
func (c *Compiler) predicate(node ast.Expr, not bool, f func(value.Value) value.Value) (*Expr, error) {
	x, err := c.Compile(node)
	if err != nil {
		return nil, err
	}
	return negated(Map(value.BooleanType, x, func(_ *Env, v value.Value) (value.Value, error) { return f(v), nil }), not), nil
}

// unlessNull returns a test that is unknown for NULL.
func unlessNull(f func(value.Value) bool) func(value.Value) value.Value {
	return func(v value.Value) value.Value {
		if v.IsNull() {
			return v
		}
		return value.Bool(f(v))
	}
}

func (c *Compiler) isNull(n *ast.IsNull) (*Expr, error) {
	x, err := c.Compile(n.X)
	if err != nil {
		return nil, err
	}
	s := Shortcut{Bool: Lift(x.read, func(v value.Value) (bool, bool) { return v.IsNull() != n.Not, true })}
	return s.before(Map(value.BooleanType, x, func(_ *Env, v value.Value) (value.Value, error) {
		return value.Bool(v.IsNull() != n.Not), nil
	})), nil
}

var isTests = map[string]func(value.Value) value.Value{
	"TRUE":     func(v value.Value) value.Value { return value.Bool(v.Bool()) },
	"FALSE":    func(v value.Value) value.Value { return value.Bool(Not(v).Bool()) },
	"NAN":      unlessNull(func(v value.Value) bool { return math.IsNaN(v.Float64()) }),
	"INFINITE": unlessNull(func(v value.Value) bool { return math.IsInf(v.Float64(), 0) }),
	"EMPTY":    unlessNull(func(v value.Value) bool { return v.Collection().Len() == 0 }),
}

func (c *Compiler) is(n *ast.Is) (*Expr, error) {
	if test, ok := isTests[n.What]; ok {
		return c.predicate(n.X, n.Not, test)
	}
	x, err := c.isSet(n.X)
	return negated(x, n.Not), err
}

func (c *Compiler) isOf(n *ast.IsOf) (*Expr, error) {
	types := make([]*value.Type, len(n.Types))
	for i, of := range n.Types {
		var err error
		if types[i], err = c.Type(of.Type); err != nil {
			return nil, err
		}
	}
	return c.predicate(n.X, n.Not, unlessNull(func(v value.Value) bool {
		for i, t := range types {
			if v.Type().Same(t) || !n.Types[i].Only && v.Type().IsA(t) {
				return true
			}
		}
		return false
	}))
}

func (c *Compiler) like(n *ast.Like) (*Expr, error) {
	escape := n.Escape
	if escape == nil {
		escape = &ast.Null{At: n.At}
	}
	xs, err := c.CompileAll(n.X, n.Pattern, escape)
	if err != nil {
		return nil, err
	}
	like := Map(value.BooleanType, xs[0], func(e *Env, v value.Value) (value.Value, error) {
		pattern, err := xs[1].Eval(e)
		if err != nil {
			return value.Null, err
		}
		escape, err := xs[2].Eval(e)
		if err != nil || n.Escape != nil && escape.IsNull() {
			return value.Null, err
		}
		return value.Like(v, pattern, escape, e.NLS())
	})
	return negated(like, n.Not), nil
}
