// Package value holds Oracle's values and types, and the rules that do not
// depend on a session: conversion, comparison, arithmetic, text and storage.
//
// A [Value] is small and passed by value. Scalars are immutable. Objects,
// records, collections and LOBs are references that a Go assignment shares, so
// whoever implements an Oracle assignment calls [Value.Clone].
//
// Read value.go first, then type.go and convert.go.
package value

import (
	"math"
	"unsafe"
)

// Kind is the family that a value or a type belongs to.
type Kind uint8

// The kinds. Their numbers are stored on disk, so new ones go at the end.
const (
	KindNull Kind = iota // NULL itself; as a type's kind, see [Any]
	KindBoolean
	KindNumber
	KindFloat // BINARY_FLOAT and BINARY_DOUBLE
	KindString
	KindRaw
	KindDate
	KindTimestamp
	KindTimestampTZ
	KindTimestampLTZ
	KindIntervalYM
	KindIntervalDS
	KindClob
	KindBlob
	KindObject
	KindRecord
	KindCollection
	KindOpaque
)

var kindNames = [...]string{
	"NULL", "BOOLEAN", "NUMBER", "BINARY_DOUBLE", "CHAR", "BINARY", "DATE", "TIMESTAMP",
	"TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE", "INTERVAL YEAR TO MONTH",
	"INTERVAL DAY TO SECOND", "CLOB", "BLOB", "OBJECT", "RECORD", "COLLECTION", "OPAQUE",
}

// String returns the name that Oracle's error messages use for the kind.
func (k Kind) String() string { return kindNames[k] }

// IsNumeric reports whether k is NUMBER or a binary float.
func (k Kind) IsNumeric() bool { return k == KindNumber || k == KindFloat }

// IsText reports whether k is a string or a CLOB.
func (k Kind) IsText() bool { return k == KindString || k == KindClob }

// IsDatetime reports whether k is DATE or one of the timestamps.
func (k Kind) IsDatetime() bool { return k >= KindDate && k <= KindTimestampLTZ }

// IsInterval reports whether k is one of the two intervals.
func (k Kind) IsInterval() bool { return k == KindIntervalYM || k == KindIntervalDS }

// IsLOB reports whether k is CLOB or BLOB.
func (k Kind) IsLOB() bool { return k == KindClob || k == KindBlob }

// IsComposite reports whether values of kind k hold other values.
func (k Kind) IsComposite() bool { return k >= KindObject && k <= KindCollection }

// Value is any Oracle value. The zero Value is NULL.
//
// An accessor called on a value of another kind, NULL included, returns its
// own zero value: Str gives "" and Object gives nil.
//
// Invariant: a Value is four words. With more, the compiler would pass it
// through memory in every expression.
type Value struct {
	_    [0]func() // == would compare the addresses of strings; use Compare or Same
	ref  any       // *byte of a string or RAW, *apd.Decimal, *time.Location, or a reference value
	n    int64     // integer, float bits, length, seconds or months
	meta uint64    // kind, flags, and nanoseconds in the upper half
}

const (
	flagPadded  = 1 << 8  // a CHAR or a literal, which compares blank-padded
	flagSingle  = 1 << 9  // a BINARY_FLOAT
	flagInstant = 1 << 10 // see [Instant]
)

// Null is NULL, of any type.
var Null Value

// True and False are the BOOLEAN values.
var (
	True  = Value{n: 1, meta: uint64(KindBoolean)}
	False = Value{meta: uint64(KindBoolean)}
)

// Kind returns the value's kind, which is KindNull for every NULL.
func (v Value) Kind() Kind { return Kind(v.meta) }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.meta == 0 }

// Bool returns TRUE or FALSE.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Bool reports whether v is TRUE. It is false for NULL, as a condition is.
func (v Value) Bool() bool { return v.Kind() == KindBoolean && v.n != 0 }

