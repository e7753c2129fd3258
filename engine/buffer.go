package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/aqsh-db/aqsh/internal/background"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// spillAge is how long a buffered message stays in memory.
const spillAge = 5 * time.Minute

// buffer holds the bytes of a table's buffered messages until they are consumed
// or spilled. A spilled message is stored as any other, and remains buffered only
// in who may dequeue it.
type buffer struct {
	// spilling is held exclusively through a spill, and shared to remove a message
	// from memory. Otherwise one could be consumed while it is being written, and
	// come back after a restart. It is taken before the table's mutex.
	spilling sync.RWMutex

	messages map[int64]bufferedMessage
	arrivals []int64 // oldest first, and with some that have gone
	bytes    int64
	job      *background.Job
}

type bufferedMessage struct {
	content
	queue *queue
	time  instant
}

func (c content) size() int64 { return int64(len(c.record) + len(c.payload)) }

// flow counts one sender's unread buffered messages in a queue.
type flow struct {
	sender Agent
	unread int
}

// SetBufferBytes changes [Options.BufferBytes]. Zero restores the default.
func (e *Engine) SetBufferBytes(n int64) { e.bufferLimit.Store(cmp.Or(max(n, 0), 64<<20)) }

// BufferBytes returns the present [Options.BufferBytes].
func (e *Engine) BufferBytes() int64 { return e.bufferLimit.Load() }

func checkBuffered(spec *TableSpec, immediate bool) error {
	switch {
	case spec.Grouped || spec.oracle8():
		return ora.Errorf(25292, "Buffer operations are not supported on the queue")
	case !immediate:
		return ora.Errorf(25298, "Only immediate visibility mode supported for buffered message enqueue or dequeue")
	}
	return nil
}

func errBufferedArray() error {
	return ora.Errorf(25335, "AQ array operations not allowed for buffered messages")
}

// buffer puts the letter in memory, where it can be dequeued at once.
func (l *letter) buffer(model delivery, c content, sender Agent) error {
	t := l.q.table
	if t.e.buffered.Load()/2 > t.e.BufferBytes() { // the producer has outrun the spill job
		if err := t.spill(t.surplus); err != nil {
			return err
		}
	}
	arrivals, err := l.admitToBuffer(model, c, sender)
	for _, a := range arrivals {
		if committed := t.announce(nil, a); committed != nil {
			committed()
		}
	}
	return err
}

func (l *letter) admitToBuffer(model delivery, c content, sender Agent) (arrivals []arrival, err error) {
	q, t, now := l.q, l.q.table, l.record.enqueued
	t.mu.Lock()
	defer t.mu.Unlock()
	if f := q.flows[sender]; f != nil && f.unread >= t.e.opts.FlowLimit {
		return nil, ora.Errorf(25307, "Enqueue rate too high, flow control enabled").
			WithHint("%s has %d unread buffered messages from this sender.", l.def.Name.Name, f.unread)
	}
	model.flags |= inMemory
	model.extra = &extra{flow: q.startFlow(sender)}
	first := q.deliver(model, l.slots(), nil)
	q.counters.countEnqueue(first, now)

	b := &t.buffer
	if len(b.messages) == 0 {
		b.job.RunAt(time.Unix(0, later(now, spillAge)))
	}
	if b.messages == nil {
		b.messages = make(map[int64]bufferedMessage)
	}
	b.messages[model.seq] = bufferedMessage{c, q, now}
	b.arrivals = append(b.arrivals, model.seq)
	if t.chargeBuffer(q, +1, c); t.e.buffered.Load() > t.e.BufferBytes() {
		b.job.RunAt(time.Time{})
	}
	for _, agent := range l.slots() {
		arrivals = q.noteArrival(arrivals, first, agent, c)
	}
	return arrivals, nil
}

func (t *table) chargeBuffer(q *queue, n int64, c content) {
	t.buffer.bytes += n * c.size()
	q.counters.inMemory += n
	q.counters.bytesInMemory += n * c.size()
	if !t.dropped {
		t.e.buffered.Add(n * c.size())
	}
}

func (q *queue) startFlow(sender Agent) *flow {
	f := q.flows[sender]
	if f == nil {
		if q.flows == nil {
			q.flows = make(map[Agent]*flow)
		}
		f = &flow{sender: sender}
		q.flows[sender] = f
	}
	f.unread++
	return f
}

