package value

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// A NUMBER is at least 1E-130 and less than 1E+126 in size.
const (
	minExponent = -130
	maxExponent = 125
)

// decimalContext works at more digits than a NUMBER keeps; Decimal rounds.
var decimalContext = apd.Context{
	Precision:   50,
	MaxExponent: apd.MaxExponent,
	MinExponent: apd.MinExponent,
	Rounding:    apd.RoundHalfUp,
	Traps:       apd.DefaultTraps,
}

// DecimalContext returns the context in which to compute what [Decimal] will
// round. The caller must not change it.
func DecimalContext() *apd.Context { return &decimalContext }

// Int returns a NUMBER.
func Int[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](n T) Value {
	return Value{n: int64(n), meta: uint64(KindNumber)}
}

// Decimal returns d as a NUMBER, rounded to Oracle's twenty base-100 digits.
// It takes d over.
//
// Invariant: a whole number that fits an int64 is always held as one, and any
// other has no trailing zeros. Equal numbers therefore have equal encodings.
func Decimal(d *apd.Decimal) (Value, error) {
	if d.Form != apd.Finite {
		return Null, ErrOverflow
	}
	if d.IsZero() || magnitude(d) < minExponent {
		return Int(0), nil
	}
	if digits := 39 + magnitude(d)&1; d.NumDigits() > int64(digits) {
		roundDecimal(d, digits-1-magnitude(d), apd.RoundHalfUp)
	}
	d.Reduce(d)
	if magnitude(d) > maxExponent {
		return Null, ErrOverflow
	}
	if d.Exponent >= 0 && magnitude(d) <= intDigits {
		if n, err := d.Int64(); err == nil {
			return Int(n), nil
		}
	}
	return Value{ref: d, meta: uint64(KindNumber)}, nil
}

// magnitude returns the power of ten of d's first digit.
func magnitude(d *apd.Decimal) int { return int(d.NumDigits()) + int(d.Exponent) - 1 }

// roundDecimal rounds d in place to a number of decimal places.
func roundDecimal(d *apd.Decimal, places int, mode apd.Rounder) {
	drop := -places - int(d.Exponent)
	if drop <= 0 {
		return
	}
	var unit, rest apd.BigInt
	unit.Exp(apd.NewBigInt(10), apd.NewBigInt(int64(drop)), nil)
	d.Coeff.QuoRem(&d.Coeff, &unit, &rest)
	d.Exponent = int32(-places)
	if rest.Sign() != 0 && mode.ShouldAddOne(&d.Coeff, d.Negative, rest.Add(&rest, &rest).Cmp(&unit)) {
		d.Coeff.Add(&d.Coeff, apd.NewBigInt(1))
	}
}

// Round rounds a NUMBER to a number of decimal places, which may be negative.
func Round(v Value, places int, mode apd.Rounder) (Value, error) {
	d, ok := v.ref.(*apd.Decimal)
	if v.IsNull() || !ok && places >= 0 || ok && int(-d.Exponent) <= places {
		return v, nil
	}
	if f, ok := v.fixed(); ok && places >= 0 {
		return f.round(places, mode).value(), nil
	}
	d = v.Decimal()
	roundDecimal(d, max(places, -2*maxExponent), mode)
	return Decimal(d)
}

// FromFloat returns the NUMBER with the fewest digits that reads back as f.
func FromFloat(f float64) (Value, error) { return fromFloat(f, 64) }

func fromFloat(f float64, bits int) (Value, error) {
	switch {
	case math.IsNaN(f):
		return Null, ErrNotNumber
	case math.IsInf(f, 0):
		return Null, ErrOverflow
	}
	return ParseNumber(strconv.FormatFloat(f, 'e', -1, bits))
}

// ParseNumber reads a number as a literal is written, with an optional sign
// and exponent. Blanks around it are allowed.
func ParseNumber(text string) (Value, error) {
	text = strings.Trim(text, " \t\r\n")
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), nil
	}
	mantissa, exponent := text, int64(0)
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		mantissa = text[:i]
		if !allDigits(trimSign(text[i+1:])) {
			return Null, ErrNotNumber
		}
		exponent, _ = strconv.ParseInt(text[i+1:], 10, 31) // saturates, which keeps the verdict
	}
	whole, fraction, _ := strings.Cut(trimSign(mantissa), ".")
	digits := whole + fraction
	if !allDigits(digits) {
		return Null, ErrNotNumber
	}
	digits = strings.TrimLeft(digits, "0")
	kept := digits[:min(len(digits), int(decimalContext.Precision))]
	d := &apd.Decimal{Negative: text[0] == '-', Exponent: int32(exponent) + int32(len(digits)-len(kept)-len(fraction))}
	d.Coeff.SetString("0"+kept, 10)
	return Decimal(d)
}

func trimSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func allDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// Int64 returns v if it is a whole NUMBER that fits.
func (v Value) Int64() (n int64, ok bool) {
	if v.Kind() != KindNumber || v.ref != nil {
		return 0, false
	}
	return v.n, true
}

// Int returns a number without its fraction, or the nearest int if it is too
// large. It suits lengths, positions and counts, and any PLS_INTEGER.
func (v Value) Int() int {
	if n, ok := v.Int64(); ok {
		return int(min(max(n, math.MinInt), math.MaxInt))
	}
	switch f := v.Float64(); {
	case f >= math.MaxInt:
		return math.MaxInt
	case f <= math.MinInt:
		return math.MinInt
	case v.Kind() == KindNumber:
		whole, _ := Round(v, 0, apd.RoundDown) // dropping digits cannot overflow
		return int(whole.n)
	case math.IsNaN(f):
		return 0
	default:
		return int(f)
	}
}

// Float64 returns the nearest float64 to a number.
func (v Value) Float64() float64 {
	switch v.Kind() {
	case KindFloat:
		return math.Float64frombits(uint64(v.n))
	case KindNumber:
		if d, ok := v.ref.(*apd.Decimal); ok {
			f, _ := d.Float64() // every NUMBER is within float64's range
			return f
		}
		return float64(v.n)
	}
	return 0
}

// Decimal returns a NUMBER as a new decimal, which the caller may change.
func (v Value) Decimal() *apd.Decimal {
	if d, ok := v.ref.(*apd.Decimal); ok {
		return new(apd.Decimal).Set(d)
	}
	n, _ := v.Int64()
	return apd.New(n, 0)
}

// Sign returns -1, 0 or 1 for a number or an interval.
func (v Value) Sign() int {
	if d, ok := v.ref.(*apd.Decimal); ok {
		return d.Sign()
	}
	f := float64(v.n) + float64(v.nanos())/1e9
	if v.Kind() == KindFloat {
		f = v.Float64()
	}
	switch {
	case f < 0:
		return -1
	case f > 0:
		return 1
	}
	return 0
}

// Errors of numbers.
var (
	ErrOverflow   = ora.Errorf(1426, "numeric overflow")
	ErrZeroDivide = ora.Errorf(1476, "divisor is equal to zero")
)
