package reliability

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/backup"
	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
	"github.com/aqsh-db/aqsh/parser"
)

func FuzzLexer(f *testing.F) {
	f.Add("select q'[a]', n'b', \"c\", 1..2, 1e-3f, :1, $if /* d */ -- e\r\n'f")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for token := range parser.Tokens(text) {
			if token.Offset < end || token.Text == "" || !strings.HasPrefix(text[token.Offset:], token.Text) {
				t.Fatalf("%+v does not follow offset %d", token, end)
			}
			end = token.Offset + len(token.Text)
		}
	})
}

func FuzzDSN(f *testing.F) {
	for _, dsn := range []string{
		"./data", ":memory:?virtual_time=on", "file:///a%20b?user=u&max_index_bytes=1MiB&allow_outbound=localhost:1",
		"aq://u:p@localhost:1/d?tls=false", "u/p@localhost:1/d", "postgres://u:p@localhost/d",
	} {
		f.Add(dsn)
	}
	f.Fuzz(func(t *testing.T, dsn string) {
		target, err := connect.Parse(dsn) // which opens nothing
		if err == nil {
			err = target.Validate()
		}
		wantNoBug(t, err)
	})
}

// isBug is false for any error that is meant for a user.
func isBug(err error) bool {
	e, ok := errors.AsType[*ora.Error](err)
	return err != nil && (!ok || e.Code() == ora.CodeInternal)
}

func describeBug(err error) string { return err.Error() + "\n" + ora.From(err).Hint() }

func wantNoBug(t *testing.T, err error) {
	t.Helper()
	if isBug(err) {
		t.Fatal(describeBug(err))
	}
}

// watchForHang ends the process, with every goroutine's stack, unless stop is called
// within a minute.
func watchForHang(input string) (stop func() bool) {
	return time.AfterFunc(time.Minute, func() {
		stacks := make([]byte, 1<<20)
		panic("a hang, with " + input + "\n" + string(stacks[:runtime.Stack(stacks, true)]))
	}).Stop
}

// stockedSchema stores something in each keyspace, and values of many types.
const stockedSchema = bankSchema + `
/
CREATE TABLE kinds (d DATE, z TIMESTAMP WITH TIME ZONE, i INTERVAL DAY TO SECOND, f BINARY_DOUBLE, s VARCHAR2(9) UNIQUE,
  p payment, a sys.anydata, x XMLTYPE, j JSON)
/
BEGIN
  INSERT INTO kinds VALUES (SYSDATE, SYSTIMESTAMP, INTERVAL '1' DAY, 1.5d, 's', payment(1, 'p'),
    sys.anydata.ConvertNumber(1), XMLTYPE('<a b="c">d</a>'), JSON('{"a": [1, null]}'));
  dbms_scheduler.create_job('later', 'PLSQL_BLOCK', 'NULL;', repeat_interval => 'FREQ=DAILY', enabled => TRUE);
  transfer(1, 0);
  COMMIT;
  dbms_session.sleep(0.05);
  dbms_aqadm.stop_queue('inbox', dequeue => FALSE);
  transfer(2, 0);
  COMMIT;
END;`

// useDamaged opens a store whose checksums hold though its contents may not, and
// reads and writes all that stockedSchema has.
func useDamaged(t *testing.T, s store.Store) {
	defer watchForHang("a damaged store")()
	db, err := open(interp.Config{Store: s})
	if wantNoBug(t, err); err != nil {
		return
	}
	defer db.Close()
	_, err = db.s.Operate(context.Background(), session.Operation{Kind: session.Verify}, nil, io.Discard)
	wantNoBug(t, err)
	for _, statement := range []string{
		"SELECT * FROM aq$outbox_qt", "SELECT * FROM sent", "SELECT * FROM kinds WHERE s = 's'", "SELECT * FROM user_scheduler_jobs",
		"BEGIN transfer(3, 0); COMMIT; END;", "DECLARE id NUMBER := receive(0); BEGIN COMMIT; END;",
	} {
		wantNoBug(t, db.exec(statement))
	}
}

// FuzzBackup can give its input the right checksum, so that it is restored and used.
func FuzzBackup(f *testing.F) {
	for _, script := range []string{"CREATE TABLE sent AS SELECT 1 n FROM dual", stockedSchema} {
		var file bytes.Buffer
		must(f, mustOpen(f, interp.Config{Store: storeAfter(f, script)}, "").backup(&file))
		f.Add(file.Bytes(), false)
		f.Add(file.Bytes()[:file.Len()-sha256.Size], true)
	}
	f.Fuzz(func(t *testing.T, file []byte, seal bool) {
		if sum := sha256.Sum256(file); seal {
			file = append(bytes.Clone(file), sum[:]...)
		}
		_, err := backup.Check(context.Background(), bytes.NewReader(file))
		wantNoBug(t, err)
		s := newTreeStore()
		_, restoreErr := backup.Restore(context.Background(), s, bytes.NewReader(file))
		if (err == nil) != (restoreErr == nil) || err != nil && len(s.contents()) > 0 {
			t.Fatalf("Check says %v, and Restore says %v and leaves %d keys", err, restoreErr, len(s.contents()))
		}
		if err == nil {
			useDamaged(t, s)
		}
	})
}

// FuzzStoredValue alters one value in a database, behind the store's checksums.
func FuzzStoredValue(f *testing.F) {
	stocked := storeAfter(f, stockedSchema)
	all := stocked.contents()
	for key := range uint8(sized(8, len(all))) {
		f.Add(key, uint16(key), []byte{0xFF}, key%3 == 0)
	}
	f.Fuzz(func(t *testing.T, key uint8, at uint16, patch []byte, cut bool) {
		w := all[len(all)-1-int(key)%len(all)]
		value, i := bytes.Clone(w.Value), int(at)%(len(w.Value)+1)
		if n := copy(value[i:], patch); cut {
			value = append(value[:i+n], patch[n:]...)
		}
		var b store.Batch
		b.Put(w.Key, value)
		s := stocked.copy()
		must(t, s.Apply(&b))
		useDamaged(t, s)
	})
}
