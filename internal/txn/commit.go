package txn

// Group commit.
//
// A committer joins the open group, and the first to join leads it. The leader
//
//  1. waits for its turn, while the group before it syncs;
//  2. gathers those who are about to arrive, and closes the group;
//  3. collects every member's writes into one batch;
//  4. applies it, which is the one sync;
//  5. publishes it to snapshots and participants, in one step;
//  6. passes the turn on and wakes the members, who free their own locks.
//
// Step 2 is what makes it fast. The clients that one sync sets free come back a
// few microseconds apart. A leader that started at once would sync alone and
// leave them for the next, so each would get every second sync at best. A fixed
// delay would gather them but tax a lone client. So the leader waits for as many
// as were committing a moment ago, and only while they keep coming.
//
// That pays only if they all come back within the time of a sync. On a fast disk
// a crowd does not, and the leader yields only once: the crowd then splits into
// groups, of which one computes while another syncs.

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
)

// CommitNumber orders the batches of one Manager. It is not stored: whatever
// was committed before Open has number zero.
type CommitNumber uint64

// Batch is the writes of the transactions that share a sync.
type Batch struct {
	store.Batch

	// Number is greater than that of any earlier batch, even a refused one.
	Number CommitNumber
}

// maxPatience bounds the wait for one more member, which a leader spends
// yielding the processor because a timer that short would overshoot.
const maxPatience = 250 * time.Microsecond

// maxGap keeps a pause in the traffic from passing for slow clients.
const maxGap = time.Millisecond

type committer struct {
	mu      sync.Mutex // guards the next three
	open    *group
	stirred time.Time     // when a member last came, or a group was last set free
	gap     time.Duration // from then to the next member, as a moving average
	waiting atomic.Int32  // members of open

	turn     sync.Mutex // held by the leader at work; guards the rest
	batch    Batch
	savedID  uint64
	expected int32         // how many members are worth waiting for
	syncTime time.Duration // a moving average

	commits, syncs atomic.Int64
	latency        latencyCounter
}

type group struct {
	members []*Tx
	done    sync.WaitGroup
}

// Stats counts a Manager's work since Open.
type Stats struct {
	Commits int64 // transactions that wrote or published something
	Syncs   int64 // batches applied
}

// Stats returns the counts so far.
func (m *Manager) Stats() Stats {
	return Stats{Commits: m.commits.commits.Load(), Syncs: m.commits.syncs.Load()}
}

func (m *Manager) commit(tx *Tx) error {
	now := time.Now()
	defer m.commits.latency.countSince(now)
	g, leader := m.commits.join(tx, now)
	if leader {
		m.lead(g)
	}
	g.done.Wait()
	return tx.outcome
}

func (c *committer) join(tx *Tx, now time.Time) (g *group, leader bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if gap := now.Sub(c.stirred); gap > 0 {
		c.gap, c.stirred = c.gap+(min(gap, maxGap)-c.gap)/32, now
	}
	if leader = c.open == nil; leader {
		c.open = new(group)
		c.open.done.Add(1)
	}
	c.open.members = append(c.open.members, tx)
	c.waiting.Add(1)
	return c.open, leader
}

func (m *Manager) lead(g *group) {
	c := &m.commits
	defer g.done.Done()
	c.turn.Lock()
	defer c.turn.Unlock()

	c.gather()
	err := m.settle(g.members)
	for _, tx := range g.members {
		tx.outcome = err
		if refused(err) && len(g.members) > 1 {
			// On a full disk, a consumer must not fail with the producer beside it.
			tx.outcome = m.settle([]*Tx{tx})
		}
	}
	c.expect(len(g.members))
}

// expect decides how many members the next leader waits for, as some are set free.
func (c *committer) expect(freed int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stirred, c.expected = time.Now(), int32(freed)+c.waiting.Load()
	if time.Duration(c.expected)*c.gap > c.syncTime {
		c.expected = 0
	}
}

// gather waits for the expected members and closes the open group. The wait is
// for the disk's sake, so it takes real time whatever the clock.
func (c *committer) gather() {
	runtime.Gosched() // a sync keeps its processor, so those who are ready to run go first
	if n := c.waiting.Load(); n < c.expected {
		patience := min(c.syncTime/2, maxPatience)
		start := time.Now()
		for arrived := time.Duration(0); n < c.expected; {
			runtime.Gosched()
			elapsed := time.Since(start)
			if now := c.waiting.Load(); now > n {
				n, arrived = now, elapsed
			}
			if elapsed-arrived > patience || elapsed > c.syncTime {
				break
			}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = nil
	c.waiting.Store(0)
}

// settle writes and publishes the transactions together, or none of them.
func (m *Manager) settle(members []*Tx) (err error) {
	if err := m.Err(); err != nil {
		return err
	}
	b := &m.commits.batch
	b.Number++
	defer func() {
		if p := recover(); p != nil {
			// Memory may no longer agree with the disk.
			err = m.fail(ora.Errorf(ora.CodeInternal, "internal error in a commit: %v", p))
		}
		b.Reset()
		if cap(b.Writes()) > 1<<14 {
			b.Batch = store.Batch{}
		}
	}()
	for _, tx := range members {
		tx.prepare(b)
	}
	if err := m.apply(b); err != nil {
		return err
	}
	m.publish(members, b.Number)
	return nil
}

func (m *Manager) apply(b *Batch) error {
	if b.Len() == 0 {
		return nil
	}
	c := &m.commits
	lastID := m.lastID.Load()
	if lastID != c.savedID {
		b.Put(lastIDKey, binary.BigEndian.AppendUint64(nil, lastID))
	}
	start := time.Now()
	if err := m.store.Apply(&b.Batch); refused(err) {
		return err
	} else if err != nil {
		return m.fail(err)
	}
	// The cap keeps one huge batch from passing for a slow disk.
	c.syncTime += (min(time.Since(start), 10*time.Millisecond) - c.syncTime) / 8
	c.savedID = lastID
	c.syncs.Add(1)
	return nil
}

func (m *Manager) publish(members []*Tx, n CommitNumber) {
	next := newSnapshot(m.store, n)
	defer m.current.release()
	m.gate.Lock()
	defer m.gate.Unlock()
	m.current = next
	for _, tx := range members {
		tx.publish(n)
	}
	m.commits.commits.Add(int64(len(members)))
}

// refused reports whether err says that the store wrote nothing and is sound.
func refused(err error) bool {
	return errors.Is(err, store.ErrFull) || errors.Is(err, store.ErrKeyTooLong)
}

// fail stops all writes, since nobody knows what the disk now holds. It returns
// the error for the transactions whose commit was cut short.
func (m *Manager) fail(cause error) error {
	m.failure.Store(ora.Errorf(16000, "database is read-only after a failed write: %w", cause).
		WithHint("fix the cause, then close and reopen the database"))
	return ora.Errorf(25405, "transaction status unknown: %w", cause).
		WithHint("reopen the database to see whether it committed")
}
