package reliability

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
)

// backlogSchema has a queue with two subscribers, and messages of 32,000 bytes.
const backlogSchema = `BEGIN
  dbms_aqadm.create_queue_table('qt', 'RAW', multiple_consumers => TRUE);
  dbms_aqadm.create_queue('q', 'qt');
  dbms_aqadm.start_queue('q');
  dbms_aqadm.add_subscriber('q', sys.aq$_agent('a', NULL, NULL));
  dbms_aqadm.add_subscriber('q', sys.aq$_agent('b', NULL, NULL));
END;
/
CREATE PROCEDURE fill(n NUMBER) IS
  body  RAW(32000) := utl_raw.copies('FF', 32000);
  msgid RAW(16);
BEGIN
  FOR i IN 1 .. n LOOP dbms_aq.enqueue('q', dbms_aq.enqueue_options_t(), dbms_aq.message_properties_t(), body, msgid); END LOOP;
  COMMIT;
END;
/
CREATE FUNCTION drain(consumer VARCHAR2) RETURN NUMBER IS
  properties dbms_aq.message_properties_t;
  body       RAW(32000);
  msgid      RAW(16);
  n          NUMBER := 0;
  nothing    EXCEPTION;
  PRAGMA EXCEPTION_INIT(nothing, -25228);
BEGIN
  LOOP
    dbms_aq.dequeue('q', dbms_aq.dequeue_options_t(consumer_name => consumer, wait => 0), properties, body, msgid);
    n := n + 1;
    IF n = 1 OR MOD(n, 100) = 0 THEN COMMIT; END IF;
  END LOOP;
EXCEPTION WHEN nothing THEN COMMIT; RETURN n;
END;`

func wantDrained(t *testing.T, db *database, messages int) {
	t.Helper()
	for _, consumer := range []string{"a", "b"} {
		if got, err := db.eval("drain(:consumer)", consumer); got != strconv.Itoa(messages) {
			t.Fatalf("%s drained %q of %d messages: %v", consumer, got, messages, err)
		}
	}
	must(t, db.verify())
}

// diskUse returns the bytes in a database's tables and manifest. Its logs are sparse,
// and two or three of 16 MiB at most.
func diskUse(dir string) (size int64) {
	tables, _ := filepath.Glob(filepath.Join(dir, "*.sst"))
	for _, path := range append(tables, filepath.Join(dir, "MANIFEST")) {
		if info, err := os.Stat(path); err == nil { // or it has been compacted away
			size += info.Size()
		}
	}
	return size
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestANearlyFullDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runIn(t, dir, backlogSchema+"\n/\nBEGIN fill(5); END;")
	var free atomic.Uint64
	free.Store(100 << 20)
	s, err := store.OpenDir(dir, store.Options{FreeSpace: func() (uint64, error) { return free.Load(), nil }})
	must(t, err)
	db := mustOpen(t, interp.Config{Store: s}, "")

	wantCode(t, "an enqueue", db.exec("BEGIN fill(1); END;"), 1653)
	wantDrained(t, db, 5)
	free.Store(1 << 30)
	must(t, db.exec("BEGIN fill(2); END;"))
	wantDrained(t, db, 2)
}

func TestADrainedBacklogGivesItsSpaceBack(t *testing.T) {
	t.Parallel()
	dir, batches := t.TempDir(), sized(12, 600)
	db := mustOpen(t, interp.Config{Dir: dir}, backlogSchema)
	for range batches {
		must(t, db.exec("BEGIN fill(50); END;"))
	}
	eventually(t, "the backlog is in tables", func() bool { return diskUse(dir) > 8<<20 })
	full := diskUse(dir)
	wantDrained(t, db, batches*50)
	began := time.Now()
	eventually(t, "the space is back", func() bool { return diskUse(dir) < 1<<20 })
	t.Logf("%d MiB fell to %d KiB in %v", full>>20, diskUse(dir)>>10, time.Since(began).Round(time.Second))
	must(t, errors.Join(db.verify(), db.Close()))
}

// Reopening undoes Advance, which is a clock that steps back.
func TestAClockThatStepsBackReordersNothing(t *testing.T) {
	t.Parallel()
	for _, grouped := range []bool{false, true} {
		w, err := newWorld(history{settings: settings{grouped: grouped}})
		must(t, err)
		defer w.close()
		for n := 1; n <= 3; n++ {
			must(t, w.db.advance(time.Duration(3-n)*1000*time.Hour))
			_, err := w.db.eval(putCall, enqueue{n: n, immediate: true}.arguments()...)
			must(t, errors.Join(err, w.db.Close(), w.open()))
		}
		for n := 1; n <= 3; n++ {
			if got, err := w.db.eval(takeCall, dequeue{mode: remove, count: 1}.arguments(w.model)...); got != strconv.Itoa(n)+"/0 " {
				t.Errorf("message %d came as %q, %v", n, got, err)
			}
		}
	}
}
