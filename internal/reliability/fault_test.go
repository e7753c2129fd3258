package reliability

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
)

// story has a step for each kind of write. Each step commits once, and some then
// make work for the background.
var story = []string{
	"CREATE SEQUENCE serial",
	"BEGIN send(3); COMMIT; END;",
	"BEGIN credit; COMMIT; END;",
	"BEGIN credit; ROLLBACK; END;",
	"CREATE TABLE bulky (n NUMBER PRIMARY KEY, body CLOB)",
	`DECLARE body CLOB := RPAD('x', 32000, 'x');
	 BEGIN
	   FOR i IN 1 .. 4 LOOP body := body || body; END LOOP;
	   FOR i IN 1 .. 6 LOOP INSERT INTO bulky VALUES (i, body); END LOOP;
	   send(4); credit; COMMIT;
	 END;`,
	"CREATE INDEX sent_amount ON sent (amount)",
	"GRANT SELECT ON sent TO PUBLIC",
	"TRUNCATE TABLE bulky",
	"BEGIN dbms_aqadm.stop_queue('inbox', dequeue => FALSE); END;",
	"BEGIN dbms_aqadm.purge_queue_table('inbox_qt', NULL, dbms_aqadm.aq$_purge_options_t()); END;",
	"DROP TABLE bulky",
}

const storySetup = `CREATE PROCEDURE send(n NUMBER) IS
BEGIN
  FOR i IN 1 .. n LOOP transfer(n * 10 + i, 0); END LOOP;
END;
/
CREATE PROCEDURE credit IS
  id NUMBER := receive(0);
BEGIN NULL; END;`

// picture waits for background work, and returns all that the story changes.
func picture(db *database) (string, error) {
	if err := db.advance(0); err != nil {
		return "", err
	}
	queries := []string{
		"SELECT object_name FROM user_objects ORDER BY 1",
		"SELECT table_name FROM user_tab_privs_made",
		"SELECT name, enqueue_enabled FROM user_queues ORDER BY 1",
		"SELECT * FROM accounts ORDER BY 1",
		"SELECT id, amount FROM sent ORDER BY 1",
		"SELECT * FROM received ORDER BY 1",
		"SELECT * FROM audited ORDER BY 1",
		"SELECT COUNT(*) FROM outbox_qt",
		"SELECT t.user_data.id, retry_count FROM aq$inbox_qt t ORDER BY 1",
	}
	text, err := db.show(queries...)
	if err != nil || !strings.Contains(text, "BULKY") {
		return text, err
	}
	bulky, err := db.show("SELECT n, LENGTH(body) FROM bulky ORDER BY 1")
	return text + bulky, err
}

var errDisk = errors.New("input/output error")

// fault fails the nth I/O step after it is armed. The steps come in pairs: one
// before a write, and one after it is on disk.
type fault struct{ left atomic.Int64 }

func (f *fault) arm(n int)    { f.left.Store(int64(n) + 1) }
func (f *fault) struck() bool { return f.left.Load() <= 0 }

func (f *fault) step() error {
	if f.left.Add(-1) == 0 {
		return errDisk
	}
	return nil
}

func openWithFault(dir string, n int) (*database, *fault, error) {
	f := new(fault)
	f.arm(n)
	s, err := store.OpenDir(dir, store.Options{Fault: f.step})
	if err != nil {
		return nil, f, err
	}
	db, err := open(interp.Config{Store: s})
	return db, f, err
}

func copyOf(t *testing.T, dir string) string {
	image := t.TempDir()
	must(t, os.CopyFS(image, os.DirFS(dir)))
	return image
}

// inspect opens a database, verifies it and returns its picture.
func inspect(t *testing.T, dir string) string {
	t.Helper()
	db, err := open(interp.Config{Dir: dir})
	must(t, err)
	text, err := picture(db)
	must(t, errors.Join(err, db.verify(), db.Close()))
	return text
}

// runIn runs a script in a database that is closed before and after.
func runIn(t *testing.T, dir, script string) {
	t.Helper()
	db, err := open(interp.Config{Dir: dir})
	must(t, err)
	must(t, errors.Join(db.script(script), db.Close()))
}

func TestEachIOStepFails(t *testing.T) {
	t.Parallel()
	dir, r := t.TempDir(), newRand(*firstSeed)
	runIn(t, dir, bankSchema+"\n/\n"+storySetup)
	before, faults, recoveries := inspect(t, dir), 0, 0
	for _, statement := range story {
		start := copyOf(t, dir)
		runIn(t, dir, statement)
		after := inspect(t, dir)
		if after == before {
			t.Fatalf("%s changes nothing in the picture", statement)
		}
		stride := sized(9, 1)
		for n := r.IntN(stride); ; n += stride {
			image := copyOf(t, start)
			struck, acknowledged := failStep(t, image, statement, n)
			if !struck {
				break
			}
			faults++
			for _, image := range failRecovery(t, image, &recoveries) {
				if got := inspect(t, image); got != after && (acknowledged || got != before) {
					t.Fatalf("%s, acknowledged %t, with a fault at step %d, left\n%s\nbetween\n%s\nand\n%s", statement, acknowledged, n, got, before, after)
				}
				must(t, os.RemoveAll(image))
			}
		}
		before = after
	}
	t.Logf("%d faults in %d statements, and %d more during recovery", faults, len(story), recoveries)
}

// failStep opens a database, runs a statement and closes it, with a fault at the
// nth step of all that. It reports whether there were so many steps.
func failStep(t *testing.T, dir, statement string, n int) (struck, acknowledged bool) {
	db, f, err := openWithFault(dir, n)
	if err == nil {
		err = db.exec(statement)
		must(t, db.advance(0))
		if f.struck() && db.script("INSERT INTO received VALUES (0)\n/\nCOMMIT") == nil {
			t.Fatalf("%s: a commit was accepted after a fault at step %d", statement, n)
		}
		_ = db.Close() // the fault may strike here
	}
	if err != nil && !f.struck() {
		t.Fatal(err)
	}
	return f.struck(), err == nil
}

// failRecovery returns dir, and copies of it in which a step of recovery failed:
// one for each step, or in the quick form for one of them.
func failRecovery(t *testing.T, dir string, count *int) []string {
	images := []string{dir}
	for n := sized(*count%4, 0); len(images) < sized(2, 1000); n++ {
		image := copyOf(t, dir)
		db, f, err := openWithFault(image, n)
		if err == nil {
			must(t, db.advance(0))
			_ = db.Close() // the fault may strike here
		}
		if !f.struck() {
			must(t, errors.Join(err, os.RemoveAll(image)))
			break
		}
		images = append(images, image)
		*count++
	}
	return images
}

func TestEachStepOfCreatingFails(t *testing.T) {
	t.Parallel()
	for n := 0; ; n++ {
		dir := t.TempDir()
		db, f, err := openWithFault(dir, n)
		if err == nil {
			_ = db.Close() // the fault may strike here
		}
		if !f.struck() {
			must(t, err)
			return
		}
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			must(t, mustOpen(t, interp.Config{Dir: dir}, "CREATE TABLE t (n NUMBER)").verify())
		})
	}
}
