package reliability

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aqsh-db/aqsh/driver"
)

// memoryCap is what a process may have in the long form.
const memoryCap = 2 << 30

// cost is what running a script took.
type cost struct {
	code      int
	allocated uint64
	cpu       time.Duration
	resident  int64 // KiB
}

// runScript runs a script, called self.sql, in a new database in memory. The
// database must still work afterwards.
func runScript(options, script string) (c cost, failure string) {
	db, err := sql.Open("aq", ":memory:?"+options)
	if err != nil {
		return c, err.Error()
	}
	defer db.Close()
	if err := db.Ping(); err != nil {
		return c, err.Error()
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err = driver.RunScriptFile(context.Background(), db, fstest.MapFS{"self.sql": {Data: []byte(script)}}, "self.sql", driver.ScriptOptions{})
	runtime.ReadMemStats(&after)
	c.allocated = after.TotalAlloc - before.TotalAlloc
	if _, err := db.Exec("CREATE TABLE afterwards (n NUMBER)"); err != nil {
		return cost{code: -1}, err.Error()
	}
	if err != nil {
		c.code, failure = -1, fmt.Sprintf("%.300v", err)
	}
	if e, ok := errors.AsType[*driver.Error](err); ok {
		c.code = e.Code()
	}
	return c, failure
}

func init() {
	roles["capped"] = func(args []string) error {
		if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}); err != nil {
			return err
		}
		script, err := io.ReadAll(os.Stdin)
		c, failure := runScript(args[0], string(script))
		fmt.Println(c.code, c.allocated, failure)
		return err
	}
}

