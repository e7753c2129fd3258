package engine

import (
	"context"
	"slices"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Mode says what a dequeue does to its message.
type Mode uint8

// The dequeue modes.
const (
	Remove       Mode = iota
	RemoveNoData      // like Remove, without the payload
	Browse            // takes no lock, and sees what others hold
	Locked            // holds the message until the transaction ends
)

func (m Mode) consumes() bool { return m == Remove || m == RemoveNoData }

// Navigation says where a dequeue starts to look.
type Navigation uint8

// The navigations. Those for multiple groups pass from one group to the next
// without ORA-25235.
const (
	NextMessage     Navigation = iota // goes on with the snapshot of the last dequeue
	FirstMessage                      // takes a new snapshot and starts at the head
	NextTransaction                   // skips the rest of the present group
	FirstMessageMultiGroup
	NextMessageMultiGroup
)

// Condition selects messages by their content.
type Condition struct {
	// Text tells one condition from another. A new one starts at the head.
	Text string

	// Match is called with no lock held, and perhaps more than once for a message.
	Match func(ctx context.Context, m *Message) (bool, error)
}

// DequeueOptions say what to dequeue and how. The zero value removes the first
// ready message, as part of the caller's transaction, and does not wait.
type DequeueOptions struct {
	// Consumer is needed in a multi-consumer queue, and refused in any other.
	Consumer Agent

	Mode       Mode
	Navigation Navigation

	// Positions are the session's. Without them a dequeue starts at the head.
	Positions *Positions

	// Immediate dequeues in an autonomous transaction.
	Immediate bool

	// Wait is how long to wait for a message, or Forever.
	Wait time.Duration

	// ID picks one message, ready or not. It excludes Correlation and Condition.
	ID MsgID

	// Correlation is a LIKE pattern.
	Correlation string

	Condition Condition
	Delivery  DeliveryMode

	// User is recorded with a message that is retained.
	User string

	// Accept, unless nil, is given each message before the dequeue succeeds. If it
	// fails, so does the dequeue, and no retry is counted.
	Accept func(ctx context.Context, m *Message) error
}

// Dequeue returns a message from a queue, or ORA-25228 if none comes in time. If
// it fails, the transaction is as it was.
func (e *Engine) Dequeue(ctx context.Context, tx *txn.Tx, q Queue, opts DequeueOptions) (*Message, error) {
	s := search{e: e, opts: opts, limit: 1}
	err := s.run(ctx, tx, q)
	if err != nil {
		return nil, err
	}
	return s.first, nil
}

// DequeueArray is like Dequeue, and returns up to n messages. It waits only for
// the first.
func (e *Engine) DequeueArray(ctx context.Context, tx *txn.Tx, q Queue, opts DequeueOptions, n int) ([]*Message, error) {
	switch {
	case n <= 0:
		return nil, ora.Errorf(25327, "Array size is invalid")
	case n > 1 && opts.Delivery != Persistent:
		return nil, errBufferedArray()
	case opts.ID != MsgID{}:
		return nil, ora.Errorf(25326, "Array dequeue operation failed for message at index 0").
			WithHint("An array cannot be selected by msgid.")
	}
	s := search{e: e, opts: opts, limit: n}
	if err := s.run(ctx, tx, q); err != nil {
		return nil, err
	}
	return slices.Insert(s.rest, 0, s.first), nil
}

// search is one call to dequeue.
type search struct {
	e     *Engine
	opts  DequeueOptions
	limit int

	def  Queue
	q    *queue
	w    *work
	pos  *position
	now  instant
	want pattern

	grouped bool  // the table's groups apply to this search
	resumed bool  // the last dequeue's snapshot has been used up
	began   int64 // the table's tick when the last pass from the head began
	missed  int64 // the same, for the last such pass that found nothing

	ahead readAhead
	first *Message
	rest  []*Message
}

func (s *search) filtered() bool { return s.opts.Correlation != "" || s.opts.Condition.Match != nil }

func (s *search) run(ctx context.Context, tx *txn.Tx, def Queue) error {
	if s.def, s.q = def, s.e.queue(def.ID); s.q == nil {
		return errNoQueue(def.Name)
	}
	spec := s.q.table.spec.Load()
	if err := s.check(spec); err != nil {
		return err
	}
	s.want = parsePattern(s.opts.Correlation)
	s.grouped = spec.Grouped && def.Body.Kind == Normal && !s.filtered() && s.opts.ID == MsgID{}
	if err := s.takePosition(); err != nil {
		return err
	}
	if !s.opts.Immediate || s.opts.Mode == Browse {
		return s.await(ctx, tx)
	}
	tx = s.e.txns.Begin(tx)
	defer tx.Abandon()
	if err := s.await(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// check refuses what the queue's definition rules out.
func (s *search) check(spec *TableSpec) error {
	o, name, kind := &s.opts, s.def.Name, s.def.Body.Kind
	named, byID := o.Consumer != Agent{}, o.ID != MsgID{}
	switch {
	case o.Wait < 0 && o.Wait != Forever:
		return errNegativeWait(o.Wait)
	case kind == NonPersistent:
		return ora.Errorf(25249, "dequeue failed, dequeue not allowed for queue %s", name)
	case byID && s.filtered():
		return ora.Errorf(25240, "message ID and dequeue condition/correlation ID specified in dequeue options")
	case kind == Exception && named:
		return ora.Errorf(25243, "CONSUMER_NAME cannot be specified when dequeuing from exception queue %s", name)
	case kind == Exception && spec.oracle8() && !byID:
		return ora.Errorf(25239, "message ID not supplied when dequeuing from exception queue %s", name)
	case kind == Normal && spec.MultipleConsumers && !named:
		return ora.Errorf(25231, "cannot dequeue because CONSUMER_NAME not specified")
	case !spec.MultipleConsumers && named:
		return errSingleConsumer(name)
	case o.Navigation == NextTransaction && !spec.Grouped:
		return ora.Errorf(25234, "NEXT_TRANSACTION navigation option invalid for queue table %s", s.q.table.name)
	case o.Delivery == Persistent:
		return nil
	case o.Delivery == Buffered && !s.def.Body.takesBuffered(o.Consumer):
		return ora.Errorf(25295, "Subscriber is not allowed to dequeue buffered messages")
	}
	return checkBuffered(spec, o.Immediate)
}

// await makes attempts until one succeeds or the wait runs out.
func (s *search) await(ctx context.Context, tx *txn.Tx) error {
	var deadline time.Time
	var sleeper *waiter
	for {
		if err := s.attempt(ctx, tx); s.first != nil || err != nil {
			if sleeper != nil && (err != nil || s.opts.Delivery == PersistentOrBuffered) {
				sleeper.passOn()
			}
			return err
		}
		if s.opts.Wait == 0 {
			break
		}
		if sleeper == nil {
			sleeper = s.newWaiter()
			deadline = s.e.deadline(s.opts.Wait)
		}
		if woken, err := sleeper.sleep(ctx, s.began, deadline); err != nil {
			return err
		} else if !woken {
			break
		}
	}
	s.pos.valid = false
	return ora.Errorf(25228, "timeout or end-of-fetch during message dequeue from %s", s.def.Name)
}

// attempt dequeues what is there now. If that is nothing it leaves no lock behind,
// or a consumer that waits for ever would keep the queue from being altered.
func (s *search) attempt(ctx context.Context, tx *txn.Tx) error {
	defer s.ahead.close()
	sp := tx.Savepoint()
	s.w = s.e.participantOf(tx).in(s.q.table)
	err := s.collect(ctx, tx)
	if err != nil || s.first == nil {
		s.first = nil
		s.w.undo(sp, false, nil)
		_ = tx.RollbackTo(sp) // no retry is left to count, so it cannot fail
	}
	return err
}

func (s *search) collect(ctx context.Context, tx *txn.Tx) (err error) {
	if s.opts.Mode != Browse {
		if err := tx.Writable(); err != nil {
			return err
		}
		if _, _, err := s.e.use(ctx, tx, s.def); err != nil {
			return err
		}
	}
	t := s.q.table
	s.now = s.e.now()
	overdue := t.overdue(s.now)
	if s.first, err = s.find(ctx); overdue && s.first == nil && (err == nil || ora.Code(err) == codeNoSuchMessage) {
		// The time manager is a moment behind. Do its work sooner than tell a
		// consumer that a message which is due is not there.
		t.tend()
		s.first, err = s.find(ctx)
	}
	s.resumed = true
	for m := s.first; m != nil && err == nil && 1+len(s.rest) < s.limit; {
		if m, err = s.findMore(ctx); m != nil {
			s.rest = append(s.rest, m)
		}
	}
	return err
}

// errClosed returns why the search may not use its queue, or nil. The table is
// locked.
func (s *search) errClosed() error {
	switch {
	case s.q.dropped():
		return errNoQueue(s.def.Name)
	case !s.q.open(s.w, Directions{Dequeue: true}):
		return ora.Errorf(25226, "dequeue failed, queue %s is not enabled for dequeue", s.def.Name).
			WithHint("%s is stopped; call DBMS_AQADM.START_QUEUE.", s.def.Name.Name)
	}
	return nil
}

func (e *Engine) deadline(wait time.Duration) time.Time {
	if wait == Forever {
		return time.Time{}
	}
	return e.clock.Now().Add(wait)
}

func errSingleConsumer(name catalog.Name) error {
	return ora.Errorf(24039, "Queue %s not created in queue table for multiple consumers", name)
}
