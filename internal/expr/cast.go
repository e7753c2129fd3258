package expr

import (
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// parsers names the function that reads text in a given format as each kind.
var parsers = map[value.Kind]string{
	value.KindNumber: "TO_NUMBER", value.KindFloat: "TO_BINARY_DOUBLE", value.KindDate: "TO_DATE",
	value.KindTimestamp: "TO_TIMESTAMP", value.KindTimestampTZ: "TO_TIMESTAMP_TZ", value.KindTimestampLTZ: "TO_TIMESTAMP_TZ",
}

func (c *Compiler) cast(n *ast.Cast) (*Expr, error) {
	t, err := c.Type(n.Type)
	if err != nil {
		return nil, err
	}
	x, err := c.Compile(n.X)
	if err != nil {
		return nil, err
	}
	build := func(x *Expr) (*Expr, error) { return c.castWithFormat(x, t, n) }
	if x, err = build(x); err != nil || n.OnError == nil {
		return x, err
	}
	return c.onConversionError(x, n.OnError, build)
}

func (c *Compiler) castWithFormat(x *Expr, t *value.Type, n *ast.Cast) (*Expr, error) {
	if n.Format == nil {
		return c.Cast(x, t)
	}
	name, ok := parsers[t.Kind]
	if !ok {
		return nil, ora.Errorf(43909, "invalid input data type: CAST to %s takes no format", t)
	}
	parse, err := NewCompiler(c.Session).Resolve(&ast.Name{At: n.At, Name: name})
	if err != nil {
		return nil, err
	}
	format, err := c.CompileAll(n.Format...)
	if err != nil {
		return nil, err
	}
	if x, err = c.Call(parse, append([]*Expr{x}, format...)...); err != nil {
		return nil, err
	}
	return c.Cast(x, t)
}

// Cast returns CAST(x AS t). Beyond what an assignment does, it cuts text that
// is too long and turns one collection type into another.
func (c *Compiler) Cast(x *Expr, t *value.Type) (*Expr, error) {
	if t.Kind == value.KindCollection && x.Type.Kind == value.KindCollection {
		return Map(t, x, func(e *Env, v value.Value) (value.Value, error) {
			if v.IsNull() {
				return v, nil
			}
			return t.Construct(v.Collection().Elements(), e.NLS())
		}), nil
	}
	if _, ok := value.Conversion(x.Type, t); !ok {
		return nil, c.errWrongType(t, x.Type)
	}
	return Map(t, x, func(e *Env, v value.Value) (value.Value, error) {
		if t.Kind == value.KindString && t.Length > 0 && v.Kind().IsText() {
			v = value.String(Cut(v.Str(), t))
		}
		return t.Convert(v, e.NLS())
	}), nil
}

// Cut returns as many whole characters of s as fit in t.
func Cut(s string, t *value.Type) string {
	end, chars := 0, 0
	for i := range s {
		if t.CharSemantics && chars == t.Length {
			return s[:i]
		}
		if !t.CharSemantics && i > t.Length {
			return s[:end]
		}
		end, chars = i, chars+1
	}
	if !t.CharSemantics && len(s) > t.Length {
		return s[:end]
	}
	return s
}

// onConversionError compiles DEFAULT node ON CONVERSION ERROR for x, whose
// conversion build applies to another operand.
func (c *Compiler) onConversionError(x *Expr, node ast.Expr, build func(*Expr) (*Expr, error)) (*Expr, error) {
	fallback, err := c.Compile(node)
	if err == nil {
		fallback, err = build(fallback)
	}
	if err != nil {
		return nil, err
	}
	return &Expr{Type: x.Type, Eval: func(e *Env) (value.Value, error) {
		v, err := x.Eval(e)
		if err != nil && isConversionError(ora.From(err)) {
			return fallback.Eval(e)
		}
		return v, err
	}}, nil
}

// validateConversion compiles to 1 where a cast succeeds, and to 0 where it does not.
func (c *Compiler) validateConversion(n *ast.Cast) (*Expr, error) {
	cast, err := c.cast(n)
	if err != nil {
		return nil, err
	}
	return &Expr{Type: value.NumberType, Eval: func(e *Env) (value.Value, error) {
		_, err := cast.Eval(e)
		if err != nil && isConversionError(ora.From(err)) {
			return value.Int(0), nil
		}
		return value.Int(1), err
	}}, nil
}

func isConversionError(err *ora.Error) bool {
	code := err.Code()
	return len(err.Stack()) == 0 && (code == ora.CodeValue || code == 1722 || code == 1426 || code >= 1830 && code <= 1899)
}

func (c *Compiler) treat(n *ast.Treat) (*Expr, error) {
	t, err := c.Type(n.Type)
	if err != nil {
		return nil, err
	}
	x, err := c.Compile(n.X)
	if err != nil {
		return nil, err
	}
	if !x.Type.IsAny() && !t.IsA(x.Type) && !x.Type.IsA(t) {
		return c.Cast(x, t) // TREAT(text AS JSON)
	}
	treated := Map(t, x, func(_ *Env, v value.Value) (value.Value, error) {
		switch {
		case v.IsNull() || v.Type().IsA(t):
			return v, nil
		case c.SQL:
			return value.Null, nil
		}
		return value.Null, value.Errorf("cannot assign supertype instance to subtype")
	})
	if n.Generalised {
		treated.Ref, treated.unshare = x.Ref, x.unshare
	}
	return treated, nil
}
