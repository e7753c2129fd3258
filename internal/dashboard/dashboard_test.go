package dashboard

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/stats"
)

var opened = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

func after(seconds int, queues ...stats.Queue) stats.Database {
	return stats.Database{Opened: opened, Time: opened.Add(time.Duration(seconds) * time.Second), Queues: queues}
}

func TestPrint(t *testing.T) {
	db := after(3725,
		stats.Queue{Owner: "AQ", Name: "AQ$_T_E", Exception: true},
		stats.Queue{Owner: "AQ", Name: "注文", Ready: 1200, Waiting: 3, OldestAge: 61 * time.Second, Enqueued: 1210, Dequeued: 7},
		stats.Queue{Owner: "AQ", Name: "A\x1bB"})
	db.Sessions, db.Waiting, db.CallbackFailures = 3, 2, 1
	db.Commits = stats.Histogram{Count: 4, Sum: 5 * time.Millisecond}
	const want = `Open for 1h02m: 4 commits (1.25 ms on average)
Sessions: 3, of which 2 waiting for a message and 0 blocked
Failures: 1 callback, 0 propagations

QUEUE      READY  WAITING  EXPIRED  PROCESSED  OLDEST  ENQUEUED  DEQUEUED
AQ.注文    1,200        3        0          0   1m01s     1,210         7
AQ.A\x1bB      0        0        0          0       -         0         0
`
	var got strings.Builder
	if err := Print(&got, db); err != nil || got.String() != want {
		t.Errorf("got %v and:\n%s\nwant:\n%s", err, &got, want)
	}
}

func TestWatchDrawsDepthAndRates(t *testing.T) {
	var out strings.Builder
	w := NewWatch(&out, func() (int, int) { return 0, 0 })
	show := func(db stats.Database, trouble error, want string) {
		t.Helper()
		out.Reset()
		if err := w.Show(db, trouble); err != nil || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("got %v and:\n%s\nwant: %s", err, &out, want)
		}
	}
	orders := func(in, out int64) stats.Queue {
		return stats.Queue{Owner: "AQ", Name: "Q", Ready: in - out, Enqueued: in, Dequeued: out}
	}
	show(after(0, orders(0, 0)), nil, "AQ.Q - 0 ▁ - -")
	show(after(2, orders(700, 0)), nil, "AQ.Q 0s 700 ▁█ 350 █ 0 ▁")
	show(after(4, orders(701, 600)), nil, "AQ.Q 0s 101 ▁█▃ 0.5 █▂ 300 ▁█")
	show(stats.Database{}, errors.New("gone"), "NO ANSWER: gone Open for 4s")

	reopened := after(9, orders(0, 0))
	reopened.Opened = reopened.Time
	show(reopened, nil, "AQ.Q - 0 ▁█▃▁ 0.5 █▂ 300 ▁█")
}

func TestWatchKeepsToItsScreen(t *testing.T) {
	const width, height = 50, 10
	var out strings.Builder
	w := NewWatch(&out, func() (int, int) { return width, height })
	var queues []stats.Queue
	for i := range 20 {
		queues = append(queues, stats.Queue{Name: strings.Repeat("Q", 3*i+1)})
	}
	for second := range 2 * maxSamples {
		out.Reset()
		if err := w.Show(after(second, queues...), nil); err != nil {
			t.Fatal(err)
		}
	}
	lines := strings.Split(strings.NewReplacer("\x1b[H", "", "\x1b[K", "", "\x1b[J", "").Replace(out.String()), "\n")
	if len(lines) != height || lines[height-2] != "and 17 more" {
		t.Errorf("got %q", lines)
	}
	for _, line := range lines {
		if len([]rune(line)) >= width {
			t.Errorf("%q is too long", line)
		}
	}
}
