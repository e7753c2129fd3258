package engine

import (
	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Observer learns of each message that becomes ready: when its enqueue commits,
// when its delay or retry delay ends, and when it reaches an exception queue.
// Commits wait for its methods, which must be quick, safe for concurrent use, and
// must not call the engine.
type Observer interface {
	// Watches reports whether Ready should be called for a queue.
	Watches(queue catalog.ID) bool

	// Ready is called while the commit that makes a message ready is prepared.
	// What it puts in b is durable if and only if that commit is. It should change
	// nothing else, because b may be refused and Ready called again. The function
	// that it returns, unless nil, runs once the message can be dequeued.
	//
	// For buffered and non-persistent messages there is no commit, and b is nil.
	Ready(b *txn.Batch, a Arrival) (committed func())
}

// Arrival is a message that has become ready.
type Arrival struct {
	Queue Queue

	// Message has no Payload, which ReadPayload returns.
	Message *Message

	// Recipients are those for whom it is ready. A single-consumer queue or an
	// exception queue has one, the zero Agent.
	Recipients []Agent

	// ReadPayload may be called until [Observer.Ready] returns.
	ReadPayload func() ([]byte, error)
}

// arrival is an Arrival whose message has yet to be read.
type arrival struct {
	Arrival
	seq      int64
	attempts int32
	own      content // its bytes, if the store does not have them yet
}

func (q *queue) watched() bool {
	o := q.table.e.observer
	return o != nil && !q.dropped() && o.Watches(q.id)
}

// noteArrival adds to arrivals that d becomes ready in q.
func (q *queue) noteArrival(arrivals []arrival, d *delivery, recipient Agent, own content) []arrival {
	if n := len(arrivals) - 1; n >= 0 && arrivals[n].seq == d.seq && arrivals[n].Queue.ID == q.id {
		arrivals[n].Recipients = append(arrivals[n].Recipients, recipient)
		return arrivals
	}
	if !q.watched() {
		return arrivals
	}
	return append(arrivals, arrival{Arrival{Queue: q.def, Recipients: []Agent{recipient}}, d.seq, d.attempts, own})
}

func (w *work) announce(b *txn.Batch, arrivals []arrival) {
	for _, a := range arrivals {
		if f := w.table.announce(b, a); f != nil {
			w.committed = append(w.committed, f)
		}
	}
}

func (t *table) announce(b *txn.Batch, a arrival) (committed func()) {
	m := new(Message)
	if found, err := t.read(a.seq, a.own, false, m); !found {
		t.e.opts.Logger.Error("cannot announce a message", "queue", a.Queue.Name.String(), "msgid", t.msgID(a.seq).String(), "error", err)
		return nil
	}
	if m.Attempts = int(a.attempts); a.Queue.Body.Kind == Exception {
		m.State, m.Buffered = Expired, false
	}
	a.Message = m
	a.ReadPayload = func() ([]byte, error) {
		var whole Message
		_, err := t.read(a.seq, a.own, true, &whole)
		return whole.Payload, err
	}
	return t.e.observer.Ready(b, a.Arrival)
}
