package parser

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
)

const enqueueBlock = `DECLARE
  options    dbms_aq.enqueue_options_t;
  properties dbms_aq.message_properties_t;
BEGIN
  properties.priority := :priority;
  dbms_aq.enqueue(queue_name => 'orders', enqueue_options => options,
    message_properties => properties, payload => order_t(:id, 'tea'), msgid => :msgid);
  COMMIT;
END;`

func mustParse(t testing.TB, text string, opts Options) *ast.Statement {
	t.Helper()
	parsed, err := Parse(text, opts)
	if err != nil {
		t.Fatalf("%.60q: %v", text, err)
	}
	return parsed
}

func TestTerminators(t *testing.T) {
	for _, stmt := range []string{"SELECT 1 FROM t WHERE a = 1", "BEGIN NULL; END", "DROP TABLE t"} {
		want := mustParse(t, stmt, Options{}).Stmt
		for _, end := range []string{";", "\n/", ";\n/\n", "; /", " ; -- done"} {
			if got := mustParse(t, stmt+end, Options{}).Stmt; !ast.Equal(got, want) {
				t.Errorf("%q parsed as %s", stmt+end, show(got))
			}
		}
	}
}

func TestErrorCodes(t *testing.T) {
	tests := []struct {
		text string
		code int
		says string
	}{
		{"", 900, "expected a statement"},
		{"COMMIT; COMMIT", 933, `found "COMMIT"`},
		{"SELECT\u00a01 FROM t", 911, "non-breaking"},
		{"SELECT 'caf\xe9' FROM t", 911, "--encoding"},
		{"BEGIN caf\xe9; END;", 911, "--encoding"},
		{"SELECT 1 /* a", 1742, "comment"},
		{"SELECT \"a\nFROM t", 1740, "double quote"},
		{"SELECT q'[a' FROM t", 1756, "quoted string"},
		{"SELECT " + strings.Repeat("名", 43) + " FROM t", 972, "128 bytes"},
		{"BEGIN " + strings.Repeat("a", 129) + "; END;", 6550, "PLS-00114"},
		{"SELECT 1" + strings.Repeat(" ", maxStatement), 6550, "16 MiB"},
	}
	for _, tt := range tests {
		_, err := Parse(tt.text, Options{})
		if ora.Code(err) != tt.code || !strings.Contains(err.Error(), tt.says) || !ora.From(err).Pos().Known() {
			t.Errorf("%.40q: got %v, want ORA-%05d saying %q", tt.text, err, tt.code, tt.says)
		}
	}
	mustParse(t, "SELECT "+strings.Repeat("a", maxName)+" FROM t", Options{})
}

func TestShellCommandsNameTheirRoutines(t *testing.T) {
	_, err := Parse("redrive orders", Options{})
	if hint := ora.From(err).Hint(); !strings.Contains(hint, "AQSH.REDRIVE") {
		t.Errorf("got %v, with the hint %q", err, hint)
	}
}

func TestBinds(t *testing.T) {
	const text = `SELECT :b, ':no', JSON_OBJECT('k':v, 'l' : :2), :Comment, :"x" FROM t WHERE a = :b -- :no`
	want := []string{"B", "2", "COMMENT", "x", "B"}
	if got := Binds(text); !slices.Equal(got, want) {
		t.Errorf("Binds = %q, want %q", got, want)
	}
	binds := mustParse(t, text, Options{}).Binds
	if got := trees(binds, func(b *ast.Bind) string { return b.Name }); !slices.Equal(got, want) {
		t.Errorf("Statement.Binds = %q, want %q", got, want)
	}
	for i, b := range binds {
		if b.Index != i {
			t.Errorf("bind %d has index %d", i, b.Index)
		}
	}
	const trigger = "CREATE TRIGGER t AFTER INSERT ON u FOR EACH ROW BEGIN p(:new.a); END;"
	if Binds(trigger) != nil || mustParse(t, trigger, Options{}).Binds != nil {
		t.Error("a trigger has binds")
	}
}

