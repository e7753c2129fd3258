package expr

import (
	"bytes"
	"cmp"

	"github.com/aqsh-db/aqsh/internal/value"
)

// sum is written out because it is the commonest operator, and Lift2 would cost
// it another indirect call.
func sum(x, y *Expr) Shortcut {
	left, right := x.QuickInt(), y.QuickInt()
	if left == nil || right == nil {
		return Shortcut{}
	}
	return Shortcut{Int: func(e *Env) (int64, bool) {
		a, aOK := left(e)
		b, bOK := right(e)
		n, fits := value.AddInts(a, b)
		return n, aOK && bOK && fits
	}}
}

func difference(x, y *Expr) Shortcut {
	return Shortcut{Int: Lift2(x.QuickInt(), y.QuickInt(), value.SubInts)}
}

func product(x, y *Expr) Shortcut {
	return Shortcut{Int: Lift2(x.QuickInt(), y.QuickInt(), value.MulInts)}
}

func quotient(x, y *Expr) Shortcut {
	return Shortcut{Int: Lift2(x.QuickInt(), y.QuickInt(), value.DivInts)}
}

func concatenation(x, y *Expr) Shortcut {
	if x.IsLiteral() && y.IsLiteral() { // the result is a CHAR
		return Shortcut{}
	}
	var buf []byte
	return Shortcut{Text: Lift2(x.QuickText(), y.QuickText(), func(a, b []byte) ([]byte, bool) {
		if len(a)+len(b) > MaxQuickText {
			return nil, false
		}
		buf = append(append(buf[:0], a...), b...)
		return buf, true
	})}
}

// ordered returns the shortcut for a comparison that holds when it says.
func ordered(when [3]bool, x, y *Expr) Shortcut {
	if x.Type.Kind == value.KindString && y.Type.Kind == value.KindString {
		if x.IsLiteral() && y.IsLiteral() { // they compare blank-padded
			return Shortcut{}
		}
		return Shortcut{Bool: Lift2(x.QuickText(), y.QuickText(), func(a, b []byte) (bool, bool) {
			return when[1+bytes.Compare(a, b)], true
		})}
	}
	return Shortcut{Bool: Lift2(x.QuickInt(), y.QuickInt(), func(a, b int64) (bool, bool) {
		return when[1+cmp.Compare(a, b)], true
	})}
}

// settled returns the shortcut for a junction.
func settled(conditions []*Expr, all bool) Shortcut {
	tests := make([]Quick[bool], len(conditions))
	for i, cond := range conditions {
		if tests[i] = cond.QuickBool(); tests[i] == nil {
			return Shortcut{}
		}
	}
	return Shortcut{Bool: func(e *Env) (bool, bool) {
		for _, test := range tests {
			if b, ok := test(e); !ok || b != all {
				return b, ok
			}
		}
		return all, true
	}}
}