// measure is runScript, which the long form runs in a process under the cap.
func measure(t *testing.T, options, script string) (c cost, failure string) {
	t.Helper()
	if !*long {
		return runScript(options, script)
	}
	cmd := play(nil, "capped", options)
	cmd.Stdin = strings.NewReader(script)
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	must(t, cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %.1500s", err, out.String())
	}
	_, err := fmt.Sscan(out.String(), &c.code, &c.allocated)
	must(t, err)
	c.cpu, c.resident = cmd.ProcessState.UserTime(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	return c, out.String()
}

func nested(before, middle, after string, depth int) string {
	return strings.Repeat(before, depth) + middle + strings.Repeat(after, depth)
}

// numbered repeats a format with the numbers from 1 to n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

const (
	rawQueue = `EXEC dbms_aqadm.create_queue_table('qt', 'RAW', multiple_consumers => TRUE)
EXEC dbms_aqadm.create_queue('q', 'qt'); dbms_aqadm.start_queue('q'); dbms_aqadm.add_subscriber('q', sys.aq$_agent('a', NULL, NULL))
`
	withQueue = rawQueue + "DECLARE o dbms_aq.enqueue_options_t; p dbms_aq.message_properties_t; id RAW(16); body RAW(32767) := 'FF';\n" +
		"d dbms_aq.dequeue_options_t := dbms_aq.dequeue_options_t(consumer_name => 'a', wait => 0); BEGIN "
	withLOB = "DECLARE c CLOB := 'x'; n NUMBER; BEGIN "
)

// A limit's script never ends, or is far too large, so only a check that comes
// early can refuse it.
type limit struct {
	name, options, script string
	code                  int
}

func lightLimits() []limit {
	deep := sized(1000, 1_000_000)
	return []limit{
		{"parentheses", "", "SELECT " + nested("(", "1", ")", deep) + " FROM dual;", 6550},
		{"signs", "", "SELECT " + nested("- ", "1", "", deep) + " FROM dual;", 6550},
		{"NOT", "", "SELECT 1 FROM dual WHERE " + nested("NOT ", "1 = 1", "", deep) + ";", 6550},
		{"CASE", "", "SELECT " + nested("CASE WHEN 1=1 THEN ", "1", " END", deep/2) + " FROM dual;", 6550},
		{"subqueries", "", nested("SELECT * FROM (", "dual", ")", deep/2) + ";", 6550},
		{"blocks", "", nested("BEGIN ", "NULL;", " END;", deep), 6550},
		{"JSON", "", withLOB + "c := '['; FOR i IN 1 .. 20 LOOP c := c || c; END LOOP; n := JSON_ARRAY_T(c).get_size; END;", 22813},
		{"XML", "", withLOB + "c := '<a>'; FOR i IN 1 .. 18 LOOP c := c || c; END LOOP; c := XMLTYPE(c).getClobVal(); END;", 22813},
		{"calls", "", "DECLARE PROCEDURE p IS BEGIN p; END; BEGIN p; END;", 36},
		{"calls through SQL", "", "CREATE FUNCTION f RETURN NUMBER IS n NUMBER; BEGIN EXECUTE IMMEDIATE 'SELECT f FROM dual' INTO n; RETURN n; END;\n/\nSELECT f FROM dual;", 36},
		{"triggers", "", "CREATE TABLE t (n NUMBER);\nCREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT INTO t VALUES (1); END;\n/\nINSERT INTO t VALUES (1);", 36},
		{"scripts", "", "@self.sql", 36},
		{"a name", "", "CREATE TABLE " + strings.Repeat("x", 129) + " (n NUMBER);", 972},
		{"a RAW", "", "DECLARE r RAW(32767) := 'FF'; BEGIN LOOP r := utl_raw.concat(r, r); END LOOP; END;", 6502},
		{"attributes", "", "CREATE TYPE wide AS OBJECT (" + numbered("a%d NUMBER, ", 900) + "z NUMBER);\n/\nEXEC dbms_aqadm.create_queue_table('qt', 'wide')", 6550},
		{"a small transaction", "max_transaction_bytes=1MiB", withQueue + "LOOP dbms_aq.enqueue('q', o, p, body, id); END LOOP; END;", 30036},
		{"a small session", "max_session_bytes=1MiB", "DECLARE TYPE l IS TABLE OF NUMBER; v l := l(); BEGIN LOOP v.EXTEND; END LOOP; END;", 4030},
		{"the index", "max_index_bytes=64KiB", withQueue + "LOOP dbms_aq.enqueue('q', o, p, body, id); COMMIT; END LOOP; END;", 4031},
	}
}

func heavyLimits() []limit {
	const texts = "DECLARE TYPE l IS TABLE OF VARCHAR2(32767) INDEX BY PLS_INTEGER; v l; n NUMBER; c CLOB := 'x'; "
	const endless = " FROM dual CONNECT BY LEVEL > 0"
	return []limit{
		{"a statement", "", "SELECT 1" + strings.Repeat(" + 1", 5<<20) + " FROM dual;", 6550},
		{"a list", "", "SELECT 1 FROM dual WHERE 0 IN (1" + strings.Repeat(",1", 8_000_000) + ");", 6550},
		{"a list just within the limit", "", "SELECT 1 FROM dual WHERE 0 IN (1" + strings.Repeat(",1", 1_000_000) + ");", 0},
		{"a chain of operators", "", "SELECT 1" + strings.Repeat("+1", 8_000_000) + " FROM dual;", 6550},
		{"calls with deep expressions", "", "DECLARE n NUMBER; FUNCTION f RETURN NUMBER IS BEGIN RETURN " + nested("ABS(1 + ", "f", ")", 60) + "; END; BEGIN n := f; END;", 36},
		{"calls with long chains", "", "DECLARE n NUMBER; FUNCTION f RETURN NUMBER IS BEGIN RETURN f" + strings.Repeat("+1", 100_000) + "; END; BEGIN n := f; END;", 36},
		{"calls in deep statements", "", "CREATE PROCEDURE p IS BEGIN " + nested("FOR i IN 1 .. 1 LOOP ", "EXECUTE IMMEDIATE 'CALL p()';", " END LOOP;", 190) + " END;\n/\nEXEC p", 36},
		{"calls in deep queries", "", "CREATE FUNCTION f RETURN NUMBER IS n NUMBER; BEGIN SELECT x INTO n FROM " +
			nested("(SELECT DISTINCT x FROM ", "(SELECT f x FROM dual)", ")", 90) + "; RETURN n; END;\n/\nSELECT f FROM dual;", 36},
		{"subscribers", "", withQueue + "FOR i IN 1 .. 9999 LOOP dbms_aqadm.add_subscriber('q', sys.aq$_agent('s' || i, NULL, NULL)); END LOOP; END;", 24067},
		{"a LOB", "", withLOB + "LOOP c := c || c; END LOOP; END;", 22813},
		{"a LOB by REPLACE", "", withLOB + "LOOP c := REPLACE(c, 'x', RPAD('x', 30000, 'x')); END LOOP; END;", 22813},
		{"a LOB by REGEXP_REPLACE", "", withLOB + "LOOP c := REGEXP_REPLACE(c, 'x', RPAD('x', 8000, 'x')); END LOOP; END;", 22813},
		{"a LOB by its offset", "", withLOB + "dbms_lob.write(c, 1, 2000000000, 'x'); END;", 22813},
		{"a payload", "", "CREATE TYPE pair AS OBJECT (a CLOB, b CLOB);\n/\n" + strings.Replace(withQueue, "'RAW'", "'pair'", 1) + withLOB +
			"FOR i IN 1 .. 25 LOOP c := c || c; END LOOP; dbms_aq.enqueue('q', o, p, pair(c, c), id); END; END;", 25236},
		{"a transaction of messages", "", withQueue + "LOOP dbms_aq.enqueue('q', o, p, body, id); END LOOP; END;", 30036},
		{"a transaction of rows", "", "CREATE TABLE t (n NUMBER PRIMARY KEY);\nBEGIN FOR i IN 1 .. 2e9 LOOP INSERT INTO t VALUES (i); END LOOP; END;", 30036},
		{"one INSERT", "", "CREATE TABLE t (n NUMBER);\nINSERT INTO t SELECT a.n FROM (SELECT LEVEL n FROM dual CONNECT BY LEVEL < 1e5) a, (SELECT 1 FROM dual CONNECT BY LEVEL < 1e5);", 30036},
		{"a table of texts", "", texts + "BEGIN FOR i IN 1 .. 2e9 LOOP v(i) := RPAD(i, 32767); END LOOP; END;", 4030},
		{"a table of numbers", "", texts + "BEGIN FOR i IN 1 .. 2e9 LOOP v(i) := i; END LOOP; END;", 4030},
		{"one EXTEND", "", "DECLARE TYPE l IS TABLE OF NUMBER; v l := l(); BEGIN v.EXTEND(2e9); END;", 4030},
		{"copies of a table", "", texts + "TYPE ll IS TABLE OF l INDEX BY PLS_INTEGER; w ll; BEGIN FOR i IN 1 .. 1000 LOOP v(i) := i; END LOOP; FOR i IN 1 .. 2e9 LOOP w(i) := v; END LOOP; END;", 4030},
		{"variables in recursion", "", texts + "PROCEDURE p(x CLOB) IS y CLOB := x || 'y'; BEGIN p(y); END; BEGIN FOR i IN 1 .. 24 LOOP c := c || c; END LOOP; p(c); END;", 4030},
		{"BULK COLLECT", "", texts + "BEGIN SELECT RPAD(LEVEL, 4000) BULK COLLECT INTO v" + endless + "; END;", 4030},
		{"a sort", "", "SELECT RPAD(LEVEL, 4000)" + endless + " ORDER BY 1;", 4030},
		{"DISTINCT", "", "SELECT COUNT(DISTINCT RPAD(LEVEL, 4000))" + endless + ";", 4030},
		{"a recursive query", "", "WITH r (n) AS (SELECT 1 FROM dual UNION ALL SELECT n + 1 FROM r) SELECT COUNT(*) FROM r;", 4030},
		{"DBMS_OUTPUT", "", "BEGIN dbms_output.enable(NULL); LOOP dbms_output.put_line(RPAD('x', 32767)); END LOOP; END;", 4030},
	}
}

// TestLimits is not parallel, since it is short of memory on purpose.
func TestLimits(t *testing.T) {
	limits := lightLimits()
	if *long {
		limits = append(limits, heavyLimits()...)
	}
	for _, l := range limits {
		t.Run(l.name, func(t *testing.T) {
			c, failure := measure(t, l.options, l.script)
			if c.code != l.code {
				t.Errorf("got %d %s, want ORA-%05d", c.code, failure, l.code)
			}
			if *long {
				t.Logf("%v, %d MiB resident", c.cpu, c.resident>>10)
			}
		})
	}
}

// A boundary's script is of size n, which may be most and no more.
type boundary struct {
	name       string
	most, code int
	heavy      bool
	script     func(n int) string
}

func formatting(format string) func(int) string {
	return func(n int) string { return fmt.Sprintf(format, n) }
}

var boundaries = []boundary{
	{"a name", 128, 972, false, func(n int) string { return "CREATE TABLE " + strings.Repeat("x", n) + " (n NUMBER);" }},
	{"nesting", 200, 6550, false, func(n int) string { return nested("BEGIN ", "NULL;", " END;", n) }},
	{"calls", 10_000, 36, false, formatting("DECLARE PROCEDURE p(n NUMBER) IS BEGIN IF n > 1 THEN p(n - 1); END IF; END; BEGIN p(%d); END;")},
	{"a RAW", 32767, 6502, false, formatting("DECLARE r RAW(32767) := utl_raw.copies('FF', %d); BEGIN NULL; END;")},
	{"attributes", 900, 6550, false, func(n int) string {
		return "CREATE TYPE wide AS OBJECT (" + numbered("a%d NUMBER, ", n-1) + "z NUMBER);\n/\nEXEC dbms_aqadm.create_queue_table('qt', 'wide')"
	}},
	{"subscribers", 1024, 24067, true, formatting(withQueue + "FOR i IN 2 .. %d LOOP dbms_aqadm.add_subscriber('q', sys.aq$_agent('s' || i, NULL, NULL)); END LOOP; END;")},
	{"a LOB", 64 << 20, 22813, true, formatting(withLOB + "dbms_lob.write(c, 1, %d, 'x'); END;")},
	{"a statement", 16 << 20, 6550, true, func(n int) string { return "BEGIN" + strings.Repeat(" ", n-15) + "NULL; END;" }},
}

func TestLimitsAreExact(t *testing.T) {
	for _, b := range boundaries {
		t.Run(b.name, func(t *testing.T) {
			if b.heavy {
				onlyLong(t)
			}
			for n, code := range map[int]int{b.most: 0, b.most + 1: b.code} {
				if c, failure := measure(t, "", b.script(n)); c.code != code {
					t.Errorf("at %d: got %d %s, want ORA-%05d", n, c.code, failure, code)
				}
			}
		})
	}
}

// growths are scripts whose size is n.
var growths = map[string]func(n int) string{
	"statements in a script": func(n int) string { return numbered("SELECT %d FROM dual;\n", n/4) },
	"statements in a block":  func(n int) string { return "DECLARE n NUMBER; BEGIN " + numbered("n := %d;\n", n) + "END;" },
	"variables":              func(n int) string { return "DECLARE " + numbered("v%[1]d NUMBER := %[1]d;\n", n) + "BEGIN NULL; END;" },
	"an IN list":             func(n int) string { return "SELECT 1 FROM dual WHERE 0 IN (" + numbered("%d, ", n) + "0);" },
	"appends to a LOB": func(n int) string {
		return fmt.Sprintf(withLOB+"FOR i IN 1 .. %d LOOP c := c || 'abcdefghij'; dbms_lob.append(c, 'k'); END LOOP; END;", n*10)
	},
	"a table by text": func(n int) string {
		return fmt.Sprintf("DECLARE TYPE l IS TABLE OF NUMBER INDEX BY VARCHAR2(9); v l; BEGIN FOR i IN REVERSE 1 .. %d LOOP v(i) := i; END LOOP; END;", n*5)
	},
	"rows in a transaction": func(n int) string {
		return fmt.Sprintf("CREATE TABLE t (k NUMBER PRIMARY KEY, v NUMBER);\nBEGIN FOR i IN 1 .. %d LOOP "+
			"INSERT INTO t VALUES (i, 0); UPDATE t SET v = 1 WHERE k = i; END LOOP; END;\n/\nSELECT COUNT(*) FROM t a JOIN t b USING (k);", n)
	},
	"messages in a transaction": func(n int) string {
		return fmt.Sprintf(withQueue+"FOR i IN 1 .. %d LOOP dbms_aq.enqueue('q', o, p, body, id); END LOOP; COMMIT; "+
			"FOR i IN 1 .. %[1]d LOOP dbms_aq.dequeue('q', d, p, body, id); END LOOP; END;", n)
	},
	"a backlog by correlation": func(n int) string {
		return fmt.Sprintf(withQueue+"d.navigation := dbms_aq.first_message; FOR i IN 1 .. %d LOOP p.correlation := i; dbms_aq.enqueue('q', o, p, body, id); END LOOP; "+
			"FOR i IN REVERSE 1 .. %[1]d LOOP d.correlation := i; dbms_aq.dequeue('q', d, p, body, id); COMMIT; END LOOP; END;", n)
	},
	"tables": func(n int) string { return numbered("CREATE TABLE t%d (n NUMBER);\n", n/20) },
}

// Ten times the work may cost twenty times as much, which leaves room for a
// logarithm and for noise. A square would cost a hundred. This is not parallel,
// since the quick form counts what the whole process allocates.
func TestGrowth(t *testing.T) {
	n := sized(60, 10_000)
	for name, script := range growths {
		t.Run(name, func(t *testing.T) {
			small, _ := measure(t, "", script(n))
			large, failure := measure(t, "", script(10*n))
			if large.code != 0 {
				t.Fatal(failure)
			}
			t.Logf("%.1f times the memory; %v and %v", float64(large.allocated)/float64(small.allocated), small.cpu, large.cpu)
			if large.allocated > 20*small.allocated || large.cpu > 20*small.cpu+time.Second {
				t.Error("the cost is out of proportion")
			}
		})
	}
}
