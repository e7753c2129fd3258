package value

import (
	"cmp"

	"github.com/cockroachdb/apd/v3"
)

// fixed is a NUMBER short enough for the machine's arithmetic, as prices and
// rates are: units divided by ten to the power of places.
//
// Each operation is exact or reports that it has no result, and then the caller
// computes in decimal. So the two can never round differently.
type fixed struct {
	units  int64
	places int
}

// fixed returns v if it is such a NUMBER.
func (v Value) fixed() (f fixed, ok bool) {
	if n, ok := v.Int64(); ok {
		return fixed{units: n}, true
	}
	d, ok := v.ref.(*apd.Decimal)
	if !ok || d.Exponent >= 0 || d.Exponent < -intDigits || !d.Coeff.IsInt64() {
		return fixed{}, false
	}
	if f = (fixed{d.Coeff.Int64(), int(-d.Exponent)}); d.Negative {
		f.units = -f.units
	}
	return f, true
}

func bothFixed(a, b Value) (x, y fixed, ok bool) {
	if x, ok = a.fixed(); ok {
		y, ok = b.fixed()
	}
	return x, y, ok
}

// value returns f in the one form that [Decimal] gives a number.
func (f fixed) value() Value {
	for f.places > 0 && f.units%10 == 0 {
		f.units, f.places = f.units/10, f.places-1
	}
	if f.places == 0 {
		return Int(f.units)
	}
	return Value{ref: apd.New(f.units, int32(-f.places)), meta: uint64(KindNumber)}
}

// aligned returns the units of a and b at the places of the finer.
func aligned(a, b fixed) (x, y int64, places int, ok bool) {
	places = max(a.places, b.places)
	x, xFits := MulInts(a.units, pow10(places-a.places))
	y, yFits := MulInts(b.units, pow10(places-b.places))
	return x, y, places, xFits && yFits
}

func addFixed(a, b fixed) (fixed, bool) {
	x, y, places, ok := aligned(a, b)
	sum, fits := AddInts(x, y)
	return fixed{sum, places}, ok && fits
}

func subFixed(a, b fixed) (fixed, bool) {
	x, y, places, ok := aligned(a, b)
	difference, fits := SubInts(x, y)
	return fixed{difference, places}, ok && fits
}

func mulFixed(a, b fixed) (fixed, bool) {
	product, fits := MulInts(a.units, b.units)
	return fixed{product, a.places + b.places}, fits
}

// divFixed adds places until the division comes out even.
func divFixed(a, b fixed) (fixed, bool) {
	x, y, _, ok := aligned(a, b)
	for places := 0; ok && y != 0; places++ {
		if quotient, even := DivInts(x, y); even {
			return fixed{quotient, places}, true
		}
		x, ok = MulInts(x, 10)
	}
	return fixed{}, false
}

// round drops some of f's places, leaving none or more.
func (f fixed) round(places int, mode apd.Rounder) fixed {
	unit := pow10(f.places - places)
	kept, rest := f.units/unit, int64(abs(f.units%unit))
	var size apd.BigInt
	if rest != 0 && mode.ShouldAddOne(size.SetUint64(abs(kept)), f.units < 0, cmp.Compare(2*rest, unit)) {
		kept += int64(cmp.Compare(f.units, 0))
	}
	return fixed{kept, places}
}
