package notify

import (
	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

const codeNoSuchMessage = 25263

// notification is what a callback of any kind is told.
type notification struct {
	*registration
	reason reason
	count  int // of a group's events

	message *engine.Message // nil for a post, a summary or a timeout
	ids     []engine.MsgID  // of a summary's messages
	payload value.Value     // RAW, or an object from a non-persistent queue
}

// compose reads what a delivery is to say, in a session of its registration's owner.
func compose(s *state.Session, d *delivery) (*notification, error) {
	n := &notification{registration: d.to.Body, reason: d.reason}
	if d.reason == timedOut {
		return n, nil
	}
	q, ofQueue := engine.Queues.ByID(s.Catalog(), d.to.Parent)
	if ofQueue && !s.Rights().HasObject(catalog.Dequeue, q.Object) {
		return nil, ora.Errorf(ora.CodePrivileges, "insufficient privileges: %s may no longer dequeue from %s", s.User, q.Name)
	}
	if d.reason == grouped {
		if n.count = len(d.notices); n.Grouping.Type == aqtype.GroupingTypeSummary {
			return n, n.summarize(s, d)
		}
	}
	e, err := d.notices[len(d.notices)-1].read(s.DB.Txns, d.to.ID)
	if err != nil {
		return nil, err
	}
	if n.payload = value.Raw(e.Payload); !n.Subscription.isAnonymous() {
		n.message = e.message()
	}
	if ofQueue && q.Body.Kind == engine.NonPersistent {
		n.payload, err = value.Any.Decode(e.Payload, s.Host.Type)
	}
	return n, err
}

func (n *notification) summarize(s *state.Session, d *delivery) error {
	if n.Subscription.isAnonymous() {
		return nil
	}
	for _, each := range d.notices {
		e, err := each.read(s.DB.Txns, d.to.ID)
		if err != nil {
			return err
		}
		n.ids = append(n.ids, e.ID)
	}
	return nil
}

// call calls the registration's procedure. As in Oracle, its parameters must have these names.
func (n *notification) call(s *state.Session) error {
	info, err := n.info(s)
	if err != nil {
		return err
	}
	payload, err := n.presentedPayload(s)
	if err != nil {
		return err
	}
	defer s.DidReset() // the next call starts at the head of each queue
	s.Own.Schema, s.Auth.Schema = n.Schema, n.Schema
	return s.Host.Run(
		"BEGIN "+n.Callback.Target+"(context => :1, reginfo => :2, descr => :3, payload => :4, payloadl => :5); END;",
		[]value.Value{value.Raw(n.Context), info, n.descriptor(), payload, value.Int(len(payload.Str()))})
}

// unlessGone undoes a procedure that failed for want of a message, and forgives it
// if the message has left its queue. No retry could then succeed, and each would
// hide in the log the failure that used up the message's own retries.
func (n *notification) unlessGone(s *state.Session, d *delivery, failure error) error {
	if err := s.Host.Rollback(); err != nil {
		return err
	}
	q, ofQueue := engine.Queues.ByID(s.Catalog(), d.to.Parent)
	if !ofQueue || n.message == nil {
		return failure
	}
	table, _ := engine.Tables.ByID(s.Catalog(), q.Parent)
	snapshot := s.Tx.View()
	defer snapshot.Release()
	for row, err := range s.DB.Engine.Scan(s.Tx, snapshot, table, engine.ScanOptions{ID: n.message.ID}) {
		if err != nil || row.Queue.ID == q.ID {
			return failure
		}
	}
	return nil
}

func (n *notification) presentedPayload(s *state.Session) (value.Value, error) {
	switch {
	case n.Callback.XML:
		text, err := n.document(&s.NLS)
		return value.String(text), err
	case n.payload.Kind() == value.KindRaw:
		return n.payload, nil
	}
	return value.Null, nil
}

// descriptor returns the notification's AQ$_DESCRIPTOR.
func (n *notification) descriptor() value.Value {
	descriptor := aqtype.Descriptor.New()
	f := descriptor.Object().Fields
	f[aqtype.DescriptorGenDesc] = value.NewObject(aqtype.NtfnDescriptor, []value.Value{value.Int(n.reason)})
	f[aqtype.DescriptorNtfnsRecdInGrp] = value.Int(n.count)
	if sub := n.Subscription; !sub.isAnonymous() {
		f[aqtype.DescriptorQueueName] = value.String(queuing.Quote(sub.Queue))
		if sub.Consumer != "" {
			f[aqtype.DescriptorConsumerName] = value.String(queuing.Spell(sub.Consumer))
		}
	}
	if n.message != nil {
		f[aqtype.DescriptorMsgID], f[aqtype.DescriptorMsgProp] = queuing.MsgIDValue(n.message.ID), queuing.MsgProp(n.message)
	}
	if n.ids != nil {
		ids := make([]value.Value, len(n.ids))
		for i, id := range n.ids {
			ids[i] = queuing.MsgIDValue(id)
		}
		f[aqtype.DescriptorMsgIDArray] = value.NewCollection(aqtype.NtfnMsgIDArray, ids).Value()
	}
	return descriptor
}
