package value

import (
	"encoding/hex"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Convert returns v as a value of type t: it applies Oracle's implicit
// conversions, then rounds, pads and checks as t's constraints say.
//
// A value that already fits is returned as it is, without allocating, so the
// result may share with v. Convert also allows a few things that
// [Conversion] refuses at compile time, since CAST and binds need them: one
// collection type to another, and BOOLEAN to and from numbers and text.
func (t *Type) Convert(v Value, nls *NLS) (Value, error) {
	if v.Kind() == KindNumber && t.Kind == KindNumber {
		return t.constrainNumber(v)
	}
	if v.Kind() != t.Kind && !v.IsNull() && !t.IsAny() {
		var err error
		if v, err = t.cast(v, nls.orDefault()); err != nil {
			return Null, err
		}
	}
	if v.IsNull() {
		if t.NotNull {
			return Null, errNotNull
		}
		return t.Zero(), nil
	}
	return t.constrain(v, nls)
}

var errNotNull = ErrValue.WithHint("NULL was assigned to something declared NOT NULL")

// cast changes v's kind to t's.
func (t *Type) cast(v Value, nls *NLS) (Value, error) {
	from := v.Kind()
	switch to := t.Kind; {
	case to == KindOpaque:
		return t.castToOpaque(v)
	case to == KindObject && v.Type().loose && from == KindRecord:
		return t.fromLoose(v.Object(), nls)
	case to.IsText():
		return t.castToText(v, nls)
	case from.IsText():
		return t.castFromText(v.Str(), nls)
	case from.IsDatetime() && to.IsDatetime():
		return castDatetime(v, to, nls), nil
	case from == KindNumber && to == KindFloat:
		return Double(v.Float64()), nil
	case from == KindFloat && to == KindNumber && v.IsSingle():
		return fromFloat(v.Float64(), 32)
	case from == KindFloat && to == KindNumber:
		return FromFloat(v.Float64())
	case from == KindBoolean && to == KindNumber:
		return Int(v.n), nil
	case from.IsNumeric() && to == KindBoolean:
		return Bool(v.Sign() != 0), nil
	case from == KindRaw && to == KindBlob:
		return Blob(v.Bytes())
	case from == KindBlob && to == KindRaw:
		return Raw(v.Bytes()), nil
	}
	return Null, ErrInconsistent(t, v.Type())
}

func castDatetime(v Value, to Kind, nls *NLS) Value {
	if v.IsInstant() {
		v = TimestampLTZ(v.Time()).withFractionDigits(v.FractionDigits())
	}
	switch to {
	case KindDate:
		return Date(v.Wall(nls))
	case KindTimestamp:
		return Timestamp(v.Wall(nls)).withFractionDigits(v.FractionDigits())
	}
	return FromTime(to, v.TimeIn(nls.TimeZone)).withFractionDigits(v.FractionDigits())
}

func (t *Type) castToOpaque(v Value) (Value, error) {
	if t.Codec == nil || t.Codec.From == nil || !convertsToOpaque(v.Type()) {
		return Null, ErrInconsistent(t, v.Type())
	}
	return t.Codec.From(v)
}

func (t *Type) castToText(v Value, nls *NLS) (Value, error) {
	if !hasText(v.Type()) {
		return Null, ErrInconsistent(t, v.Type())
	}
	s, err := Text(v, nls)
	switch {
	case err != nil:
		return Null, err
	case t.Kind == KindClob:
		return Clob(s)
	}
	return String(s), nil
}

// hasText reports whether values of type t can become strings.
func hasText(t *Type) bool {
	if t.Kind == KindOpaque {
		return t.Codec != nil && t.Codec.Text != nil
	}
	return !t.Kind.IsComposite() && t.Kind != KindBlob
}

func (t *Type) castFromText(s string, nls *NLS) (Value, error) {
	switch to := t.Kind; {
	case s == "":
		return Null, nil
	case to == KindNumber:
		return ParseNumber(nls.standardDecimal(s))
	case to == KindFloat:
		return ParseDouble(nls.standardDecimal(s))
	case to == KindBoolean:
		return parseBoolean(s)
	case to == KindRaw:
		return ParseHex(s)
	case to == KindBlob:
		raw, err := ParseHex(s)
		if err != nil {
			return Null, err
		}
		return Blob(raw.Bytes())
	case to.IsDatetime():
		return ParseDatetime(to, s, nls.formatOf(to), nls)
	case to == KindIntervalYM:
		return ParseIntervalYM(s)
	case to == KindIntervalDS:
		return ParseIntervalDS(nls.standardDecimal(s))
	}
	return Null, ErrInconsistent(t, KindString)
}

// ParseHex returns the RAW that hexadecimal digits spell. An odd number of them
// has a zero put in front.
func ParseHex(s string) (Value, error) {
	if len(s)%2 == 1 {
		s = "0" + s
	}
	b, err := hex.DecodeString(s)
	if err != nil {
		return Null, ErrNotHex
	}
	return Raw(b), nil
}

func parseBoolean(s string) (Value, error) {
	switch strings.ToUpper(strings.TrimSpace(s)) {
	case "TRUE", "T", "YES", "Y", "ON", "1":
		return True, nil
	case "FALSE", "F", "NO", "N", "OFF", "0":
		return False, nil
	}
	return Null, ora.Errorf(61800, "invalid boolean literal: %.64s", s)
}

// constrain fits v, which has t's kind, to t.
func (t *Type) constrain(v Value, nls *NLS) (Value, error) {
	switch t.Kind {
	case KindNumber:
		return t.constrainNumber(v)
	case KindFloat:
		if t.Name == BinaryFloatType.Name {
			return Float(float32(v.Float64())), nil
		}
		return Double(v.Float64()), nil
	case KindString, KindRaw:
		return t.constrainBytes(v)
	case KindTimestamp, KindTimestampTZ, KindTimestampLTZ, KindIntervalYM, KindIntervalDS:
		return t.constrainTime(v)
	case KindObject, KindRecord:
		return t.convertObject(v, nls)
	case KindCollection:
		return t.convertCollection(v.Collection(), nls)
	case KindOpaque:
		return t.convertOpaque(v)
	}
	return v, nil
}

func (t *Type) constrainNumber(v Value) (Value, error) {
	if t.Range == nil && !t.HasScale {
		return v, nil
	}
	var err error
	if v.ref != nil || t.Scale < 0 {
		if v, err = Round(v, t.Scale, apd.RoundHalfUp); err != nil {
			return Null, err
		}
	}
	switch {
	case t.Range == nil && t.Precision > 0 && !v.below(t.Precision-t.Scale):
		return Null, errPrecision
	case t.Range == nil:
		return v, nil
	case v.ref != nil || v.n < math.MinInt32 || v.n > math.MaxInt32:
		return Null, ErrOverflow
	case v.n < t.Range.Min || v.n > t.Range.Max:
		return Null, ErrValue.WithHint("%d is outside the range %d .. %d", v.n, t.Range.Min, t.Range.Max)
	}
	return v, nil
}

// below reports whether the size of a NUMBER is less than 10 to a power.
func (v Value) below(power int) bool {
	if d, ok := v.ref.(*apd.Decimal); ok {
		return magnitude(d) < power
	}
	return v.n == 0 || power > intDigits || power > 0 && v.n < pow10(power) && v.n > -pow10(power)
}

func (t *Type) constrainBytes(v Value) (Value, error) {
	length := int(v.n)
	if length > MaxString {
		return Null, ErrTooLong(t.Kind, length, orMaxString(t.Length))
	}
	if t.CharSemantics && (length > t.Length || t.Padded) {
		length = utf8.RuneCountInString(v.Str())
	}
	switch {
	case t.Length > 0 && length > t.Length:
		return Null, ErrTooLong(t.Kind, length, t.Length)
	case t.Padded && length < t.Length:
		return Char(v.Str() + strings.Repeat(" ", t.Length-length)), nil
	case t.Padded:
		v.meta |= flagPadded
	default:
		v.meta &^= flagPadded
	}
	return v, nil
}

func orMaxString(length int) int {
	if length == 0 {
		return MaxString
	}
	return length
}

// constrainTime rounds a timestamp or an interval, and marks it with the digits
// that its text will show.
func (t *Type) constrainTime(v Value) (Value, error) {
	if t.HasScale {
		v = v.roundSeconds(t.Scale)
	}
	if t.Precision > 0 {
		if leading := v.leadingField(); leading >= pow10(t.Precision) {
			return Null, errLeadingPrecision
		}
		v = v.withLeadingDigits(t.Precision)
	}
	return v, nil
}
