package engine

// How a commit changes messages.
//
// What becomes of a message depends on which of its recipients finishes last, and
// they may be committing at the same time. Commits are prepared one at a time, in
// order, so prepare decides: it writes to the batch and notes each claim's fate.
// Once the batch is durable, publish makes the same changes to the index.

import (
	"math"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// fate is what a commit does to a message when it settles one of its deliveries.
type fate uint8

const (
	lives    fate = iota // other recipients have yet to finish
	erased               // it leaves the store
	kept                 // it is retained
	moved                // it goes to an exception queue
	stranded             // it failed and has no exception queue
)

// strandedRetention is how long, beyond its queue's retention, a stranded message
// can still be seen.
const strandedRetention = 24 * time.Hour

// uncommittedOrder sorts a transaction's own messages last until it commits.
const uncommittedOrder = math.MaxInt64

func (w *work) prepare(b *txn.Batch) (arrivals []arrival) {
	t := w.table
	t.mu.Lock()
	defer t.mu.Unlock()
	w.batch, w.time, w.committed = b.Number, t.e.now(), nil
	if t.dropped {
		return nil
	}
	if t.spec.Load().Order.byCommit() {
		w.order = t.e.nextSeq(w.time)
	}
	for _, e := range w.enqueues {
		w.prepareEnqueue(b, e)
		for _, d := range t.familyOf(e.first) {
			if d.phase == ready && d.action <= lock {
				arrivals = d.lane.queue.noteArrival(arrivals, d, d.lane.agent, e.content)
			}
		}
	}
	for _, c := range w.claims {
		if c.d.heldBy(w) {
			c.d.flags &^= prepared // by a batch that was refused
		}
	}
	for i := range w.claims {
		c := &w.claims[i]
		if c.action == lock || !c.current(w) {
			continue
		}
		w.prepareClaim(b, c)
		if d := c.d; c.action == promote {
			arrivals = d.lane.queue.noteArrival(arrivals, d, d.lane.agent, content{})
		} else if c.fate == moved {
			arrivals = c.moveTo.noteArrival(arrivals, d, Agent{}, content{})
		}
	}
	return arrivals
}

func (w *work) prepareEnqueue(b *txn.Batch, e enqueue) {
	t := w.table
	if e.first.order == uncommittedOrder {
		setOrder(e.record, w.order)
	}
	t.putContent(b, e.first.seq, e.content)
	for _, d := range t.familyOf(e.first) {
		if d.attempts > 0 { // dequeued and rolled back to a savepoint
			s := slotState{state: d.state(), attempts: d.attempts}
			if d.phase == waiting {
				s.at = d.at
			}
			t.putState(b, d, s)
		}
	}
}

func (t *table) putContent(b *txn.Batch, seq int64, c content) {
	b.Insert(t.key(store.Messages, seq), c.record)
	if c.payload != nil {
		b.Insert(t.key(store.Payloads, seq), c.payload)
	}
}

func (t *table) putState(b *txn.Batch, d *delivery, s slotState) {
	if d.slot == exceptionSlot {
		s.queue = d.lane.queue.id
	}
	d.flags |= stateStored
	b.PutToDrain(t.stateKey(d.seq, d.slot), s.encode())
}

// stateAfter returns the state in which a claim leaves its delivery.
func (w *work) stateAfter(c *claim, now instant) slotState {
	d := c.d
	s := slotState{attempts: d.attempts, at: now, reason: c.action.reason()}
	if c.action == retry || c.action == exhaust {
		s.attempts = min(s.attempts, math.MaxInt32-1) + 1
	}
	switch {
	case c.until != 0:
		s.state, s.at = Waiting, c.until
	case c.action < remove:
		s.state = Ready
	case c.action == remove:
		s.state, s.tx, s.user = Processed, w.owner.tx.ID(), c.user
	case s.reason != 0:
		s.state = Expired
	default:
		s.state = withdrawn
	}
	return s
}

func (w *work) prepareClaim(b *txn.Batch, c *claim) {
	t, d := w.table, c.d
	if c.fate = lives; c.action >= remove {
		d.flags |= prepared
		c.fate, c.moveTo = w.decide(d)
	}
	if c.fate == erased {
		t.erase(b, d)
		return
	}
	if c.action == purge { // the last of its family erases the message
		return
	}
	s := w.stateAfter(c, w.time)
	t.putState(b, d, s)
	if c.fate == moved {
		arrived := slotState{attempts: s.attempts, at: w.time, queue: c.moveTo.id}
		b.Put(t.stateKey(d.seq, exceptionSlot), arrived.encode())
	}
}

// decide returns the fate of the message whose delivery d is being settled.
func (w *work) decide(d *delivery) (fate, *queue) {
	last, failures := true, d.action.reason() != 0
	if d.slots > 1 {
		last, failures = w.surveyFamily(d.seq)
	}
	switch q := d.lane.queue; {
	case !last:
		return lives, nil
	case d.action == purge || d.slot == exceptionSlot || q.dropped():
		return erased, nil
	case failures:
		if to := w.table.exceptionQueue(d); to != nil {
			return moved, to
		}
		return stranded, nil
	case q.def.Body.Retention == 0 || d.is(buffered) || d.action == withdraw && d.slots == 1:
		return erased, nil
	}
	return kept, nil
}

// surveyFamily reports whether every delivery of a message is settled, counting
// those prepared so far in this batch, and if so whether any failed.
func (w *work) surveyFamily(seq int64) (settled, failures bool) {
	t := w.table
	t.probe = delivery{seq: seq}
	for d := range t.byID.from(&t.probe) {
		switch {
		case d.seq != seq:
			return true, failures
		case d.is(prepared) && d.holder.work.batch == w.batch:
			failures = failures || d.action.reason() != 0
		case d.phase == failed && d.holder == nil:
			failures = true
		default:
			return false, false
		}
	}
	return true, failures
}

// exceptionQueue returns the queue that a failed message goes to: the one it
// names or else the table's first, which is its default. A sharded table may
// have none.
func (t *table) exceptionQueue(d *delivery) *queue {
	v := t.e.catalog.View(nil)
	if d.is(namesException) {
		// This is the commit leader, so no other commit can be keeping views back.
		var m Message
		_, err := t.read(d.seq, content{}, false, &m)
		if def, ok := Queues.Get(v, m.ExceptionQueue); ok && def.Parent == t.id && def.Body.Kind == Exception {
			return t.queueOf(def.ID)
		}
		t.warnNoExceptionQueue(m.ExceptionQueue, d, err)
	}
	for def := range Queues.Children(v, t.id) {
		if def.Body.Kind == Exception {
			return t.queueOf(def.ID)
		}
	}
	return nil
}

func (t *table) warnNoExceptionQueue(name catalog.Name, d *delivery, err error) {
	log := t.e.opts.Logger.With("table", t.name.String(), "msgid", t.msgID(d.seq).String())
	if err != nil {
		log.Error("cannot read which exception queue a message names; using the default", "error", err)
	} else {
		log.Warn("the table has no such exception queue; using the default", "exception_queue", name.String())
	}
}

// erase deletes every key of d's message.
func (t *table) erase(b *txn.Batch, d *delivery) {
	b.Delete(t.key(store.Messages, d.seq))
	if d.is(payloadApart) {
		b.Delete(t.key(store.Payloads, d.seq))
	}
	if d.slots > 1 || d.is(stateStored) {
		for slot := range d.slots {
			b.Delete(t.stateKey(d.seq, slot))
		}
	}
	if d.slot == exceptionSlot {
		b.Delete(t.stateKey(d.seq, exceptionSlot))
	}
}

func (w *work) publish(n txn.CommitNumber) {
	t := w.table
	t.mu.Lock()
	defer t.mu.Unlock()
	t.published = n
	w.countTransaction()
	for _, e := range w.enqueues {
		e.first.lane.queue.counters.countEnqueue(e.first, w.time)
		for _, d := range t.familyOf(e.first) {
			w.publishEnqueue(d)
		}
	}
	for i := range w.claims {
		if c := &w.claims[i]; c.action > lock && c.current(w) {
			w.publishClaim(c)
		}
	}
	for _, p := range w.readers { // what it has read so far has not just arrived
		if p.snapshot = t.tick; p.last.order == uncommittedOrder {
			p.last.order = w.order
		}
	}
	w.finish()
}

func (w *work) publishEnqueue(d *delivery) {
	t := w.table
	t.unlist(d)
	d.flags &^= pending
	if d.order == uncommittedOrder {
		d.order = w.order
	}
	if d.action == none {
		d.holder = nil
	}
	t.arrive(d)
}

func (w *work) publishClaim(c *claim) {
	t, d := w.table, c.d
	d.lane.queue.counters.countClaim(d, w.time)
	if c.fate != lives {
		w.publishFate(c)
		return
	}
	if c.action >= remove && c.action.reason() == 0 {
		t.forget(d)
		return
	}
	s := w.stateAfter(c, w.time)
	t.unlist(d)
	d.holder, d.action, d.attempts = nil, none, s.attempts
	d.flags &^= prepared
	switch {
	case s.state == Expired:
		d.phase = failed
	case s.state == Waiting:
		d.phase, d.at = waiting, s.at
	case d.phase == waiting:
		d.phase, d.at = ready, t.tick+1
	case c.lockFor != nil:
		d.holder, d.action = c.lockFor, lock
	}
	t.list(d)
}

// publishFate replaces what is left of a message whose last recipient has
// finished with the one delivery, if any, that stands for it from now on.
func (w *work) publishFate(c *claim) {
	t, d := w.table, c.d
	for _, sibling := range t.familyOf(d) {
		t.forget(sibling)
	}
	d.lane.queue.endFlow(d)
	if c.fate == erased {
		return
	}
	heir := *d
	heir.action, heir.expiry, heir.attempts = none, never, w.stateAfter(c, w.time).attempts
	heir.flags &^= prepared | buffered
	switch c.fate {
	case moved:
		heir.phase, heir.slot, heir.lane = ready, exceptionSlot, c.moveTo.laneOf(Agent{})
	case stranded:
		heir.phase, heir.at = retained, later(w.time, strandedRetention)
	default:
		heir.phase, heir.at = retained, w.time
	}
	t.add(&heir)
}
