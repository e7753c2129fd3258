// Package expr compiles expressions to closures. It is the one compiler for
// SQL, PL/SQL, rules and conditions; they differ only in their [Scope].
//
// Names, overloads and named arguments are settled when an expression is
// compiled, so a mistake is found before anything runs.
//
// Compiled code belongs to the session that compiled it, and is good until the
// catalog's version changes. That lets it keep buffers and needs no locks.
//
// Read expr.go first, then compiler.go, name.go, routine.go and shortcut.go.
package expr

import (
	"iter"

	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Eval computes a value.
type Eval func(*Env) (value.Value, error)

// Expr is a compiled expression.
type Expr struct {
	// Type is value.Any if it is known only at run time. Otherwise Eval gives
	// NULL or a value of its kind.
	Type *value.Type
	Eval Eval

	// Ref returns the address of a variable, or of a part of one. It is nil if
	// the expression cannot be assigned to.
	Ref func(*Env) (*value.Value, error)

	// Const says that Eval cannot fail, ignores its Env and always gives the same.
	Const bool

	// Fresh says that nothing else refers to the result, so it can be stored
	// without a copy.
	Fresh bool

	pipe func(*Env) iter.Seq2[value.Value, error] // set for a call of a pipelined function

	local *local // set for a variable in a slot

	// unshare is set for a variable from [CopiedOnWrite], and for its parts. It
	// must be called before what Eval gives is changed in place.
	unshare func(*Env)

	// These are for shortcuts.
	read    Quick[value.Value] // set for any variable, or a part of one
	quick   Shortcut           // what Eval tries first
	general Eval               // what it falls back on
}

// local is where a variable is: a slot of the Env at some depth.
type local struct{ depth, slot int }

func (l local) in(e *Env) *value.Value { return &e.At(l.depth).Slots[l.slot] }

// Env is what an expression is evaluated in.
type Env struct {
	Session *state.Session

	// Slots holds the variables of a PL/SQL subprogram, and Parent is the Env of
	// the one that it is declared in. Depth counts the Parents.
	Slots  []value.Value
	Parent *Env
	Depth  int

	// Row is the row that a query block is looking at, and Outer is the Env of
	// the block around it. A query starts from a copy of its caller's Env.
	Row   []value.Value
	Outer *Env

	// Query is the run of the SQL statement that Row belongs to. Only the
	// executor, which is a layer above, knows its type.
	Query any
}

// At returns the enclosing Env of the given depth.
func (e *Env) At(depth int) *Env {
	for e.Depth > depth {
		e = e.Parent
	}
	return e
}

// NLS returns the session's settings for text.
func (e *Env) NLS() *value.NLS { return &e.Session.NLS }

// Constant returns the expression that is always v.
func Constant(t *value.Type, v value.Value) *Expr {
	return &Expr{Type: t, Const: true, Eval: func(*Env) (value.Value, error) { return v, nil }}
}

// Value returns the value of a Const expression.
func (x *Expr) Value() value.Value {
	v, _ := x.Eval(nil)
	return v
}

// Variable returns the expression for a slot of the Env at the given depth.
func Variable(t *value.Type, depth, slot int) *Expr {
	return &Expr{
		Type:  t,
		Eval:  func(e *Env) (value.Value, error) { return e.At(depth).Slots[slot], nil },
		Ref:   func(e *Env) (*value.Value, error) { return &e.At(depth).Slots[slot], nil },
		local: &local{depth, slot},
		read:  func(e *Env) (value.Value, bool) { return e.At(depth).Slots[slot], true },
	}
}

// CopiedOnWrite returns x, a [Variable], as one whose slot may be given the
// record initial itself. It takes a copy before any part of that is changed, so
// a record that is only read, or is replaced whole, costs nothing to declare.
func CopiedOnWrite(x *Expr, initial value.Value) *Expr {
	c := *x
	c.unshare = func(e *Env) {
		if slot := x.local.in(e); slot.Object() == initial.Object() {
			*slot = initial.Clone()
		}
	}
	c.Ref = func(e *Env) (*value.Value, error) {
		c.unshare(e)
		return x.Ref(e)
	}
	return &c
}

// holding returns the expression whose value is whatever cell holds.
func holding(t *value.Type, cell *value.Value) *Expr {
	return &Expr{
		Type: t,
		Eval: func(*Env) (value.Value, error) { return *cell, nil },
		read: func(*Env) (value.Value, bool) { return *cell, true },
	}
}

// ReadOnly returns x without the means to assign to it.
func (x *Expr) ReadOnly() *Expr {
	c := *x
	c.Ref = nil
	return &c
}

// Owned evaluates x to a value that the caller may store.
func (x *Expr) Owned(e *Env) (value.Value, error) {
	v, err := x.Eval(e)
	if x.Fresh {
		return v, err
	}
	return v.Clone(), err
}

// Map returns the expression that applies f to x.
func Map(t *value.Type, x *Expr, f func(*Env, value.Value) (value.Value, error)) *Expr {
	eval := x.Eval
	return &Expr{Type: t, Eval: func(e *Env) (value.Value, error) {
		v, err := eval(e)
		if err != nil {
			return value.Null, err
		}
		return f(e, v)
	}}
}

// Map2 returns the expression that applies f to x and y.
func Map2(t *value.Type, x, y *Expr, f func(a, b value.Value, nls *value.NLS) (value.Value, error)) *Expr {
	left, right := x.Eval, y.Eval
	return &Expr{Type: t, Eval: func(e *Env) (value.Value, error) {
		a, err := left(e)
		if err != nil {
			return value.Null, err
		}
		b, err := right(e)
		if err != nil {
			return value.Null, err
		}
		return f(a, b, e.NLS())
	}}
}

// EvalAll evaluates xs into a new slice.
func EvalAll(e *Env, xs []*Expr) ([]value.Value, error) {
	values := make([]value.Value, len(xs))
	for i, x := range xs {
		var err error
		if values[i], err = x.Eval(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Converted returns x converted to t.
func Converted(x *Expr, t *value.Type) *Expr {
	if t.IsAny() || x.Type == t && !t.NotNull {
		return x
	}
	if x.Const && x.Value().Kind() == t.Kind {
		if v, err := t.Convert(x.Value(), nil); err == nil {
			return Constant(t, v)
		}
	}
	s := x.shortcutAs(t)
	converted := Map(t, s.operand(x), func(e *Env, v value.Value) (value.Value, error) { return t.Convert(v, e.NLS()) })
	converted.Fresh = x.Fresh
	return s.before(converted)
}
