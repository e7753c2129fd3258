package aqsh

import (
	"time"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// census counts a table's messages by where they stand for one consumer of one queue.
type census struct {
	queue    engine.Queue
	consumer engine.Agent
	asker    txn.ID

	ready, buffered, consumed int
	unsent                    int // delayed, and enqueued by the asker, who has yet to commit
	delayed, retrying         waiting
	failed                    map[failure]int
	others                    map[string]int // what other recipients have yet to consume
	known                     bool           // some message is, or was, for the consumer
}

// waiting is messages that are not ready yet.
type waiting struct {
	count int
	first time.Time // when one will be
}

func (w *waiting) add(until time.Time) {
	if w.count++; w.count == 1 || until.Before(w.first) {
		w.first = until
	}
}

// failure is why messages failed, and where they are now.
type failure struct {
	reason  engine.Reason
	movedTo string // empty while they are in their own queue
	pending bool   // they wait there for their other recipients
}

func newCensus(q engine.Queue, consumer engine.Agent, asker txn.ID) *census {
	return &census{queue: q, consumer: consumer, asker: asker, failed: map[failure]int{}, others: map[string]int{}}
}

func (c *census) count(row *engine.Row) error {
	switch {
	case row.Queue.ID == c.queue.ID && c.queue.Body.Kind == engine.Exception:
		c.ready++
	case row.Queue.ID == c.queue.ID, row.OriginalQueue.Object != nil && row.OriginalQueue.ID == c.queue.ID:
		for _, d := range row.Deliveries {
			// Whoever names no consumer is told of everybody's failures.
			if d.Consumer == c.consumer || c.consumer.Name == "" && d.State == engine.Expired {
				c.countOwn(row, d)
			} else if d.State == engine.Ready || d.State == engine.Waiting {
				c.others[d.Consumer.String()]++
			}
		}
	}
	return nil
}

func (c *census) countOwn(row *engine.Row, d engine.Delivery) {
	switch c.known = true; {
	case row.Queue.ID != c.queue.ID:
		c.failed[failure{reason: d.Reason, movedTo: row.Queue.Name.Name}]++
	case d.State == engine.Expired:
		_, settled := home(row)
		c.failed[failure{reason: d.Reason, pending: !settled}]++
	case d.State == engine.Processed:
		c.consumed++
	case d.State == engine.Waiting && d.Attempts > 0:
		c.retrying.add(d.ReadyTime)
	case d.State == engine.Waiting && row.Transaction == c.asker:
		c.unsent++
	case d.State == engine.Waiting:
		c.delayed.add(d.ReadyTime)
	case row.Buffered:
		c.buffered++
	default:
		c.ready++
	}
}
