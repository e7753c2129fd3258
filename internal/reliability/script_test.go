package reliability

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/interp"
	"github.com/aqsh-db/aqsh/parser"
)

// scriptRunner returns a function that runs statements, separated by lines of "/",
// in a new database and counts those that succeed. The database cannot dial, and has
// the package that the queuing tests use.
func scriptRunner(tb testing.TB) func(*testing.T, string) (succeeded int) {
	prelude := storeAfter(tb, statementsOf(readTestdata(tb, "../../../interp/testdata/aq/prelude.sql")))
	return func(t *testing.T, script string) (succeeded int) {
		defer watchForHang(script)()
		db, err := open(interp.Config{Store: prelude.copy(), VirtualTime: true, MaxSessionBytes: 8 << 20, MaxTransactionBytes: 8 << 20})
		must(t, err)
		defer db.Close()
		ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
		defer cancel()
		for statement := range strings.SplitSeq(script, "\n/\n") {
			if _, err := db.rowsContext(ctx, statement); isBug(err) {
				t.Errorf("%s\nin\n%s\nof\n%s", describeBug(err), statement, script)
				break
			} else if err == nil {
				succeeded++
			}
		}
		return succeeded
	}
}

func FuzzInterpreter(f *testing.F) {
	run, scripts := scriptRunner(f), soundScripts(f)
	for _, script := range scripts[:sized(20, len(scripts))] {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) { run(t, script) })
}

// Most of a fuzzer's edits end in the parser. These change whole tokens, so they
// reach the compiler and the run.
func TestEditedScripts(t *testing.T) {
	t.Parallel()
	run, scripts, r := scriptRunner(t), soundScripts(t), newRand(*firstSeed)
	edited, succeeded := 0, 0
	for range rounds(sized(100, 200_000)) {
		script := oneOf(r, scripts...)
		for range 1 + r.IntN(1+len(script)/200) {
			script = editToken(r, script, oneOf(r, script, script, oneOf(r, scripts...)))
		}
		edited, succeeded = edited+1, succeeded+run(t, script)
	}
	t.Logf("%d scripts, in which %d statements succeeded", edited, succeeded)
}

// editToken replaces one of a script's tokens with an extreme value, or with a token
// of the same kind from the donor.
func editToken(r *rand.Rand, script, donor string) string {
	old := randomToken(r, script, oneOf(r, parser.Word, parser.Word, parser.Number, parser.String, parser.Symbol))
	text := randomToken(r, donor, old.Kind).Text
	switch {
	case r.IntN(4) == 0 && old.Kind != parser.Symbol:
		text = oneOf(r, edges...)
	case r.IntN(2) == 0 && old.Kind == parser.Number:
		text = oneOf(r, edgeNumbers...)
	}
	return script[:old.Offset] + text + script[old.Offset+len(old.Text):]
}

// randomToken returns the zero Token if the text has none of that kind.
func randomToken(r *rand.Rand, text string, kind parser.TokenKind) (chosen parser.Token) {
	seen := 0
	for token := range parser.Tokens(text) {
		if token.Kind == kind && token.Text != "/" {
			if seen++; r.IntN(seen) == 0 {
				chosen = token
			}
		}
	}
	return chosen
}

// soundScripts returns the short cases of the interpreter's own tests, shuffled.
func soundScripts(t testing.TB) (scripts []string) {
	files, err := filepath.Glob("../../interp/testdata/*/*.sql")
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		for script := range strings.SplitSeq(string(text), "-- case:") {
			_, script, _ = strings.Cut(script, "\n")
			if script = statementsOf(script); script != "" && len(script) < 3000 {
				scripts = append(scripts, script)
			}
		}
	}
	newRand(*firstSeed).Shuffle(len(scripts), func(i, j int) { scripts[i], scripts[j] = scripts[j], scripts[i] })
	return scripts
}

// statementsOf returns the SQL and PL/SQL of a SQL*Plus script, separated by lines of "/".
func statementsOf(script string) string {
	var statements []string
	splitter := parser.NewSplitter(script)
	for piece, ok := splitter.Next(); ok; piece, ok = splitter.Next() {
		if piece.Command == "EXECUTE" {
			statements = append(statements, "BEGIN "+strings.TrimRight(piece.Args, "; ")+"\n; END;")
		} else if piece.Kind == parser.SQL || piece.Kind == parser.PLSQL {
			statements = append(statements, piece.Text)
		}
	}
	return strings.Join(statements, "\n/\n")
}
