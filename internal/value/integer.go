package value

import (
	"math"
	"math/bits"
)

// AddInts returns a + b, and whether an int64 holds it.
func AddInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

// SubInts returns a - b, and whether an int64 holds it.
func SubInts(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (difference < a) == (b > 0)
}

// MulInts returns a * b, and whether an int64 holds it.
func MulInts(a, b int64) (int64, bool) {
	high, low := bits.Mul64(abs(a), abs(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

// DivInts returns a / b, if that is a whole number and an int64 holds it.
func DivInts(a, b int64) (int64, bool) {
	if b == 0 || a == math.MinInt64 || a%b != 0 {
		return 0, false
	}
	return a / b, true
}

func powInts(a, b int64) (int64, bool) {
	result, ok := int64(1), b >= 0 && b < 64
	for ; ok && b > 0; b-- {
		result, ok = MulInts(result, a)
	}
	return result, ok
}

func abs(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// intDigits is the most digits that are sure to fit an int64.
const intDigits = 18

func pow10(n int) int64 { return int64(math.Pow10(n)) }

// Contains reports whether n is in the range.
func (r Range) Contains(n int64) bool { return r.Min <= n && n <= r.Max }

// AllInts is the range of an int64.
var AllInts = Range{math.MinInt64, math.MaxInt64}

// Ints returns a range of whole numbers that [Type.Convert] leaves as they are.
// It may be empty.
func (t *Type) Ints() Range {
	switch digits := t.Precision - t.Scale; {
	case t.Kind != KindNumber || t.Scale < 0:
		return Range{1, 0}
	case t.Range != nil:
		return Range{max(t.Range.Min, math.MinInt32), min(t.Range.Max, math.MaxInt32)}
	case t.Precision == 0 || digits > intDigits:
		return AllInts
	default:
		most := pow10(max(digits, 0)) - 1
		return Range{-most, most}
	}
}