func TestPlaces(t *testing.T) {
	var got []string
	ast.Inspect(mustParse(t, "BEGIN\r\n\t名 := 'é\n' || f(x);\nEND;", Options{}).Stmt, func(n ast.Node) bool {
		got = append(got, fmt.Sprintf("%T %d:%d", n, n.Pos().Line, n.Pos().Col)[len("*ast."):])
		return true
	})
	want := []string{"Block 1:1", "Assign 2:2", "Name 2:2", "Binary 2:7", "String 2:7", "Call 3:6", "Name 3:6", "Name 3:8"}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestUnitSourceParsesAgain(t *testing.T) {
	unit := mustParse(t, "CREATE OR REPLACE\n  FUNCTION f RETURN DATE IS -- now\nBEGIN RETURN SYSDATE; END;\n/\n", Options{}).Stmt.(*ast.CreateUnit)
	if want := ast.Source("FUNCTION f RETURN DATE IS -- now\nBEGIN RETURN SYSDATE; END;"); unit.Source != want {
		t.Errorf("Source = %q", unit.Source)
	}
	if want := (ast.At{Line: 2, Col: 3}); unit.SourceAt != want {
		t.Errorf("SourceAt = %v", unit.SourceAt)
	}
	again := mustParse(t, "CREATE "+string(unit.Source), Options{}).Stmt.(*ast.CreateUnit)
	if !ast.Equal(again.Unit, unit.Unit) {
		t.Errorf("parsed again as %s", show(again.Unit))
	}
}

func TestConditionalCompilation(t *testing.T) {
	opts := Options{
		Flags: map[string]string{"DEBUG": "true", "LEVEL": "-2"},
		Constant: func(path []string) (ast.Expr, error) {
			if !slices.Equal(path, []string{"CONFIG", "SIZE"}) {
				return nil, ora.PLSf(302, "no such constant")
			}
			return &ast.Number{Text: "3"}, nil
		},
	}
	for condition, want := range map[string]string{
		"$$debug":                             "YES",
		"NOT $$debug":                         "NO",
		"NOT $$unset":                         "NO",
		"$$unset OR $$level < 0":              "YES",
		"$$unset AND TRUE":                    "NO",
		"config.size * 2 + $$level - 1 = 3":   "YES",
		"config.size <> 3":                    "NO",
		"sys.dbms_db_version.ver_le_12_1":     "NO",
		"dbms_db_version.release IS NOT NULL": "YES",
	} {
		block := mustParse(t, "BEGIN $IF "+condition+" $THEN yes; $ELSE no; $END END;", opts).Stmt.(*ast.Block)
		if got := show(block.Body[0].(*ast.CallStmt).X); got != want {
			t.Errorf("$IF %s chose %s", condition, got)
		}
	}
	_, err := Parse("BEGIN\n$IF config.other $THEN a; $END END;", opts)
	if e := ora.From(err); e.PLS() != 302 || e.Pos() != (ora.Pos{Line: 2, Col: 5}) {
		t.Errorf("unknown constant: %v", err)
	}
}

func TestConcurrentParses(t *testing.T) {
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			text := fmt.Sprintf("BEGIN p(:b%d); END;", i)
			for range 50 {
				if parsed, err := Parse(text, Options{}); err != nil || parsed.Binds[0].Name != fmt.Sprint("B", i) {
					t.Errorf("%s: %v, %v", text, parsed, err)
				}
			}
		})
	}
	wg.Wait()
	active.Range(func(_, _ any) bool {
		t.Error("a finished parser is still registered")
		return false
	})
}

func TestTokens(t *testing.T) {
	got := slices.Collect(Tokens(`a.."b" 1..2 $IF --c` + "\n? 'd"))
	want := []Token{
		{Word, "a", 0}, {Symbol, "..", 1}, {QuotedName, `"b"`, 3}, {Number, "1", 7}, {Symbol, "..", 8}, {Number, "2", 10},
		{Directive, "$IF", 12}, {Comment, "--c", 16}, {Invalid, "?", 20}, {Unclosed, "'d", 22},
	}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{
		"enqueue": enqueueBlock,
		"insert":  "INSERT INTO orders (id, item, placed) VALUES (:1, :2, SYSDATE)",
		"query":   "SELECT o.id, COUNT(*) n FROM orders o JOIN items i ON i.id = o.id WHERE o.placed > SYSDATE - 1 GROUP BY o.id ORDER BY n DESC",
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, text, Options{})
			}
		})
	}
}

// BenchmarkFirstParse includes building the rules, as a new process must.
func BenchmarkFirstParse(b *testing.B) {
	for b.Loop() {
		rules.Clear()
		mustParse(b, enqueueBlock, Options{})
	}
}
