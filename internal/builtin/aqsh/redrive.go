package aqsh

import (
	"cmp"
	"slices"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// redriver is one call of REDRIVE. Its queue is an exception queue to empty, or a
// normal queue whose failed messages are wanted back from wherever they went.
type redriver struct {
	session   *state.Session
	queue     *queuing.Queue
	condition *queuing.Formula // nil if there is none
	moved     int
}

func redrive(e *expr.Env, args []value.Value) (_ value.Value, err error) {
	s := e.Session
	r := redriver{session: s}
	if r.queue, err = queuing.Find(s, args[0].Str()); err != nil {
		return value.Null, err
	}
	if err := cmp.Or(s.MayWrite(), r.mayBegin()); err != nil {
		return value.Null, err
	}
	if condition := args[1].Str(); condition != "" {
		if r.condition, err = queuing.Condition(s, condition, s.Auth, "TAB", selectors(r.queue)); err != nil {
			return value.Null, err
		}
	}
	// A caller that handles an error must not be left with half of the work.
	start := s.Tx.Savepoint()
	if err := eachMessage(s, r.queue.Table, r.visit); err != nil {
		_ = s.Tx.RollbackTo(start) // it can fail only to count a retry, and nothing was dequeued
		return value.Null, err
	}
	return value.Int(r.moved), nil
}

func (r *redriver) mayBegin() error {
	if r.queue.Body.Kind == engine.Exception {
		return r.queue.MayDequeue()
	}
	return r.queue.MayEnqueue()
}

// selectors returns the columns of the queue table, as a deq_condition has them,
// and then those of its view, which say who failed and why.
func selectors(q *queuing.Queue) queuing.Columns {
	correlation := listing.Sized("CORRELATION", value.MaxString, func(e *queuing.Entry) string { return e.Correlation })
	return slices.Concat(queuing.TableColumns(q.Payload, q.Table.Body), queuing.ViewColumns(q.Payload, q.Table.Body), queuing.Columns{correlation})
}

// home returns the queue that a message goes back to, if it has failed and that
// queue is still there. One that failed where there is no exception queue never left.
func home(row *engine.Row) (engine.Queue, bool) {
	if row.Queue.Body.Kind == engine.Exception {
		return row.OriginalQueue, row.OriginalQueue.Object != nil
	}
	has := func(s engine.State) bool {
		return slices.ContainsFunc(row.Deliveries, func(d engine.Delivery) bool { return d.State == s })
	}
	return row.Queue, has(engine.Expired) && !has(engine.Ready) && !has(engine.Waiting)
}

func (r *redriver) visit(row *engine.Row) error {
	def, failed := home(row)
	if !failed || row.Queue.ID != r.queue.ID && def.ID != r.queue.ID {
		return nil
	}
	// The condition can read the payload, so the right to that comes first.
	from, err := queuing.Find(r.session, queuing.Quote(row.Queue.Name))
	if err != nil {
		return err
	}
	if err := from.MayDequeue(); err != nil {
		return err
	}
	row.Deliveries = slices.DeleteFunc(row.Deliveries, func(d engine.Delivery) bool { return d.State != engine.Expired })
	if chosen, err := r.chooses(row); err != nil || !chosen {
		return err
	}
	to, err := queuing.Find(r.session, queuing.Quote(def.Name))
	if err != nil {
		return err
	}
	return r.move(row, to)
}

// chooses reports whether the condition holds for any recipient that failed.
func (r *redriver) chooses(row *engine.Row) (bool, error) {
	if r.condition == nil {
		return true, nil
	}
	entry := r.queue.Payload.Entry(row)
	for i := range row.Deliveries {
		entry.Delivery = &row.Deliveries[i]
		if holds, err := r.condition.Holds(&entry); holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

// move replaces a message with a new one for the recipients that failed. That
// has no delay or expiration, or it could fail again before anybody saw it.
func (r *redriver) move(row *engine.Row, to *queuing.Queue) (err error) {
	s, m := r.session, row.Message
	if err := cmp.Or(to.MayEnqueue(), to.MayActAs(m.Sender.Name)); err != nil {
		return err
	}
	if m.Payload, err = row.ReadPayload(); err != nil {
		return err
	}
	m.Delay, m.Expires, m.OriginalID = 0, false, cmp.Or(m.OriginalID, m.ID)
	if to.Table.Body.MultipleConsumers {
		for _, d := range row.Deliveries {
			m.Recipients = append(m.Recipients, d.Consumer)
		}
	}
	// Of two sessions that redrive one message, the second finds it gone.
	if taken, err := s.DB.Engine.Delete(s.Ctx, s.Tx, to.Table, row.ID); err != nil || !taken {
		return err
	}
	r.moved++
	_, err = s.DB.Engine.Enqueue(s.Ctx, s.Tx, to.Queue, &m, engine.EnqueueOptions{})
	return err
}
