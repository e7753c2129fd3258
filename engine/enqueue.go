package engine

import (
	"bytes"
	"context"
	"slices"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Limits on one message.
const (
	maxPayload             = 64 << 20
	maxRecipients          = 1024
	maxRecipientsAtAddress = 32
	maxShardedPriority     = 9
)

// enqueueOverhead is what a message adds to its transaction beyond its bytes.
const enqueueOverhead = 96

// EnqueueOptions say how to enqueue. The zero value adds a persistent message at
// its place in the order, as part of the caller's transaction.
type EnqueueOptions struct {
	// Immediate enqueues in an autonomous transaction.
	Immediate bool

	// Buffered keeps the message in memory, at no cost of a sync. It needs
	// Immediate.
	Buffered bool

	// Top puts the message ahead of all others, and Before ahead of one.
	Top    bool
	Before MsgID

	// NewGroup makes the message the first of another group, in a grouped table.
	// That group takes its place now, even if the table's order is by commit.
	NewGroup bool

	// Rule reports whether a message satisfies a subscriber's rule. It is needed
	// if any subscriber has one.
	Rule func(ctx context.Context, s *Subscriber, m *Message) (bool, error)
}

func (o *EnqueueOptions) deviates() bool { return o.Top || o.Before != MsgID{} }

// Enqueue adds a message to a queue. If it fails, the transaction is as it was.
func (e *Engine) Enqueue(ctx context.Context, tx *txn.Tx, q Queue, m *Message, opts EnqueueOptions) (id MsgID, err error) {
	if opts.Immediate {
		tx = e.txns.Begin(tx)
		defer tx.Abandon()
	}
	if id, err = e.enqueue(ctx, tx, q, m, &opts); err == nil && opts.Immediate {
		err = tx.Commit()
	}
	if err != nil {
		return MsgID{}, err
	}
	return id, nil
}

// EnqueueArray enqueues messages in turn until one fails. It returns the ids of
// those before it, which stay enqueued.
func (e *Engine) EnqueueArray(ctx context.Context, tx *txn.Tx, q Queue, messages []Message, opts EnqueueOptions) (ids []MsgID, err error) {
	if opts.Buffered && len(messages) > 1 {
		return nil, errBufferedArray()
	}
	if opts.Immediate {
		tx = e.txns.Begin(tx)
		defer tx.Abandon()
	}
	ids = make([]MsgID, 0, len(messages))
	for i := 0; i < len(messages) && err == nil; i++ {
		var id MsgID
		if id, err = e.enqueue(ctx, tx, q, &messages[i], &opts); err == nil {
			ids = append(ids, id)
		}
	}
	if opts.Immediate {
		if err := tx.Commit(); err != nil {
			return nil, err
		}
	}
	return ids, err
}

// use locks a queue's definition for the rest of tx, and returns the version
// that is then current, with the queue's index.
func (e *Engine) use(ctx context.Context, tx *txn.Tx, def Queue) (Queue, *queue, error) {
	obj, err := e.catalog.Use(ctx, tx, def.Object)
	if err != nil {
		return Queue{}, nil, err
	}
	current, ok := Queues.Of(obj)
	q := e.queue(def.ID)
	if !ok || q == nil {
		return Queue{}, nil, errNoQueue(def.Name)
	}
	return current, q, nil
}

// letter is a message on its way into a queue.
type letter struct {
	q          *queue
	def        Queue
	spec       *TableSpec
	opts       *EnqueueOptions
	recipients []Agent // none in a single-consumer queue
	record     record
	relative   delivery // that it goes before
}

func (e *Engine) enqueue(ctx context.Context, tx *txn.Tx, def Queue, m *Message, opts *EnqueueOptions) (id MsgID, err error) {
	sp := tx.Savepoint()
	defer func() {
		if err != nil {
			_ = tx.RollbackTo(sp) // nothing was dequeued since, so it cannot fail
		}
	}()
	l := letter{opts: opts}
	if l.def, l.q, err = e.use(ctx, tx, def); err != nil {
		return id, err
	}
	t := l.q.table
	l.spec = t.spec.Load()
	if err := l.check(m); err != nil {
		return id, err
	}
	p := e.participantOf(tx)
	if !l.q.admits(p.in(t), Directions{Enqueue: true}) {
		return id, errEnqueueDisabled(l.def.Name)
	}
	if l.recipients, err = l.address(ctx, m); err != nil {
		return id, err
	}
	if l.def.Body.Kind == NonPersistent {
		return l.broadcast(m), nil
	}
	w := p.in(t)
	if err := l.checkDeviation(w, m); err != nil {
		return id, err
	}
	if need := e.deliveries.Load() + int64(max(1, len(l.recipients))); need*deliveryCost > e.opts.MaxIndexBytes {
		return id, ora.Errorf(4031, "unable to allocate memory for a message in queue %s: the index has reached its budget of %d bytes", l.def.Name, e.opts.MaxIndexBytes).
			WithHint("Dequeue or purge messages, or raise the memory budget.")
	}
	return l.post(w, m)
}

func errEnqueueDisabled(name catalog.Name) error {
	return ora.Errorf(25207, "enqueue failed, queue %s is disabled from enqueueing", name).
		WithHint("%s is stopped; call DBMS_AQADM.START_QUEUE.", name.Name)
}

func errPayloadTooLarge(size int) error {
	return ora.Errorf(25236, "buffer too small for user data: a payload of %d bytes is over the limit of %d", size, maxPayload)
}

// check refuses what the queue's definition rules out.
func (l *letter) check(m *Message) error {
	name := l.def.Name
	switch kind := l.def.Body.Kind; {
	case m.Delay < 0:
		return ora.Errorf(25203, "invalid value %v, DELAY should be non-negative", m.Delay.Seconds())
	case m.Expires && m.Expiration < 0:
		return ora.Errorf(25209, "invalid value %v, EXPIRATION should be non-negative or NEVER", m.Expiration.Seconds())
	case len(m.Payload) > maxPayload:
		return errPayloadTooLarge(len(m.Payload))
	case m.Sender.Protocol != 0:
		return ora.Errorf(25312, "Cannot specify nonzero sender protocol")
	case kind == Exception:
		return ora.Errorf(25206, "enqueue failed, enqueue to exception queue %s not permitted", name)
	case kind == NonPersistent && !l.opts.Immediate:
		return ora.Errorf(25217, "enqueue failed, visibility must be IMMEDIATE for queue %s", name)
	case kind == NonPersistent && m.Delay != 0:
		return ora.Errorf(25218, "enqueue failed, delay must be zero for queue %s", name)
	case l.opts.deviates() && (kind == NonPersistent || l.spec.Order.byCommit() || l.spec.Sharded):
		return errNoDeviation(name)
	case l.spec.Secure && m.Sender.Name == "":
		return ora.Errorf(25224, "sender name must be specified for enqueue into secure queues")
	case l.spec.Sharded && (m.Priority < 0 || m.Priority > maxShardedPriority):
		return ora.Errorf(25322, "message priority is out of range").
			WithHint("Priorities in %s run from 0 to %d.", name.Name, maxShardedPriority)
	case l.opts.Buffered && (m.Delay != 0 || l.opts.deviates()):
		return ora.Errorf(25296, "Queue Table %s has a buffered queue %s", l.q.table.name, name).
			WithHint("A buffered message takes no delay and no sequence deviation.")
	case l.opts.Buffered:
		return checkBuffered(l.spec, l.opts.Immediate)
	}
	return nil
}

// address returns the message's recipients.
func (l *letter) address(ctx context.Context, m *Message) ([]Agent, error) {
	switch {
	case !l.spec.MultipleConsumers && len(m.Recipients) > 0:
		return nil, errSingleConsumer(l.def.Name)
	case !l.spec.MultipleConsumers:
		return nil, nil
	case len(m.Recipients) > 0:
		return m.Recipients, checkRecipients(m.Recipients, l.def.Body.Kind)
	}
	kind := Persistent
	if l.opts.Buffered {
		kind = Buffered
	}
	subscribers := l.def.Body.Subscribers
	recipients := make([]Agent, 0, len(subscribers))
	var shown *Message // a copy, so that m need not be on the heap for want of rules
	for i := range subscribers {
		s := &subscribers[i]
		wants := s.Delivery.admits(kind) || l.def.Body.Kind == NonPersistent
		if wants && s.Rule != "" {
			if l.opts.Rule == nil {
				return nil, ora.Errorf(ora.CodeInternal, "internal error: nothing evaluates the rule of subscriber %s", s.Agent)
			}
			if shown == nil {
				shown = new(*m)
			}
			var err error
			if wants, err = l.opts.Rule(ctx, s, shown); err != nil {
				return nil, err
			}
		}
		if wants {
			recipients = append(recipients, s.Agent)
		}
	}
	if len(recipients) == 0 {
		return nil, ora.Errorf(24033, "no recipients for message").
			WithHint("No subscriber of %s takes this message, and it has no recipient list.", l.def.Name.Name)
	}
	return recipients, nil
}

func checkRecipients(recipients []Agent, kind QueueKind) error {
	if len(recipients) > maxRecipients {
		return ora.Errorf(25251, "exceeded maximum number of recipients for message")
	}
	seen := make(map[Agent]bool, len(recipients))
	atAddress := make(map[string]int)
	for _, a := range recipients {
		atAddress[a.Address]++
		switch {
		case a.Name == "" && a.Address == "":
			return ora.Errorf(25216, "invalid recipient, either NAME or ADDRESS must be specified")
		case a.Address == "" && a.Protocol != 0:
			return errProtocolWithoutAddress()
		case seen[a]:
			return ora.Errorf(25232, "duplicate recipients specified for message").WithHint("%s is listed twice.", a)
		case a.Address != "" && kind == NonPersistent:
			return ora.Errorf(25250, "Cannot specify a remote recipient for the message")
		case a.Address != "" && atAddress[a.Address] > maxRecipientsAtAddress:
			return ora.Errorf(25238, "too many recipients specified for message destination %s", a.Address)
		}
		seen[a] = true
	}
	return nil
}

// broadcast shows a non-persistent message to the observer, and forgets it.
func (l *letter) broadcast(m *Message) MsgID {
	t := l.q.table
	now := t.e.now()
	id := t.msgID(t.e.nextSeq(now))
	if o := t.e.observer; o != nil && o.Watches(l.q.id) {
		sent := *m
		sent.Payload, sent.UserProperty, sent.Recipients = nil, bytes.Clone(m.UserProperty), nil
		sent.ID, sent.State, sent.Attempts, sent.EnqueueTime = id, Ready, 0, timeOf(now)
		payload := m.Payload
		read := func() ([]byte, error) { return bytes.Clone(payload), nil }
		if committed := o.Ready(nil, Arrival{l.def, &sent, slices.Clone(l.slots()), read}); committed != nil {
			committed()
		}
	}
	return id
}

var soleConsumer = []Agent{{}}

// slots returns the recipient in each slot.
func (l *letter) slots() []Agent {
	if len(l.recipients) == 0 {
		return soleConsumer
	}
	return l.recipients
}

// post encodes the message and puts it in the index.
func (l *letter) post(w *work, m *Message) (MsgID, error) {
	t, tx := l.q.table, w.owner.tx
	now := t.e.now()
	seq := t.e.nextSeq(now)
	l.describe(m, seq, now)
	if err := l.place(w, seq); err != nil {
		return MsgID{}, err
	}
	c := content{record: encodeRecord(&l.record, m, l.recipients, tx.ID())}
	if err := tx.Charge(len(c.record) + enqueueOverhead); err != nil {
		return MsgID{}, err
	}
	if l.record.flags&payloadApart != 0 {
		if err := tx.Charge(len(m.Payload)); err != nil {
			return MsgID{}, err
		}
		c.payload = bytes.Clone(m.Payload)
	}
	model := l.record.delivery(l.spec, seq, len(l.slots()))
	model.correlation = hashCorrelation(m.Correlation)
	if l.opts.Buffered {
		return t.msgID(seq), l.buffer(model, c, m.Sender)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if !l.q.open(w, Directions{Enqueue: true}) { // stopped while the rules ran
		return MsgID{}, errEnqueueDisabled(l.def.Name)
	}
	model.flags |= pending
	w.enqueues = append(w.enqueues, enqueue{content: c, first: l.q.deliver(model, l.slots(), w), stamp: tx.Stamp()})
	if l.spec.Grouped && (l.opts.NewGroup || w.groupIn(l.q) == nil) {
		w.groups = append(w.groups, group{l.q, tx.Stamp(), l.record})
	}
	return t.msgID(seq), nil
}

// describe fills in the record as for a message that stands by itself.
func (l *letter) describe(m *Message, seq int64, now instant) {
	r := &l.record
	*r = record{
		order: seq, queue: l.q.id, priority: m.Priority,
		enqueued: now, ready: min(later(now, m.Delay), never-1), delay: m.Delay, expiration: Forever,
	}
	if m.Expires {
		r.expiration = m.Expiration
	}
	if l.opts.Buffered {
		r.flags |= buffered
	}
	if len(m.Payload) > maxInlinePayload {
		r.flags |= payloadApart
	}
	if m.ExceptionQueue.Name != "" {
		r.flags |= namesException
	}
}

// delivery returns what all the deliveries of a new message have in common,
// apart from the hash of its correlation.
func (r *record) delivery(spec *TableSpec, seq int64, slots int) delivery {
	d := delivery{seq: seq, order: r.order, expiry: r.expiry(), slots: uint16(slots), flags: r.flags}
	if spec.Order.byPriority() {
		d.priority = r.priority
	}
	if r.delay > 0 {
		d.phase, d.at = waiting, r.ready
	}
	if r.path != nil {
		d.extra = &extra{path: r.path}
	}
	return d
}

// deliver adds a copy of model for each recipient, held by w unless that is nil,
// and returns the first.
func (q *queue) deliver(model delivery, recipients []Agent, w *work) (first *delivery) {
	for slot, agent := range recipients {
		d := new(model)
		d.slot, d.lane = uint16(slot), q.laneOf(agent)
		if w != nil {
			d.holder = w.holdOn(d.lane)
		}
		q.table.add(d)
		if slot == 0 {
			first = d
		}
	}
	return first
}
