package value

import (
	"math"

	"github.com/cockroachdb/apd/v3"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// operator is arithmetic on two numbers, in each of their representations.
type operator struct {
	integer func(a, b int64) (result int64, exact bool)
	fixed   func(a, b fixed) (result fixed, exact bool) // may be nil
	decimal func(c *apd.Context, result, a, b *apd.Decimal) (apd.Condition, error)
	float   func(a, b float64) float64
}

var (
	addition       = operator{AddInts, addFixed, (*apd.Context).Add, func(a, b float64) float64 { return a + b }}
	subtraction    = operator{SubInts, subFixed, (*apd.Context).Sub, func(a, b float64) float64 { return a - b }}
	multiplication = operator{MulInts, mulFixed, (*apd.Context).Mul, func(a, b float64) float64 { return a * b }}
	division       = operator{DivInts, divFixed, divDecimals, func(a, b float64) float64 { return a / b }}
	exponentiation = operator{powInts, nil, powDecimals, math.Pow}
)

func bothInts(a, b Value) bool {
	return a.Kind() == KindNumber && b.Kind() == KindNumber && a.ref == nil && b.ref == nil
}

// Add returns a + b, for numbers, datetimes and intervals.
func Add(a, b Value, nls *NLS) (Value, error) {
	if sum, ok := AddInts(a.n, b.n); ok && bothInts(a, b) {
		return Int(sum), nil
	}
	if isTemporal(a.Kind()) || isTemporal(b.Kind()) {
		return addTemporal(a, b, nls)
	}
	return addition.apply(a, b, nls)
}

// Sub returns a - b, for numbers, datetimes and intervals.
func Sub(a, b Value, nls *NLS) (Value, error) {
	if difference, ok := SubInts(a.n, b.n); ok && bothInts(a, b) {
		return Int(difference), nil
	}
	if isTemporal(a.Kind()) || isTemporal(b.Kind()) {
		return subTemporal(a, b, nls)
	}
	return subtraction.apply(a, b, nls)
}

// Mul returns a * b, of which one may be an interval.
func Mul(a, b Value, nls *NLS) (Value, error) {
	switch {
	case a.Kind().IsInterval():
		return scaleInterval(a, &multiplication, b, nls)
	case b.Kind().IsInterval():
		return scaleInterval(b, &multiplication, a, nls)
	}
	return multiplication.apply(a, b, nls)
}

// Div returns a / b, where a may be an interval.
func Div(a, b Value, nls *NLS) (Value, error) {
	if a.Kind().IsInterval() {
		return scaleInterval(a, &division, b, nls)
	}
	return division.apply(a, b, nls)
}

// Power returns a ** b.
func Power(a, b Value, nls *NLS) (Value, error) { return exponentiation.apply(a, b, nls) }

// Neg returns -v, for a number or an interval.
func Neg(v Value, nls *NLS) (Value, error) {
	switch v.Kind() {
	case KindIntervalYM, KindIntervalDS:
		v.n = -v.n
		return v.withNanos(-v.nanos()), nil
	}
	return multiplication.apply(v, Int(-1), nls)
}

// Numeric returns v as an operand of arithmetic: a NUMBER, a float or NULL.
func Numeric(v Value, nls *NLS) (Value, error) {
	switch k := v.Kind(); {
	case k == KindNull || k.IsNumeric():
		return v, nil
	case k.IsText():
		return NumberType.Convert(v, nls)
	}
	return Null, ErrInconsistent(KindNumber, v.Type())
}

func (op *operator) apply(a, b Value, nls *NLS) (Value, error) {
	if bothInts(a, b) {
		if n, ok := op.integer(a.n, b.n); ok {
			return Int(n), nil
		}
	}
	if x, y, ok := bothFixed(a, b); ok && op.fixed != nil {
		if f, ok := op.fixed(x, y); ok {
			return f.value(), nil
		}
	}
	a, err := Numeric(a, nls)
	if err != nil {
		return Null, err
	}
	b, err = Numeric(b, nls)
	switch {
	case err != nil || a.IsNull() || b.IsNull():
		return Null, err
	case a.Kind() == KindFloat || b.Kind() == KindFloat:
		return numericType(a.Type(), b.Type()).Convert(Double(op.float(a.Float64(), b.Float64())), nls)
	}
	result := new(apd.Decimal)
	if _, err := op.decimal(&decimalContext, result, a.decimal(), b.decimal()); err != nil {
		if ora.Code(err) == 0 {
			err = ErrOverflow.WithCause(err)
		}
		return Null, err
	}
	return Decimal(result)
}

// decimal is like Decimal, for a caller that will not change the result.
func (v Value) decimal() *apd.Decimal {
	if d, ok := v.ref.(*apd.Decimal); ok {
		return d
	}
	return apd.New(v.n, 0)
}

func divDecimals(c *apd.Context, result, a, b *apd.Decimal) (apd.Condition, error) {
	if b.IsZero() {
		return 0, ErrZeroDivide
	}
	return c.Quo(result, a, b)
}

func powDecimals(c *apd.Context, result, a, b *apd.Decimal) (apd.Condition, error) {
	base, _ := a.Float64() // every NUMBER is within float64's range
	power, _ := b.Float64()
	// The size of the result is known cheaply, which spares computing a huge one.
	switch size := power * math.Log10(math.Abs(base)); {
	case b.IsZero():
		result.SetInt64(1)
		return 0, nil
	case a.IsZero() && b.Negative:
		return 0, ErrZeroDivide
	case a.Negative && b.Exponent < 0:
		return 0, ErrOutOfRange(Value{ref: a, meta: uint64(KindNumber)})
	case size > maxExponent+2:
		return 0, ErrOverflow
	case size < minExponent-2:
		return 0, nil
	}
	return c.Pow(result, a, b)
}

// ErrOutOfRange reports an argument for which a function has no result.
func ErrOutOfRange(arg Value) *ora.Error {
	return ora.Errorf(1428, "argument '%s' is out of range", arg)
}

// Concat returns a || b, in which NULL is the empty string. The result is a
// CLOB if either is.
func Concat(a, b Value, nls *NLS) (Value, error) {
	left, err := operandText(a, nls)
	if err != nil {
		return Null, err
	}
	right, err := operandText(b, nls)
	switch size := len(left) + len(right); {
	case err != nil:
		return Null, err
	case a.Kind() == KindClob:
		result := a.Locator(nil)
		return result, result.LOB().Append(right)
	case b.Kind() == KindClob:
		return Clob(left + right)
	case size > MaxString:
		return Null, errConcatTooLong
	case a.IsPadded() && b.IsPadded():
		return Char(left + right), nil
	}
	return String(left + right), nil
}

var errConcatTooLong = valueError("character string buffer too small",
	ora.Errorf(1489, "result of string concatenation is too long")).
	WithHint("a string holds %d bytes; make one side a CLOB for more", MaxString)

// operandText returns v as the operand of an operator on strings.
func operandText(v Value, nls *NLS) (string, error) {
	if v.Kind() > KindClob && !hasText(v.Type()) {
		return "", ErrInconsistent(KindString, v.Type())
	}
	return Text(v, nls)
}
