package standard

import (
	"bytes"
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/aqsh-db/aqsh/internal/expr"
)

// shortcuts are for the functions that loops use most. Those that count or
// change characters decline text that is not ASCII.
var shortcuts = map[string]func(args []*expr.Expr) expr.Shortcut{
	"ABS":     onInt(func(n int64) (int64, bool) { return max(n, -n), n != math.MinInt64 }),
	"BITAND":  onInts(func(a, b int64) (int64, bool) { return a & b, true }),
	"MOD":     onInts(quickMod),
	"ASCII":   measuring(func(s []byte) (int64, bool) { return int64(s[0]), s[0] < utf8.RuneSelf }),
	"LENGTH":  measuring(func(s []byte) (int64, bool) { return int64(len(s)), isASCII(s) }),
	"INSTR":   quickPosition,
	"SUBSTR":  quickSubstring,
	"LOWER":   quickCase('A'),
	"UPPER":   quickCase('a'),
	"TO_CHAR": quickToChar,
}

func withShortcuts(functions []*expr.Routine) []*expr.Routine {
	for _, f := range functions {
		f.Shortcut = shortcuts[f.Name]
	}
	return functions
}

func onInt(f func(int64) (int64, bool)) func([]*expr.Expr) expr.Shortcut {
	return func(args []*expr.Expr) expr.Shortcut { return expr.Shortcut{Int: expr.Lift(args[0].QuickInt(), f)} }
}

func onInts(f func(a, b int64) (int64, bool)) func([]*expr.Expr) expr.Shortcut {
	return func(args []*expr.Expr) expr.Shortcut {
		return expr.Shortcut{Int: expr.Lift2(args[0].QuickInt(), args[1].QuickInt(), f)}
	}
}

func measuring(f func([]byte) (int64, bool)) func([]*expr.Expr) expr.Shortcut {
	return func(args []*expr.Expr) expr.Shortcut { return expr.Shortcut{Int: expr.Lift(args[0].QuickText(), f)} }
}

func isASCII(s []byte) bool {
	var seen uint64
	for ; len(s) >= 8; s = s[8:] {
		seen |= binary.LittleEndian.Uint64(s)
	}
	for _, b := range s {
		seen |= uint64(b)
	}
	return seen&0x8080808080808080 == 0
}

func quickMod(a, b int64) (int64, bool) {
	if b == 0 {
		return a, true
	}
	return a % b, true
}

func quickPosition(args []*expr.Expr) expr.Shortcut {
	if args[2] != nil || args[3] != nil {
		return expr.Shortcut{}
	}
	return expr.Shortcut{Int: expr.Lift2(args[0].QuickText(), args[1].QuickText(), func(s, sub []byte) (int64, bool) {
		at := bytes.Index(s, sub)
		return int64(at + 1), at < 0 || isASCII(s[:at])
	})}
}

func quickSubstring(args []*expr.Expr) expr.Shortcut {
	text, position := args[0].QuickText(), args[1].QuickInt()
	length := func(*expr.Env) (int64, bool) { return math.MaxInt64, true }
	if args[2] != nil {
		length = args[2].QuickInt()
	}
	if text == nil || position == nil || length == nil {
		return expr.Shortcut{}
	}
	return expr.Shortcut{Text: func(e *expr.Env) ([]byte, bool) {
		s, sOK := text(e)
		from, fromOK := position(e)
		n, nOK := length(e)
		size, offset := int64(len(s)), max(from, 1)-1
		if from < 0 {
			offset = size + from
		}
		if n = min(n, size-offset); !sOK || !fromOK || !nOK || offset < 0 || n < 1 || n > expr.MaxQuickText {
			return nil, false
		}
		counted := s[:offset+n]
		if from < 0 {
			counted = s[offset:]
		}
		return s[offset : offset+n], isASCII(counted)
	}}
}

// quickCase changes the case of the letters that begin at first, an a or an A.
func quickCase(first byte) func([]*expr.Expr) expr.Shortcut {
	return func(args []*expr.Expr) expr.Shortcut {
		if args[0].IsLiteral() { // the result is a CHAR
			return expr.Shortcut{}
		}
		var buf []byte
		return expr.Shortcut{Text: expr.Lift(args[0].QuickText(), func(s []byte) ([]byte, bool) {
			if len(s) > expr.MaxQuickText || !isASCII(s) {
				return nil, false
			}
			if len(buf) < len(s) {
				buf = make([]byte, 2*len(s))
			}
			changed := buf[:len(s)]
			for i, b := range s {
				if b-first < 26 {
					b ^= 'a' - 'A'
				}
				changed[i] = b
			}
			return changed, true
		})}
	}
}

func quickToChar(args []*expr.Expr) expr.Shortcut {
	if args[0].QuickInt() == nil || args[1] != nil || args[2] != nil {
		return expr.Shortcut{}
	}
	return expr.Shortcut{Text: args[0].QuickText()}
}
