package interp_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/session"
)

// grammar gives the forms of a number (#N), a string (#S) and a condition (#B).
// The leaves are on both sides of every limit that a shortcut has.
var grammar = map[string]struct{ leaves, forms string }{
	"#N": {
		`0; 1; 2; 3; -1; -4; 99; 100; 2147483647; 0.5; i; i; j; j; pair.n; list(1); list(j); most; least; half; nothing`,
		`(#N + #N); (#N - #N); (#N * #N); (#N / #N); (- #N); MOD(#N, #N); ABS(#N); BITAND(#N, #N); (#N + #S);
		LENGTH(#S); LENGTH(#N); ASCII(#S); INSTR(#S, #S); INSTR(#S, #N); INSTR(#S, #S, #N); same(#N)`,
	},
	"#S": {
		`'a'; 'a '; 'Zz@[{'; '7'; 'é'; ''; word; word; pair.s; accented; padded; spaced; wide; blank`,
		`(#S || #S); (#S || #N); (#N || #S); UPPER(#S); LOWER(#S); SUBSTR(#S, #N); SUBSTR(#S, #N, #N); SUBSTR(#N, #N); TO_CHAR(#N)`,
	},
	"#B": {
		`TRUE; FALSE; yes; unknown`,
		`(#N = #N); (#N < #N); (#N >= #N); (#S = #S); (#S != #S); (#S > #S); (#S <= #S); (#N = #S); (#B AND #B); (#B OR #B); (NOT #B);
		(#N IS NULL); (#S IS NOT NULL); (#N BETWEEN #N AND #N); (#N IN (#N, #N)); (#S NOT IN (#S, #S))`,
	},
}

const declarations = `DECLARE
  TYPE pair_t IS RECORD (n NUMBER := 7, s VARCHAR2(9) := 'a');
  TYPE list_t IS TABLE OF NUMBER;
  i PLS_INTEGER := 5; j NUMBER(3) := 2; half NUMBER := 1.5; nothing NUMBER;
  most NUMBER := 9223372036854775807; least NUMBER := -9223372036854775808;
  word VARCHAR2(20) := 'Order-123 of az'; accented VARCHAR2(20) := 'abcdefghñandú'; spaced VARCHAR2(5) := 'a ';
  padded CHAR(3) := 'a'; wide VARCHAR2(600) := RPAD('w', 512, 'xY'); blank VARCHAR2(1);
  yes BOOLEAN := TRUE; unknown BOOLEAN; pair pair_t; list list_t := list_t(3, 2.5);
  n NUMBER; small NUMBER(2); hundreds NUMBER(5, -2); p POSITIVE; target pair_t;
  s VARCHAR2(4000); short VARCHAR2(3); chars VARCHAR2(2 CHAR); fixed CHAR(4); b BOOLEAN;
  FUNCTION same(x PLS_INTEGER) RETURN NUMBER IS BEGIN RETURN x; END;
BEGIN`

var (
	hole = regexp.MustCompile(`#[NSB]`)
	leaf = regexp.MustCompile(`«(.*?)»`)
)

// expand fills the holes in form at random, and marks the leaves.
func expand(r *rand.Rand, form string, depth int) string {
	pick := func(choices string) string {
		list := strings.Split(choices, ";")
		return strings.TrimSpace(list[r.IntN(len(list))])
	}
	return hole.ReplaceAllStringFunc(form, func(kind string) string {
		if depth == 0 || r.IntN(5) == 0 {
			return "«" + pick(grammar[kind].leaves) + "»"
		}
		return expand(r, pick(grammar[kind].forms), depth-1)
	})
}

// A CASE has no shortcut, so nothing has one whose leaves are all inside a CASE.
func TestShortcutsChangeNoResult(t *testing.T) {
	const show = `DBMS_OUTPUT.PUT_LINE('[' || %s || ']');`
	var statements []string
	for kind, targets := range map[string]string{"#N": "n small hundreds p target.n short", "#S": "s s short chars fixed target.s n"} {
		for target := range strings.FieldsSeq(targets) {
			statements = append(statements, fmt.Sprintf("%s := %s; "+show, target, kind, target))
		}
	}
	slices.Sort(statements)
	decide := fmt.Sprintf("IF %%s THEN %s ELSE %s END IF;", fmt.Sprintf(show, "1"), fmt.Sprintf(show, "0"))
	statements = append(statements, fmt.Sprintf(decide, "#B"), fmt.Sprintf(decide, "#B"), "b := #B; "+fmt.Sprintf(show, "TO_CHAR(b)"))

	r, s := rand.New(rand.NewPCG(5, 6)), connectInMemory(t)
	run := func(cases []string, around string) []string {
		block := declarations + " DBMS_OUTPUT.ENABLE(NULL);"
		for _, c := range cases {
			block += "\nBEGIN " + leaf.ReplaceAllString(c, around) + " EXCEPTION WHEN OTHERS THEN DBMS_OUTPUT.PUT_LINE(SQLERRM); END;"
		}
		if _, err := s.Exec(t.Context(), session.Request{Text: block + " END;"}); err != nil {
			t.Fatal(err)
		}
		lines, err := s.Output(t.Context())
		if err != nil || len(lines) != len(cases) {
			t.Fatalf("%d cases gave %d lines: %v", len(cases), len(lines), err)
		}
		return lines
	}
	cases := make([]string, 4000)
	for i := range cases {
		cases[i] = expand(r, statements[r.IntN(len(statements))], 1+r.IntN(3))
	}
	got, want := run(cases, "($1)"), run(cases, "CASE WHEN yes THEN $1 END")
	for i, c := range cases {
		if got[i] != want[i] {
			t.Errorf("%s\ngave %s, want %s", c, got[i], want[i])
		}
	}
}
