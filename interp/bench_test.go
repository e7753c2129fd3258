package interp_test

import (
	"fmt"
	"testing"

	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/interp"
)

// connectInMemory returns a session on a new database.
func connectInMemory(tb testing.TB) session.Session {
	db, err := interp.Open(interp.Config{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { db.Close() })
	s, err := db.Connect(tb.Context(), session.Login{Owner: true})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// BenchmarkLoop measures one turn of a loop, for several kinds of body.
func BenchmarkLoop(b *testing.B) {
	const turns = 10_000
	for _, body := range []struct{ name, text string }{
		{"empty", `NULL;`},
		{"integers", `n := n + i * 2 - 1;`},
		{"decimals", `total := total + i * 0.25;`},
		{"conditions", `IF i > 10 AND MOD(i, 3) = 0 THEN n := n + 1; ELSIF label IS NULL THEN n := n - 1; END IF;`},
		{"strings", `label := 'a' || i || '-' || n || '.'; n := INSTR(label, '-') + LENGTH(LOWER(label));`},
		{"mixed", `label := 'order-' || i; total := MOD(total * 31 + i + LENGTH(UPPER(SUBSTR(label, 3))), 1000003);`},
		{"calls", `n := twice(i);`},
		{"collections", `list(MOD(i, 100)) := i; n := list(MOD(i, 100));`},
	} {
		b.Run(body.name, func(b *testing.B) {
			s := connectInMemory(b)
			block := session.Request{Text: fmt.Sprintf(`DECLARE
				  TYPE numbers IS TABLE OF NUMBER INDEX BY PLS_INTEGER;
				  n PLS_INTEGER := 0; total NUMBER := 0; label VARCHAR2(40); list numbers;
				  FUNCTION twice(x NUMBER) RETURN NUMBER IS BEGIN RETURN 2 * x; END;
				BEGIN
				  FOR i IN 1 .. %d LOOP %s END LOOP;
				END;`, turns, body.text)}
			for b.Loop() {
				if _, err := s.Exec(b.Context(), block); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*turns), "ns/turn")
		})
	}
}

// BenchmarkBlocks measures a message's way in and out through compiled blocks.
func BenchmarkBlocks(b *testing.B) {
	s := connectInMemory(b)
	exec := func(req session.Request) {
		req.AutoCommit = true
		if _, err := s.Exec(b.Context(), req); err != nil {
			b.Fatal(err)
		}
	}
	exec(session.Request{Text: `BEGIN
		DBMS_AQADM.CREATE_QUEUE_TABLE('qt', 'RAW'); DBMS_AQADM.CREATE_QUEUE('q', 'qt'); DBMS_AQADM.START_QUEUE('q'); END;`})
	const block = `DECLARE o DBMS_AQ.%s_OPTIONS_T; p DBMS_AQ.MESSAGE_PROPERTIES_T; id RAW(16); BEGIN DBMS_AQ.%[1]s('q', o, p, :1, id); END;`
	put := session.Request{Text: fmt.Sprintf(block, "ENQUEUE"), Binds: []session.Bind{{Value: value.Raw(make([]byte, 256))}}}
	take := session.Request{Text: fmt.Sprintf(block, "DEQUEUE"), Binds: []session.Bind{{Out: true, Type: value.RawType}}}
	for b.Loop() {
		exec(put)
		exec(take)
	}
}
