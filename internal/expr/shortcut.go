package expr

import (
	"strconv"

	"github.com/aqsh-db/aqsh/internal/value"
)

// Quick computes an expression in the usual case, and otherwise declines.
//
// Invariant: it has no effects, and when it does not decline it gives just what
// Eval would. So whoever is declined can start again with Eval, which alone
// knows about NULL, fractions, conversions and errors.
type Quick[T any] func(*Env) (result T, ok bool)

// Shortcut is the way to an expression's value in Go's own types. Most of what
// scripts compute is whole numbers and short strings, and a tree of shortcuts
// does that without boxing, checking or allocating the values in between.
//
// At most one field is set. An expression that calls PL/SQL has no shortcut,
// though its arguments may.
type Shortcut struct {
	Int  Quick[int64]
	Bool Quick[bool]

	// Text gives a VARCHAR2 of 1 to MaxQuickText bytes. They may be in a buffer
	// of its own, and so are good only until it is called again.
	Text Quick[[]byte]
}

// MaxQuickText bounds the buffers that compiled code keeps, and the copying of
// strings that Eval would have shared.
const MaxQuickText = 512

func (s Shortcut) exists() bool { return s.Int != nil || s.Bool != nil || s.Text != nil }

// before makes x, which is new, try s first.
func (s Shortcut) before(x *Expr) *Expr {
	if !s.exists() {
		return x
	}
	x.quick, x.general = s, x.Eval
	x.Eval = s.orElse(x.general)
	return x
}

func (s Shortcut) orElse(general Eval) Eval {
	switch {
	case s.Int != nil:
		return func(e *Env) (value.Value, error) {
			if n, ok := s.Int(e); ok {
				return value.Int(n), nil
			}
			return general(e)
		}
	case s.Bool != nil:
		return func(e *Env) (value.Value, error) {
			if b, ok := s.Bool(e); ok {
				return value.Bool(b), nil
			}
			return general(e)
		}
	}
	return func(e *Env) (value.Value, error) {
		if text, ok := s.Text(e); ok {
			return value.String(string(text)), nil
		}
		return general(e)
	}
}

// operand returns x, which s was made from, for use once s has declined. Were
// each operand to try its own shortcut again, a long sum would be quadratic.
func (s Shortcut) operand(x *Expr) *Expr {
	if !s.exists() || x.general == nil {
		return x
	}
	return &Expr{Type: x.Type, Eval: x.general, Fresh: x.Fresh}
}

// Lift returns the shortcut that applies f to x. It is nil if x is.
func Lift[A, R any](x Quick[A], f func(A) (R, bool)) Quick[R] {
	if x == nil {
		return nil
	}
	return func(e *Env) (none R, ok bool) {
		if a, ok := x(e); ok {
			return f(a)
		}
		return none, false
	}
}

// Lift2 returns the shortcut that applies f to x and y. It is nil if either is.
func Lift2[A, B, R any](x Quick[A], y Quick[B], f func(A, B) (R, bool)) Quick[R] {
	if x == nil || y == nil {
		return nil
	}
	return func(e *Env) (none R, ok bool) {
		if a, ok := x(e); ok {
			if b, ok := y(e); ok {
				return f(a, b)
			}
		}
		return none, false
	}
}

// always returns the shortcut for a constant.
func always[T any](v T, ok bool) Quick[T] {
	if !ok {
		return nil
	}
	return func(*Env) (T, bool) { return v, true }
}

// QuickInt returns the shortcut to x as a whole NUMBER, or nil.
func (x *Expr) QuickInt() Quick[int64] {
	switch {
	case x.Type.Kind != value.KindNumber:
		return nil
	case x.Const:
		return always(x.Value().Int64())
	case x.local != nil:
		at := *x.local
		return func(e *Env) (int64, bool) { return at.in(e).Int64() }
	case x.read != nil:
		return Lift(x.read, value.Value.Int64)
	}
	return x.quick.Int
}

// QuickBool returns the shortcut to x as TRUE or FALSE, or nil.
func (x *Expr) QuickBool() Quick[bool] {
	switch {
	case x.Type.Kind != value.KindBoolean:
		return nil
	case x.Const:
		return always(truth(x.Value()))
	case x.read != nil:
		return Lift(x.read, truth)
	}
	return x.quick.Bool
}

func truth(v value.Value) (b, ok bool) { return v.Bool(), v.Kind() == value.KindBoolean }

// QuickText returns the shortcut to the bytes of x, a string or a whole number,
// or nil. There is at least one, and there may be more than MaxQuickText. They
// are a CHAR's only if [Expr.IsLiteral] says so.
func (x *Expr) QuickText() Quick[[]byte] {
	switch {
	case x.Type.Kind == value.KindNumber:
		return digits(x.QuickInt())
	case x.Type.Kind != value.KindString:
		return nil
	case x.Const:
		return always(x.Value().Bytes(), !x.Value().IsNull())
	case x.Type.Padded:
		return nil
	case x.local != nil:
		at := *x.local
		return func(e *Env) ([]byte, bool) { return varchar(*at.in(e)) }
	case x.read != nil:
		return Lift(x.read, varchar)
	}
	return x.quick.Text
}

// IsLiteral reports whether x is a constant CHAR, as a string literal is.
func (x *Expr) IsLiteral() bool { return x.Const && x.Value().IsPadded() }

func varchar(v value.Value) ([]byte, bool) {
	return v.Bytes(), v.Kind() == value.KindString && !v.IsPadded()
}

func digits(x Quick[int64]) Quick[[]byte] {
	if x == nil {
		return nil
	}
	var buf []byte
	return func(e *Env) ([]byte, bool) {
		n, ok := x(e)
		buf = strconv.AppendInt(buf[:0], n, 10)
		return buf, ok
	}
}

// shortcutAs returns the shortcut to x converted to t.
func (x *Expr) shortcutAs(t *value.Type) Shortcut {
	switch {
	case t.Kind == value.KindNumber && t.Ints() == value.AllInts:
		return Shortcut{Int: x.QuickInt()}
	case t.Kind == value.KindNumber:
		fits := t.Ints()
		return Shortcut{Int: Lift(x.QuickInt(), func(n int64) (int64, bool) { return n, fits.Contains(n) })}
	case t.Kind == value.KindBoolean:
		return Shortcut{Bool: x.QuickBool()}
	case t.Kind != value.KindString || t.Padded:
		return Shortcut{}
	case t.Length == 0 || t.Length >= MaxQuickText:
		return Shortcut{Text: x.quick.Text} // not QuickText: a variable's string is better shared than copied
	}
	return Shortcut{Text: Lift(x.quick.Text, func(text []byte) ([]byte, bool) { return text, len(text) <= t.Length })}
}
