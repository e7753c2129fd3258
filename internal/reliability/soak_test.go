package reliability

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/interp"
)

var soakTime = flag.Duration("soak", 30*time.Minute, "how long the long soak lasts")

// chores are the soak's traffic. Each is done again and again by one session.
var chores = map[string]func(db *database, c client, n int) error{
	"transfers": func(_ *database, c client, n int) error {
		return errors.Join(sendBatch(c, n, 5, n%2), c.exec(`DECLARE id NUMBER; BEGIN
			FOR i IN 1 .. 5 LOOP id := receive(300); END LOOP;
			DELETE FROM sent; DELETE FROM received; DELETE FROM audited; COMMIT; END;`))
	},
	"empty polls": func(_ *database, c client, n int) error {
		return c.exec(`DECLARE p dbms_aq.message_properties_t; body RAW(9); id RAW(16); nothing EXCEPTION;
			PRAGMA EXCEPTION_INIT(nothing, -25228);
			BEGIN dbms_aq.dequeue('idle', dbms_aq.dequeue_options_t(consumer_name => :name, wait => 0), p, body, id);
			EXCEPTION WHEN nothing THEN NULL; END;`, fmt.Sprint("nobody", n))
	},
	"cancelled waits": func(_ *database, c client, n int) error {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Millisecond)
		defer cancel()
		_, err := c.rowsContext(ctx, `DECLARE p dbms_aq.message_properties_t; body RAW(9); id RAW(16);
			BEGIN dbms_aq.dequeue('idle', dbms_aq.dequeue_options_t(consumer_name => :name), p, body, id); END;`, fmt.Sprint("waiter", n))
		if ora.Code(err) == ora.CodeCancelled {
			return nil
		}
		return fmt.Errorf("the wait was not cancelled: %w", err)
	},
	"subscriber churn": func(_ *database, c client, n int) error {
		return c.exec(`DECLARE agent sys.aq$_agent := sys.aq$_agent(:name, NULL, NULL); id RAW(16); BEGIN
			dbms_aqadm.add_subscriber('churn', agent, 'priority < ' || :n);
			dbms_aq.enqueue('churn', dbms_aq.enqueue_options_t(), dbms_aq.message_properties_t(), HEXTORAW('FF'), id);
			dbms_aqadm.remove_subscriber('churn', agent); END;`, fmt.Sprint("s", n), fmt.Sprint(n+2))
	},
	"new sessions and statements": func(db *database, _ client, n int) error {
		c, err := db.connect()
		if err != nil {
			return err
		}
		return errors.Join(c.exec(fmt.Sprintf("SELECT balance + %d FROM accounts", n)), c.s.Close())
	},
}

const soakSchema = `BEGIN
  dbms_aqadm.create_queue_table('other_qt', 'RAW', multiple_consumers => TRUE);
  FOR q IN (SELECT 'idle' name FROM dual UNION SELECT 'churn' FROM dual) LOOP
    dbms_aqadm.create_queue(q.name, 'other_qt');
    dbms_aqadm.start_queue(q.name);
  END LOOP;
END;`

// gauges are what must stay flat. Each may rise by its slack, which for the heap
// is one of Badger's memtables, and for the disk one cycle of its tables being merged.
var gauges = []struct {
	name  string
	slack int64
	read  func(dir string) int64
}{
	{"heap KiB", 20 << 10, func(string) int64 { return int64(liveHeap().HeapAlloc >> 10) }},
	{"heap objects", 20_000, func(string) int64 { return int64(liveHeap().HeapObjects) }},
	{"goroutines", 10, func(string) int64 { return int64(runtime.NumGoroutine()) }},
	{"open files", 10, func(string) int64 { files, _ := os.ReadDir("/dev/fd"); return int64(len(files)) }},
	{"files on disk", 10, func(dir string) int64 { files, _ := os.ReadDir(dir); return int64(len(files)) }},
	{"disk KiB", 32 << 10, func(dir string) int64 { return diskUse(dir) >> 10 }},
}

func liveHeap() (stats runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

// TestSoak is not parallel, since it measures the whole process. A leak raises a
// gauge's lowest reading, which passing work does not.
func TestSoak(t *testing.T) {
	dir := t.TempDir()
	db := mustOpen(t, interp.Config{Dir: dir}, bankSchema+"\n/\n"+soakSchema)
	stop := startChores(t, db)
	const periods = 6
	period, samples := sized(1200*time.Millisecond, *soakTime)/periods, sized(1, 100)
	var lowest, highest [periods][]int64
	for p := range periods {
		lowest[p], highest[p] = watch(dir, period, samples)
		t.Logf("period %d: lowest %v, highest %v", p+1, lowest[p], highest[p])
	}
	stop()
	for i, g := range gauges {
		line := g.name + ":"
		for p := range periods {
			line += fmt.Sprintf(" %d-%d", lowest[p][i], highest[p][i])
		}
		slack := g.slack * sized[int64](10, 1) // the quick form ends before the caches are full
		if t.Log(line); lowest[periods-1][i] > max(lowest[1][i], lowest[2][i])+slack {
			t.Errorf("%s grew", g.name)
		}
	}
	must(t, db.verify())
}

// watch returns each gauge's lowest and highest reading over a period.
func watch(dir string, period time.Duration, samples int) (lowest, highest []int64) {
	for n, began := 0, time.Now(); time.Since(began) < period; n++ {
		time.Sleep(period / time.Duration(samples))
		for i, g := range gauges {
			reading := g.read(dir)
			if n == 0 {
				lowest, highest = append(lowest, reading), append(highest, reading)
			}
			lowest[i], highest[i] = min(lowest[i], reading), max(highest[i], reading)
		}
	}
	return lowest, highest
}

func startChores(t *testing.T, db *database) (stop func()) {
	var stopped atomic.Bool
	var workers sync.WaitGroup
	for name, chore := range chores {
		c, err := db.connect()
		must(t, err)
		workers.Go(func() {
			n := 0
			for ; !stopped.Load(); n++ {
				stop := watchForHang(name)
				err := chore(db, c, n)
				if stop(); err != nil {
					t.Errorf("%s: %v", name, err)
					break
				}
				time.Sleep(5 * time.Millisecond) // a steady rate
			}
			t.Logf("%s: %d rounds", name, n)
		})
	}
	return func() {
		stopped.Store(true)
		workers.Wait()
	}
}
