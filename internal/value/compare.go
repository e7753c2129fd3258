package value

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Compare orders two values, converting one if their kinds differ. It returns
// -1, 0 or 1. As in ORDER BY, NULL comes after everything and equals NULL, so a
// condition tests for NULL first.
func Compare(a, b Value, nls *NLS) (int, error) {
	if a.Kind() != b.Kind() {
		if a.IsNull() || b.IsNull() {
			return cmp.Compare(b.Kind(), a.Kind()), nil
		}
		var err error
		if a, b, err = alike(a, b, nls); err != nil {
			return 0, err
		}
		if a.Kind() != b.Kind() { // an empty CLOB has become NULL
			return cmp.Compare(b.Kind(), a.Kind()), nil
		}
	}
	switch a.Kind() {
	case KindNumber:
		if a.ref == nil && b.ref == nil {
			return cmp.Compare(a.n, b.n), nil
		}
		if f, g, ok := bothFixed(a, b); ok {
			if x, y, _, ok := aligned(f, g); ok {
				return cmp.Compare(x, y), nil
			}
		}
		return a.decimal().Cmp(b.decimal()), nil
	case KindFloat:
		return compareFloats(a.Float64(), b.Float64()), nil
	case KindString, KindRaw, KindClob, KindBlob:
		if a.IsPadded() && b.IsPadded() {
			return comparePadded(a.Str(), b.Str()), nil
		}
		return strings.Compare(a.Str(), b.Str()), nil
	case KindObject, KindRecord, KindCollection, KindOpaque:
		return 0, ora.Errorf(22950, "cannot order values of type %s without a MAP or ORDER method", a.Type())
	}
	return cmp.Or(cmp.Compare(a.n, b.n), cmp.Compare(a.nanos(), b.nanos())), nil
}

// ComparisonType returns the type to which values of types a and b are both
// converted to be compared. Keys that are to match, as in a hash join, must be
// made from values of that type.
func ComparisonType(a, b *Type) (*Type, bool) {
	switch {
	case a.IsAny() || b.IsAny():
		return Any, true
	case a.Kind == KindString && b.Kind == KindString && a.Padded && b.Padded:
		return CharType, true
	}
	if t, ok := Common(a, b); ok {
		return t.Unconstrained(), true
	}
	if b.Kind.IsText() || b.Kind == KindNumber && a.Kind == KindBoolean {
		a, b = b, a
	}
	switch {
	case a.Kind.IsText() && b.Kind == KindRaw:
		return TypeOfKind(a.Kind), true
	case a.Kind.IsText() && b.Kind.IsNumeric():
		return numericType(b, b), true
	case a.Kind.IsText() && b.Kind < KindClob, a.Kind == KindNumber && b.Kind == KindBoolean:
		return TypeOfKind(b.Kind), true
	}
	return Any, false
}

func alike(a, b Value, nls *NLS) (Value, Value, error) {
	t, ok := ComparisonType(a.Type(), b.Type())
	if !ok {
		return Null, Null, ErrInconsistent(a.Type(), b.Type())
	}
	a, err := t.Convert(a, nls)
	if err != nil {
		return Null, Null, err
	}
	b, err = t.Convert(b, nls)
	return a, b, err
}

// compareFloats puts NaN above everything, where cmp.Compare puts it below.
func compareFloats(a, b float64) int {
	if math.IsNaN(a) || math.IsNaN(b) {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

func comparePadded(a, b string) int {
	if len(a) < len(b) {
		return -comparePadded(b, a)
	}
	if c := strings.Compare(a[:len(b)], b); c != 0 {
		return c
	}
	if rest := strings.TrimLeft(a[len(b):], " "); rest != "" {
		return cmp.Compare(rest[0], ' ')
	}
	return 0
}

// Equal is the = operator: TRUE, FALSE or NULL. Objects are equal if their
// attributes are, and nested tables if their elements are, in any order.
func Equal(a, b Value, nls *NLS) (Value, error) {
	switch {
	case a.IsNull() || b.IsNull():
		return Null, nil
	case a.Object() != nil && b.Object() != nil:
		if a.Kind() == KindObject && !a.Type().Same(b.Type()) {
			return False, nil
		}
		return allEqual(a.Object().Fields, b.Object().Fields, nls)
	case a.Kind() == KindCollection && b.Kind() == KindCollection:
		return equalCollections(a.Collection(), b.Collection(), nls)
	}
	c, err := Compare(a, b, nls)
	return Bool(c == 0), err
}

func allEqual(a, b []Value, nls *NLS) (Value, error) {
	if len(a) != len(b) {
		return False, nil
	}
	result := True
	for i := range a {
		equal, err := Equal(a[i], b[i], nls)
		switch {
		case err != nil:
			return Null, err
		case equal.IsNull():
			result = Null
		case !equal.Bool():
			return False, nil
		}
	}
	return result, nil
}

func equalCollections(a, b *Collection, nls *NLS) (Value, error) {
	if a.typ.Shape != NestedTable || a.Len() != b.Len() {
		return allEqual(a.Elements(), b.Elements(), nls)
	}
	if slices.ContainsFunc(a.Elements(), Value.IsNull) || slices.ContainsFunc(b.Elements(), Value.IsNull) {
		return Null, nil
	}
	keyA, err := AppendKey(nil, a.Value())
	if err != nil {
		return Null, err
	}
	keyB, err := AppendKey(nil, b.Value())
	return Bool(slices.Equal(keyA, keyB)), err
}

// Same reports whether a and b are of one kind and hold the same thing, with
// NULL the same as NULL. It converts nothing and cannot fail.
func Same(a, b Value) bool {
	if a.Kind() != b.Kind() {
		return false
	}
	switch a.Kind() {
	case KindObject, KindRecord:
		return a.Type().Name == b.Type().Name && slices.EqualFunc(a.Object().Fields, b.Object().Fields, Same)
	case KindCollection:
		return slices.EqualFunc(a.Collection().Elements(), b.Collection().Elements(), Same)
	case KindOpaque:
		keyA, errA := AppendKey(nil, a)
		keyB, errB := AppendKey(nil, b)
		return errA == nil && errB == nil && slices.Equal(keyA, keyB)
	case KindString:
		return a.Str() == b.Str()
	}
	c, err := Compare(a, b, nil)
	return err == nil && c == 0
}
