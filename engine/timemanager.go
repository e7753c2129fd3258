package engine

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/background"
)

const (
	defaultTimeManagerWorkers = 2

	// roundSize is about how many deliveries one commit of background work changes.
	roundSize = 4096

	// backOff is how long background work pauses after a commit has failed.
	backOff = 10 * time.Second
)

// timeManager ends delays, expires messages and deletes those that nobody needs.
// It has a job for each table, set for the first thing that falls due there.
type timeManager struct {
	master  *background.Master
	running atomic.Bool

	mu        sync.Mutex
	workers   int
	started   bool
	suspended bool
}

func (tm *timeManager) open(co *background.Coordinator) {
	tm.master = co.Master("TIME MANAGER", 0)
	tm.update(func(tm *timeManager) { tm.workers = defaultTimeManagerWorkers })
}

func (tm *timeManager) update(change func(*timeManager)) {
	tm.mu.Lock()
	defer tm.mu.Unlock()
	change(tm)
	limit := 0
	if tm.started && !tm.suspended {
		limit = tm.workers
	}
	tm.running.Store(limit > 0)
	tm.master.SetLimit(limit)
}

// SuspendTimeManager stops or resumes the ending of delays, expiry and retention,
// until the database is next opened.
func (e *Engine) SuspendTimeManager(suspend bool) {
	e.timeManager.update(func(tm *timeManager) { tm.suspended = suspend })
}

// SetTimeManagerWorkers sets how many tables the time manager serves at once.
// With zero it does nothing.
func (e *Engine) SetTimeManagerWorkers(n int) {
	e.timeManager.update(func(tm *timeManager) { tm.workers = max(n, 0) })
}

// schedule has the time manager visit the table no later than due.
func (t *table) schedule(due instant) {
	if due < t.nextDue.Load() && !t.dropped {
		t.nextDue.Store(due)
		t.timer.RunAt(time.Unix(0, due))
	}
}

// overdue reports whether the time manager is behind on the table.
func (t *table) overdue(now instant) bool {
	return t.nextDue.Load() <= now && t.e.timeManager.running.Load()
}

func (q *queue) retainedUntil(d *delivery) instant {
	if q.dropped() {
		return never
	}
	return later(d.at, q.def.Body.Retention)
}

func (q *queue) nextDue() instant {
	due := never
	if d := q.timers.first(); d != nil && !q.dropped() {
		due = d.due()
	}
	if d := q.retained.first(); d != nil {
		due = min(due, q.retainedUntil(d))
	}
	return due
}

func (t *table) runTimer(context.Context) { t.tend() }

// tend does one round of the table's due work, and schedules the next.
func (t *table) tend() {
	t.tending.Lock()
	defer t.tending.Unlock()
	now := t.e.now()
	p := t.e.begin()
	err := t.spill(func() []int64 { return t.expiredInMemory(now) })
	if err == nil {
		t.claimDue(p.in(t), now)
		err = p.tx.Commit()
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	due := never
	for _, q := range t.queues {
		due = min(due, q.nextDue())
	}
	if t.sweep.active || t.sweep.requested {
		due = now
	}
	if err != nil {
		t.e.opts.Logger.Error("the time manager cannot write", "table", t.name.String(), "error", err)
		if due = later(t.e.now(), backOff); t.e.txns.Err() != nil {
			due = never
		}
	}
	t.nextDue.Store(never)
	t.schedule(due)
}

// claimDue claims a round of the deliveries that are due.
func (t *table) claimDue(w *work, now instant) {
	t.buffer.spilling.RLock()
	defer t.buffer.spilling.RUnlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.dropped {
		return
	}
	for _, q := range t.queues {
		if !q.dropped() {
			q.claimDue(w, now)
		}
	}
	t.claimDropped(w)
}

func (q *queue) claimDue(w *work, now instant) {
	grouped := q.table.spec.Load().Grouped
	var last *delivery
	for n := 0; ; n++ {
		d := q.timers.first()
		if d == nil || d.due() > now || d.is(inMemory) {
			break
		}
		// A group changes state as one, however large it is.
		if n >= roundSize && (!grouped || compareRanks(d, last) != 0) {
			break
		}
		if last = d; d.expiry <= now {
			w.claim(d, expire)
		} else {
			w.claim(d, promote)
		}
	}
	for range roundSize {
		d := q.retained.first()
		if d == nil || q.retainedUntil(d) > now {
			break
		}
		w.claim(d, purge)
	}
}

// sweep is the search of a table for the messages of dropped queues. They are
// deleted in the background so that a drop takes no longer for a backlog. Open
// knows them by their queue's id, so a sweep that is cut short starts again.
type sweep struct {
	requested bool
	active    bool
	next      int64 // the seq at which it goes on
}

func (t *table) requestSweep() {
	t.sweep.requested = true
	t.schedule(0)
}

func (t *table) claimDropped(w *work) {
	s := &t.sweep
	if !s.active && s.requested {
		*s = sweep{active: true}
	}
	var doomed []int64
	if s.active {
		doomed = t.nextDoomed()
	}
	for _, seq := range doomed {
		// One that is held asks for another sweep when it is let go.
		if family := t.family(seq); heldByOther(family, w) == nil {
			w.settleAll(family, purge)
		}
	}
	maps.DeleteFunc(t.queues, func(_ catalog.ID, q *queue) bool { return q.dropped() && q.empty() })
}

// nextDoomed moves the sweep on by a round, and returns the messages it found.
func (t *table) nextDoomed() (doomed []int64) {
	s, looked := &t.sweep, 0
	t.probe = delivery{seq: s.next}
	for d := range t.byID.from(&t.probe) {
		if d.seq < s.next {
			continue
		}
		if looked++; len(doomed) >= roundSize || looked > 16*roundSize {
			return doomed
		}
		if s.next = d.seq + 1; d.lane.queue.dropped() {
			doomed = append(doomed, d.seq)
		}
	}
	s.active = false
	return doomed
}

func (q *queue) empty() bool {
	for _, l := range q.lanes {
		if l.size > 0 {
			return false
		}
	}
	return true
}
