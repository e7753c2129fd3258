package aq

import (
	"context"
	"slices"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

func enqueueArray(s *state.Session, args arguments, declared *value.Type) (int, error) {
	name, options, size, msgids := args[0], args[1], args[2].Int(), &args[5]
	properties, payloads := args[3].Collection().Elements(), args[4].Collection().Elements()
	var p producer
	if err := p.open(s, name.Str(), options, declared.Elem); err != nil {
		return 0, err
	}
	switch err := checkArray(declared, size); {
	case err != nil:
		return 0, err
	case len(payloads) < size:
		return 0, errArrayTooSmall(len(payloads))
	case len(properties) < size && len(properties) != 1:
		return 0, ora.Errorf(25286, "Invalid number of elements in the message properties array").
			WithHint("It needs an element for each of the %d payloads, or one for all.", size)
	}
	messages, failure := p.composeAll(properties, payloads[:size])
	ids, err := s.DB.Engine.EnqueueArray(s.Ctx, s.Tx, p.queue.Queue, messages, p.options)
	if err == nil {
		err = failure
	}
	if err != nil {
		return 0, errElement(len(ids)+1, err)
	}
	*msgids = msgIDArray(ids)
	return len(ids), nil
}

// composeAll returns the messages before the first that fails, and its error.
func (p *producer) composeAll(properties, payloads []value.Value) ([]engine.Message, error) {
	messages := make([]engine.Message, len(payloads))
	for i, payload := range payloads {
		if err := p.compose(&messages[i], properties[min(i, len(properties)-1)], payload); err != nil {
			return messages[:i], err
		}
	}
	return messages, nil
}

// callFailures are the errors that say nothing about the element at which they arose.
var callFailures = []int{
	ora.CodeCancelled, ora.CodeDeadlock, 24010, 25206, 25207, 25217, 25219, 25292, 25298, 25335,
}

func errElement(index int, err error) error {
	if slices.Contains(callFailures, ora.Code(err)) {
		return err
	}
	e := ora.From(err)
	return ora.Errorf(25326, "Array enqueue operation failed for message at index %d: %s", index, e.Summary()).
		WithCause(err).WithHint("%s", e.Hint())
}

func dequeueArray(s *state.Session, args arguments, declared *value.Type) (int, error) {
	name, options, size := args[0], args[1], args[2].Int()
	c, opts, err := openConsumer(s, name.Str(), options, declared.Elem)
	if err != nil {
		return 0, err
	}
	if err := checkArray(declared, size); err != nil {
		return 0, err
	}
	if declared.Shape == value.Varray && declared.Limit < size {
		return 0, errArrayTooSmall(declared.Limit)
	}
	b := newBatch(c, &s.Memory, size)
	opts.Accept = b.add
	if _, err := s.DB.Engine.DequeueArray(s.Ctx, s.Tx, c.queue.Queue, opts, size); err != nil {
		return 0, err
	}
	args[3] = value.NewCollection(aqtype.MessagePropertiesArray, b.properties).Value()
	args[4] = value.NewCollection(declared, b.payloads).Value()
	args[5] = msgIDArray(b.ids)
	return len(b.ids), nil
}

// batch collects the messages of an array dequeue.
type batch struct {
	consumer
	memory *state.Memory

	properties, payloads []value.Value
	ids                  []engine.MsgID
	bytes                int
}

func newBatch(c consumer, memory *state.Memory, size int) *batch {
	n := min(size, 128) // a caller may ask for far more than there is
	return &batch{
		consumer: c, memory: memory,
		properties: make([]value.Value, 0, n), payloads: make([]value.Value, 0, n), ids: make([]engine.MsgID, 0, n),
	}
}

func (b *batch) add(_ context.Context, m *engine.Message) error {
	properties, payload, err := b.read(m)
	if err != nil {
		return err
	}
	if b.bytes += properties.Size() + payload.Size(); b.memory.Limit > 0 && b.bytes > b.memory.Limit {
		return b.memory.Exceeded()
	}
	if b.queue.Table.Body.Grouped {
		properties.Object().Fields[aqtype.MessageTransactionGroup] = value.String(queuing.TransactionName(m.Transaction))
	}
	b.properties, b.payloads, b.ids = append(b.properties, properties), append(b.payloads, payload), append(b.ids, m.ID)
	return nil
}

func checkArray(payloads *value.Type, size int) error {
	switch {
	case payloads.Shape == value.Associative:
		return ora.Errorf(25330, "PL/SQL associative arrays may not be used with AQ array operations").
			WithHint("Declare %s as a VARRAY or a nested table.", payloads)
	case size <= 0:
		return ora.Errorf(25327, "Array size is invalid")
	}
	return nil
}

func errArrayTooSmall(size int) error {
	return ora.Errorf(25328, "PAYLOAD_ARRAY argument size %d is smaller than array size", size)
}

func msgIDArray(ids []engine.MsgID) value.Value {
	elems := make([]value.Value, len(ids))
	for i := range ids {
		elems[i] = value.Raw(ids[i][:])
	}
	return value.NewCollection(aqtype.MsgIDArray, elems).Value()
}
