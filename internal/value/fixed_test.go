package value_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cockroachdb/apd/v3"

	"github.com/aqsh-db/aqsh/internal/value"
)

// nearLimits returns an integer that is small, round or close to overflowing.
func nearLimits(r *rand.Rand) int64 {
	n := []int64{0, int64(math.Pow10(r.IntN(19))), math.MaxInt64, 1 << r.IntN(63), r.Int64() >> r.IntN(63), r.Int64N(1000)}[r.IntN(6)]
	return []int64{n, -n}[r.IntN(2)] + r.Int64N(3) - 1
}

func TestShortNumbersComputeAsDecimalsDo(t *testing.T) {
	r, c := rand.New(rand.NewPCG(1, 2)), value.DecimalContext()
	draw := func() value.Value {
		return must(value.Decimal(apd.New(nearLimits(r), -r.Int32N([]int32{1, 4, 22}[r.IntN(3)]))))
	}
	check := func(a value.Value, op string, b, got value.Value, exact *apd.Decimal) {
		want := must(value.Decimal(exact))
		if !slices.Equal(must(value.AppendKey(nil, got)), must(value.AppendKey(nil, want))) || got.String() != want.String() {
			t.Fatalf("%s %s %s = %s, want %s", a, op, b, got, want)
		}
	}
	operators := []struct {
		name    string
		apply   func(a, b value.Value, nls *value.NLS) (value.Value, error)
		decimal func(result, a, b *apd.Decimal) (apd.Condition, error)
	}{{"+", value.Add, c.Add}, {"-", value.Sub, c.Sub}, {"*", value.Mul, c.Mul}, {"/", value.Div, c.Quo}}
	modes := []apd.Rounder{apd.RoundHalfUp, apd.RoundHalfEven, apd.RoundDown, apd.RoundCeiling, apd.RoundFloor}
	for range 20_000 {
		a, b, exact := draw(), draw(), new(apd.Decimal)
		for _, op := range operators {
			if _, err := op.decimal(exact, a.Decimal(), b.Decimal()); err == nil {
				check(a, op.name, b, must(op.apply(a, b, nil)), exact)
			}
		}
		if got, want := must(value.Compare(a, b, nil)), a.Decimal().Cmp(b.Decimal()); got != want {
			t.Fatalf("%s compared with %s is %d, want %d", a, b, got, want)
		}
		// Quantize mistakes a number that has no digit left for zero, so the
		// whole part is kept away from it.
		mode, places, offset := modes[r.IntN(len(modes))], r.IntN(6), apd.New(int64(2*a.Sign()), 0)
		rounding := *c
		rounding.Rounding = mode
		must(c.Add(exact, a.Decimal(), offset))
		must(rounding.Quantize(exact, exact, int32(-places)))
		must(c.Sub(exact, exact, offset))
		check(a, string(mode), value.Int(places), must(value.Round(a, places, mode)), exact)
	}
}

func TestIntsAreWhatConvertKeeps(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	types := []*value.Type{value.NumberType, value.IntegerType, value.PLSIntegerType, scalar("SIGNTYPE"), value.PLSIntegerType.WithRange(0, 1<<40)}
	for range 40 {
		types = append(types, scalar("NUMBER", 1+r.IntN(24), r.IntN(8)-2))
	}
	for _, typ := range types {
		for range 500 {
			n := nearLimits(r)
			v, err := typ.Convert(value.Int(n), nil)
			kept := err == nil && value.Same(v, value.Int(n))
			if promised := typ.Ints().Contains(n); promised != kept && (promised || typ.Scale >= 0) {
				t.Fatalf("%s makes %d into %s, but its range is %v", typ, n, outcome(v, err), typ.Ints())
			}
		}
	}
}
