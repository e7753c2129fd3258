package expr

import (
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Test is a comparison of two values. It gives TRUE, FALSE or NULL.
type Test func(e *Env, a, b value.Value) (value.Value, error)

// holds says, for each operator, whether it holds when a is less than, equal to
// or greater than b.
var holds = map[ast.Op][3]bool{
	ast.Eq: {false, true, false}, ast.Ne: {true, false, true},
	ast.Lt: {true, false, false}, ast.Le: {true, true, false},
	ast.Gt: {false, false, true}, ast.Ge: {false, true, true},
}

func outcome(when [3]bool, order int) value.Value {
	return value.Bool(when[1+max(-1, min(order, 1))])
}

// Comparison returns the test "a op b" for values of the given types.
func (c *Compiler) Comparison(op ast.Op, a, b *value.Type) (Test, error) {
	_, forward := value.Conversion(a, b)
	_, backward := value.Conversion(b, a)
	if !forward && !backward || a.Kind == value.KindRecord || b.Kind == value.KindRecord {
		return nil, c.errOperands(string(op), a, b)
	}
	if a.Kind.IsComposite() || b.Kind.IsComposite() {
		return c.compositeComparison(op, a, b)
	}
	when := holds[op]
	return func(e *Env, a, b value.Value) (value.Value, error) {
		if a.IsNull() || b.IsNull() {
			return value.Null, nil
		}
		order, err := value.Compare(a, b, e.NLS())
		return outcome(when, order), err
	}, nil
}

func (c *Compiler) compositeComparison(op ast.Op, a, b *value.Type) (Test, error) {
	if a.Kind == value.KindObject {
		method, err := c.linker().Ordering(a)
		if err != nil || method != nil {
			return orderedBy(method, holds[op]), err
		}
	}
	if op != ast.Eq && op != ast.Ne || a.Shape != value.NestedTable || b.Shape != value.NestedTable {
		return nil, c.either(ora.Errorf(22950, "cannot ORDER objects without MAP or ORDER method"),
			ora.PLSf(526, "A MAP or ORDER function is required for comparing objects in PL/SQL."))
	}
	return func(e *Env, a, b value.Value) (value.Value, error) {
		equal, err := value.Equal(a, b, e.NLS())
		if op == ast.Ne {
			return Not(equal), err
		}
		return equal, err
	}, nil
}

// orderedBy compares objects by their MAP or ORDER method.
func orderedBy(method *Routine, when [3]bool) Test {
	return func(e *Env, a, b value.Value) (value.Value, error) {
		if a.IsNull() || b.IsNull() {
			return value.Null, nil
		}
		var err error
		if len(method.Params) == 2 {
			a, err = method.Run(e, []value.Value{a, b})
			b = value.Int(0)
		} else if a, err = method.Run(e, []value.Value{a}); err == nil {
			b, err = method.Run(e, []value.Value{b})
		}
		if err != nil || a.IsNull() || b.IsNull() {
			return value.Null, err
		}
		order, err := value.Compare(a, b, e.NLS())
		return outcome(when, order), err
	}
}

// compared returns the condition "x op y".
func (c *Compiler) compared(op ast.Op, x, y *Expr) (*Expr, error) {
	test, err := c.Comparison(op, x.Type, y.Type)
	if err != nil {
		return nil, err
	}
	s := ordered(holds[op], x, y)
	left, right := s.operand(x).Eval, s.operand(y).Eval
	return s.before(&Expr{Type: value.BooleanType, Eval: func(e *Env) (value.Value, error) {
		a, err := left(e)
		if err != nil {
			return value.Null, err
		}
		b, err := right(e)
		if err != nil {
			return value.Null, err
		}
		return test(e, a, b)
	}}), nil
}

// operands compiles an expression, or each of a tuple.
func (c *Compiler) operands(node ast.Expr) ([]*Expr, error) {
	if t, ok := node.(*ast.Tuple); ok {
		return c.CompileAll(t.Items...)
	}
	return c.CompileAll(node)
}

// rowsCompared returns the condition "(xs) op (ys)".
func (c *Compiler) rowsCompared(op ast.Op, xs, ys []*Expr) (*Expr, error) {
	if len(xs) != len(ys) || len(xs) > 1 && op != ast.Eq && op != ast.Ne {
		return nil, ora.Errorf(1796, "this operator cannot be used with these lists")
	}
	pairs := make([]*Expr, len(xs))
	for i := range xs {
		var err error
		if pairs[i], err = c.compared(op, xs[i], ys[i]); err != nil {
			return nil, err
		}
	}
	return junction(pairs, op != ast.Ne), nil
}

// quantified compiles x op ANY (list) and x op ALL (list).
func (c *Compiler) quantified(n *ast.Quantified) (*Expr, error) {
	if n.Query != nil {
		return nil, c.errSubquery()
	}
	left, err := c.operands(n.X)
	if err != nil {
		return nil, err
	}
	test := func(left []*Expr) (*Expr, error) {
		tests := make([]*Expr, len(n.List))
		for i, item := range n.List {
			right, err := c.operands(item)
			if err != nil {
				return nil, err
			}
			if tests[i], err = c.rowsCompared(n.Op, left, right); err != nil {
				return nil, err
			}
		}
		return junction(tests, n.All), nil
	}
	if len(n.List) == 1 || len(left) > 1 {
		return test(left)
	}
	return Once(left[0], func(x *Expr) (*Expr, error) { return test([]*Expr{x}) })
}

func (c *Compiler) in(n *ast.In) (*Expr, error) {
	x, err := c.quantified(&ast.Quantified{At: n.At, X: n.X, Op: ast.Eq, List: n.List, Query: n.Query})
	return negated(x, n.Not), err
}

func (c *Compiler) between(n *ast.Between) (*Expr, error) {
	xs, err := c.CompileAll(n.X, n.Low, n.High)
	if err != nil {
		return nil, err
	}
	return Once(xs[0], func(x *Expr) (*Expr, error) {
		low, err := c.compared(ast.Ge, x, xs[1])
		if err != nil {
			return nil, err
		}
		high, err := c.compared(ast.Le, x, xs[2])
		if err != nil {
			return nil, err
		}
		return negated(junction([]*Expr{low, high}, true), n.Not), nil
	})
}

// Once returns the expression that build makes of x, in which x is evaluated
// just once however often build uses it.
func Once(x *Expr, build func(*Expr) (*Expr, error)) (*Expr, error) {
	var held value.Value
	body, err := build(holding(x.Type, &held))
	if err != nil {
		return nil, err
	}
	return Map(body.Type, x, func(e *Env, v value.Value) (value.Value, error) {
		outer := held // body may call a function that comes back here
		held = v
		result, err := body.Eval(e)
		held = outer
		return result, err
	}), nil
}
