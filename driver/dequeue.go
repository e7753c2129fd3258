package driver

import (
	"context"
	"slices"
	"time"

	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Message is a message that has been dequeued.
type Message[T any] struct {
	ID          MessageID
	Payload     T
	Priority    int
	Correlation string
	EnqueuedAt  time.Time // to the second

	// Attempts counts the earlier deliveries that were rolled back.
	Attempts int
}

// DequeueOptions say which message to take, and how long to wait for one.
type DequeueOptions struct {
	// Wait is how long to wait for a message: not at all by default, or Forever.
	Wait time.Duration

	// Consumer is required on a multi-consumer queue, and forbidden on others.
	Consumer string

	// Correlation selects by a LIKE pattern, and Condition by a WHERE clause
	// over priority, corrid and tab.user_data.
	Correlation, Condition string
}

var dequeueOptionsType = looseRecord("CONSUMER_NAME", "NAVIGATION", "WAIT", "CORRELATION", "DEQ_CONDITION")

func (o DequeueOptions) record() value.Value {
	const firstMessage = 1
	return value.NewObject(dequeueOptionsType(), []value.Value{
		value.String(o.Consumer), value.Int(firstMessage), seconds(o.Wait), value.String(o.Correlation), value.String(o.Condition),
	})
}

// optionsOf returns options as a DEQUEUE_OPTIONS_T.
func (c *conn) optionsOf(o DequeueOptions) (_ value.Value, err error) {
	last := &c.typed
	if last.options.IsNull() || last.dequeue != o {
		last.dequeue = o
		last.options, err = aqtype.DequeueOptions.Convert(o.record(), c.sess.Status().NLS)
	}
	return last.options, err
}

// Nothing follows the call in these blocks. A cancellation that arrived between
// it and a later statement would undo the dequeue, and charge a retry.
const (
	dequeueOne  = `BEGIN SYS.DBMS_AQ.DEQUEUE(:queue, :options, :properties, :payload, :id); END;`
	dequeueMany = `DECLARE n PLS_INTEGER;
BEGIN n := SYS.DBMS_AQ.DEQUEUE_ARRAY(:queue, :options, :count, :properties, :payloads, :ids); END;`
)

// Dequeue removes the message at the head of the queue, so a more urgent one is
// never passed over. If there is none, the error matches [ErrNoMessage].
//
// If the payload cannot be read as a T, the error says so. Outside a Tx the
// message then goes back, charged with a retry. In a Tx it has been removed:
// roll back to keep it.
func (q Queue[T]) Dequeue(ctx context.Context, db Executor, opts DequeueOptions) (m Message[T], err error) {
	err = q.receive(ctx, db, dequeueOne, opts, 1, func(outs []session.Out, nls *value.NLS) error {
		return m.fill(outs[0].Value, outs[1].Value, outs[2].Value, nls)
	})
	return m, err
}

// DequeueBatch is like Dequeue for up to limit messages. It waits only while
// there are none. A payload that cannot be read fails the whole batch.
func (q Queue[T]) DequeueBatch(ctx context.Context, db Executor, limit int, opts DequeueOptions) (batch []Message[T], err error) {
	err = q.receive(ctx, db, dequeueMany, opts, limit, func(outs []session.Out, nls *value.NLS) error {
		list := func(i int) []value.Value { return outs[i].Value.Collection().Elements() }
		properties, payloads, ids := list(0), list(1), list(2)
		batch = make([]Message[T], len(ids))
		for i := range batch {
			if err := batch[i].fill(properties[i], payloads[i], ids[i], nls); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return batch, nil
}

// receive runs one of the two dequeues, and gives collect the properties, payloads and ids.
//
// AQ waits in whole seconds, so any other wait is cut short from here. It ends
// with a look that does not wait, in case it was too short for a first one.
func (q Queue[T]) receive(ctx context.Context, db Executor, text string, opts DequeueOptions, limit int,
	collect func([]session.Out, *value.NLS) error,
) error {
	return onQueue(ctx, db, text, func(c *conn) error {
		try := func(ctx context.Context) error {
			options, err := c.optionsOf(opts)
			if err != nil {
				return err
			}
			binds := c.typed.bind(q.name(), input(options), output(), output(), output())
			if text == dequeueMany {
				binds = slices.Insert(binds, 2, session.Bind{Value: value.Int(limit)})
			}
			_, err = c.run(ctx, text, binds, func(outs []session.Out) error { return collect(outs[len(outs)-3:], c.sess.Status().NLS) })
			return err
		}
		if opts.Wait <= 0 || opts.Wait%time.Second == 0 {
			return try(ctx)
		}
		limited, stop := context.WithTimeout(ctx, opts.Wait)
		defer stop()
		err := try(limited)
		if ora.Code(err) == ora.CodeCancelled && ctx.Err() == nil {
			opts.Wait = 0
			err = try(ctx)
		}
		return err
	})
}

func (m *Message[T]) fill(properties, payload, id value.Value, nls *value.NLS) error {
	m.ID = idOf(id)
	m.Priority = properties.Field(aqtype.MessagePriority).Int()
	m.Correlation = properties.Field(aqtype.MessageCorrelation).Str()
	m.EnqueuedAt = properties.Field(aqtype.MessageEnqueueTime).Time()
	m.Attempts = properties.Field(aqtype.MessageAttempts).Int()
	if err := decode(&m.Payload, payload, nls); err != nil {
		e := ora.From(err)
		return ora.Errorf(e.Code(), "message %s: %s", m.ID, e.Message()).WithCause(badPayload{e})
	}
	return nil
}

// badPayload marks the error of a message that was dequeued but cannot be read.
type badPayload struct{ error }

func (e badPayload) Unwrap() error { return e.error }