// endFlow notes that the last recipient has finished with d's message.
func (q *queue) endFlow(d *delivery) {
	if !d.is(buffered) {
		return
	}
	f := d.extra.flow
	if f.unread--; f.unread == 0 {
		delete(q.flows, f.sender)
	}
}

// discard takes a delivery that is in memory out of the index, and its message
// too if it was the last.
func (t *table) discard(d *delivery) {
	t.forget(d)
	if d.slots == 1 || len(t.family(d.seq)) == 0 {
		d.lane.queue.endFlow(d)
		t.evict(d.seq)
	}
}

func (t *table) evict(seq int64) {
	b := &t.buffer
	m := b.messages[seq]
	delete(b.messages, seq)
	t.chargeBuffer(m.queue, -1, m.content)
	if len(b.arrivals) > 2*len(b.messages)+64 {
		b.arrivals = slices.DeleteFunc(b.arrivals, func(seq int64) bool { return b.messages[seq].queue == nil })
	}
}

// surplus returns a round of the oldest messages: those that have aged, and more
// while over half the memory is in use.
func (t *table) surplus() (seqs []int64) {
	now, excess := t.e.now(), t.e.buffered.Load()-t.e.BufferBytes()/2
	for _, seq := range t.buffer.arrivals {
		m, ok := t.buffer.messages[seq]
		if !ok {
			continue
		}
		if len(seqs) == roundSize || excess <= 0 && later(m.time, spillAge) > now {
			break
		}
		seqs, excess = append(seqs, seq), excess-m.size()
	}
	return seqs
}

// expiredInMemory returns the messages that must be spilled before this round of
// the time manager can move them to an exception queue.
func (t *table) expiredInMemory(now instant) (seqs []int64) {
	if len(t.buffer.messages) == 0 {
		return nil
	}
	for _, q := range t.queues {
		looked := 0
		for d := range q.timers.from(nil) {
			if looked++; looked > roundSize || d.due() > now {
				break
			}
			if d.is(inMemory) {
				seqs = append(seqs, d.seq)
			}
		}
	}
	return slices.Compact(seqs)
}

func (t *table) runSpill(context.Context) {
	err := t.spill(t.surplus)
	t.mu.Lock()
	defer t.mu.Unlock()
	b, now := &t.buffer, t.e.now()
	oldest := slices.IndexFunc(b.arrivals, func(seq int64) bool { return b.messages[seq].queue != nil })
	switch {
	case oldest < 0 || t.dropped:
	case err != nil:
		t.e.opts.Logger.Error("cannot spill buffered messages", "table", t.name.String(), "error", err)
		if t.e.txns.Err() == nil {
			b.job.RunAt(time.Unix(0, later(now, backOff)))
		}
	case t.e.buffered.Load() > t.e.BufferBytes()/2:
		b.job.RunAt(time.Time{})
	default:
		b.job.RunAt(time.Unix(0, later(b.messages[b.arrivals[oldest]].time, spillAge)))
	}
}

// spill writes to the store the messages that choose returns, which it calls with
// the table locked.
func (t *table) spill(choose func() []int64) error {
	t.buffer.spilling.Lock()
	defer t.buffer.spilling.Unlock()
	t.mu.Lock()
	s := &spill{t, choose()}
	t.mu.Unlock()
	tx := t.e.txns.Begin(nil)
	tx.Join(s, s)
	return tx.Commit()
}

// spill is the participant that writes buffered messages.
type spill struct {
	table *table
	seqs  []int64
}

func (s *spill) Changed() bool { return len(s.seqs) > 0 }

func (s *spill) Prepare(b *txn.Batch) {
	t := s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.dropped {
		return
	}
	consumed := (&slotState{state: Processed, at: t.e.now()}).encode()
	for _, seq := range s.seqs {
		t.putContent(b, seq, t.buffer.messages[seq].content)
		for slot := range consumedSlots(t.family(seq)) {
			b.Put(t.stateKey(seq, slot), consumed)
		}
	}
}

func (s *spill) Publish(n txn.CommitNumber) {
	t := s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	t.published = n
	for _, seq := range s.seqs {
		t.buffer.messages[seq].queue.counters.spilled++
		for _, d := range t.family(seq) {
			d.flags &^= inMemory
		}
		t.evict(seq)
	}
}

func (s *spill) Committed()                     {}
func (s *spill) Undo(txn.Savepoint, bool) error { return nil }