// String returns a VARCHAR2. The empty string is NULL.
func String(s string) Value { return bytesValue(uint64(KindString), s) }

// Char returns a CHAR, which is also what a string literal is: two of them
// compare as if the shorter were padded with blanks.
func Char(s string) Value { return bytesValue(uint64(KindString)|flagPadded, s) }

// Raw returns a RAW that shares b, which must not change afterwards. No bytes
// is NULL.
func Raw(b []byte) Value { return bytesValue(uint64(KindRaw), viewString(b)) }

func bytesValue(meta uint64, s string) Value {
	if s == "" {
		return Null
	}
	return Value{ref: unsafe.StringData(s), n: int64(len(s)), meta: meta}
}

// IsPadded reports whether v is a CHAR or a string literal.
func (v Value) IsPadded() bool { return v.meta&flagPadded != 0 }

// Str returns the contents of a string, RAW or LOB, without copying. It does
// not convert; [Text] does.
func (v Value) Str() string {
	switch ref := v.ref.(type) {
	case *byte:
		return unsafe.String(ref, v.n)
	case *LOB:
		return ref.String()
	}
	return ""
}

// Bytes is like Str. The caller must not change the result.
func (v Value) Bytes() []byte { return viewBytes(v.Str()) }

func viewString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func viewBytes(s string) []byte {
	if s == "" {
		return nil
	}
	return unsafe.Slice(unsafe.StringData(s), len(s))
}

// Double returns a BINARY_DOUBLE.
func Double(f float64) Value {
	return Value{n: int64(math.Float64bits(f)), meta: uint64(KindFloat)}
}

// Float returns a BINARY_FLOAT.
func Float(f float32) Value {
	v := Double(float64(f))
	v.meta |= flagSingle
	return v
}

// IsSingle reports whether v is a BINARY_FLOAT.
func (v Value) IsSingle() bool { return v.meta&flagSingle != 0 }

// Clone returns a copy that shares nothing mutable with v. It costs nothing
// for a scalar, and little for a LOB of any size.
func (v Value) Clone() Value {
	if v.Kind() < KindClob {
		return v
	}
	return v.cloneReference()
}

func (v Value) cloneReference() Value {
	switch ref := v.ref.(type) {
	case *LOB:
		v.ref = ref.clone()
	case *Object:
		v.ref = &Object{Type: ref.Type, Fields: cloneAll(ref.Fields)}
	case *Collection:
		v.ref = ref.clone()
	case Opaque:
		v.ref = ref.Clone()
	}
	return v
}

func cloneAll(values []Value) []Value {
	clones := make([]Value, len(values))
	for i, v := range values {
		clones[i] = v.Clone()
	}
	return clones
}

const valueSize = int(unsafe.Sizeof(Value{}))

// Size returns roughly how many bytes of memory v holds. It walks objects and
// collections, so it takes time in proportion to them.
func (v Value) Size() int {
	if v.ref == nil {
		return valueSize
	}
	return v.referenceSize()
}

func (v Value) referenceSize() int {
	size := valueSize
	switch ref := v.ref.(type) {
	case *byte:
		size += int(v.n)
	case *LOB:
		size += len(ref.data)
	case *Object:
		for _, f := range ref.Fields {
			size += f.Size()
		}
	case *Collection:
		for key, elem := range ref.All() {
			size += len(key.Str()) + elem.Size()
		}
	case Opaque:
		size += ref.Size()
	}
	return size
}

// Type returns the run-time type of v: the exact type of an object, record,
// collection or opaque value, and an unconstrained type for a scalar.
func (v Value) Type() *Type {
	switch ref := v.ref.(type) {
	case *Object:
		return ref.Type
	case *Collection:
		return ref.typ
	case Opaque:
		return ref.Type()
	}
	switch {
	case v.IsPadded():
		return CharType
	case v.IsSingle():
		return BinaryFloatType
	}
	return TypeOfKind(v.Kind())
}
