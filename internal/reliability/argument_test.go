package reliability

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/builtin/supplied"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/interp"
)

// Values at the edges of their types, which a fuzzer of text is slow to find.
var (
	edgeNumbers = strings.Fields("NULL 0 1 -1 2 0.5 -0.5 3 32768 2147483647 -2147483648 9223372036854775807 -9223372036854775808 1e125 -1e125 1e-130 1d/0 0d/0")
	edgeTexts   = []string{"NULL", "'a'", "'é€'", "' '", "'FF'", `'\'`, "'('", "'%'", "'$['", "'DD'", "'9.9'", "CHR(0)", "RPAD('ab', 4000, 'ab')", "EMPTY_CLOB()"}
	edgeTimes   = []string{"DATE '9999-12-31'", "DATE '0001-01-01'", "SYSTIMESTAMP", "NUMTODSINTERVAL(999999999, 'DAY')", "NUMTOYMINTERVAL(-999999999, 'YEAR')"}
	edgeBytes   = []string{"NULL", "HEXTORAW('FF')", "HEXTORAW('00C3')", "HEXTORAW('0102030405060708')"}
	edges       = slices.Concat(edgeNumbers, edgeTexts, edgeTimes, edgeBytes)
)

func edgeArguments(r *rand.Rand, params []expr.Param) string {
	var args []string
	for _, p := range params {
		choices := edges
		switch {
		case p.Type.Kind.IsNumeric():
			choices = edgeNumbers
		case p.Type.Kind == value.KindString || p.Type.Kind == value.KindClob:
			choices = edgeTexts
		case p.Type.Kind == value.KindRaw || p.Type.Kind == value.KindBlob:
			choices = edgeBytes
		}
		args = append(args, oneOf(r, choices...))
	}
	if r.IntN(2) == 0 {
		args = args[:r.IntN(len(args))+1]
	}
	return "(" + strings.Join(args, ", ") + ")"
}

func suppliedFunctions() map[string][]*expr.Routine {
	all := maps.Clone(supplied.Index().Functions)
	for name, pkg := range supplied.Index().Packages {
		for _, r := range pkg.Routines {
			all[name+"."+r.Name] = append(all[name+"."+r.Name], r)
		}
	}
	return all
}

func TestFunctionsAtTheEdges(t *testing.T) {
	t.Parallel()
	db, r, calls := mustOpen(t, interp.Config{VirtualTime: true}, ""), newRand(*firstSeed), 0
	functions, broken := suppliedFunctions(), map[string]bool{}
	names := slices.Sorted(maps.Keys(functions))
	for range rounds(sized(4, 300)) {
		for _, name := range names {
			f := oneOf(r, functions[name]...)
			if f.Result == nil || len(f.Params) == 0 || f.Support != expr.Full || broken[name] {
				continue
			}
			call := name + edgeArguments(r, f.Params)
			ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
			_, err := db.rowsContext(ctx, "SELECT "+call+" FROM dual")
			if isBug(err) || ctx.Err() != nil {
				t.Errorf("%s: %v, %v", call, err, ctx.Err())
				broken[name] = true
			}
			cancel()
			calls++
		}
	}
	t.Logf("%d calls", calls)
}
