package driver

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// EnqueueOptions are a message's properties. Durations are rounded up to whole
// seconds.
type EnqueueOptions struct {
	// Priority orders messages, smallest first, on a queue that is sorted by it.
	// Zero is a priority like any other, and comes before PL/SQL's default of 1.
	Priority int

	// Delay holds the message back.
	Delay time.Duration

	// Expiration moves the message to the exception queue if it is still there
	// this long after it became ready. Zero means never.
	Expiration time.Duration

	// Correlation is a label that a dequeue can select by.
	Correlation string

	// Recipients replace the subscribers of a multi-consumer queue.
	Recipients []string

	// ExceptionQueue replaces the queue table's own.
	ExceptionQueue string
}

// The loose records that the typed API passes in place of AQ's own.
var (
	propertiesType = looseRecord("PRIORITY", "DELAY", "EXPIRATION", "CORRELATION", "RECIPIENT_LIST", "EXCEPTION_QUEUE")
	agentType      = looseRecord("NAME")
)

func looseRecord(names ...string) func() *value.Type {
	return sync.OnceValue(func() *value.Type { return value.LooseRecordType(names) })
}

func (o *EnqueueOptions) properties() value.Value {
	expiration, recipients := seconds(Forever), value.Null
	if o.Expiration != 0 {
		expiration = seconds(o.Expiration)
	}
	if len(o.Recipients) > 0 {
		agents := make([]value.Value, len(o.Recipients))
		for i, name := range o.Recipients {
			agents[i] = value.NewObject(agentType(), []value.Value{value.String(name)})
		}
		recipients = value.LooseList(agents)
	}
	return value.NewObject(propertiesType(), []value.Value{
		value.Int(o.Priority), seconds(max(o.Delay, 0)), expiration,
		value.String(o.Correlation), recipients, value.String(o.ExceptionQueue),
	})
}

// propertiesOf returns options as a MESSAGE_PROPERTIES_T.
func (c *conn) propertiesOf(o *EnqueueOptions) (_ value.Value, err error) {
	last := &c.typed
	if last.properties.IsNull() || !last.enqueue.same(o) {
		last.enqueue = *o
		last.properties, err = aqtype.MessageProperties.Convert(o.properties(), c.sess.Status().NLS)
	}
	return last.properties, err
}

// same is false if there are recipients, which the caller may have changed in place.
func (o *EnqueueOptions) same(p *EnqueueOptions) bool {
	return o.Priority == p.Priority && o.Delay == p.Delay && o.Expiration == p.Expiration &&
		o.Correlation == p.Correlation && o.ExceptionQueue == p.ExceptionQueue && len(o.Recipients)+len(p.Recipients) == 0
}

const (
	enqueueOne = `DECLARE options SYS.DBMS_AQ.ENQUEUE_OPTIONS_T;
BEGIN SYS.DBMS_AQ.ENQUEUE(:queue, options, :properties, :payload, :id); END;`

	enqueueMany = `DECLARE
  options SYS.DBMS_AQ.ENQUEUE_OPTIONS_T;
  ids     SYS.DBMS_AQ.MSGID_ARRAY_T;
  n       PLS_INTEGER;
BEGIN
  n := SYS.DBMS_AQ.ENQUEUE_ARRAY(:queue, options, :count, :properties, :payloads, ids);
  :ids := ids;
END;`
)

// Enqueue adds a message.
func (q Queue[T]) Enqueue(ctx context.Context, db Executor, payload T, opts EnqueueOptions) (id MessageID, err error) {
	err = q.send(ctx, db, enqueueOne, func(c *conn, asObject bool) error {
		v, err := encode(payload, asObject)
		if err != nil {
			return err
		}
		properties, err := c.propertiesOf(&opts)
		if err != nil {
			return err
		}
		result, err := c.run(ctx, enqueueOne, c.typed.bind(q.name(), input(properties), input(v), output()), nil)
		if err == nil {
			id = idOf(result.Outs[3].Value)
		}
		return err
	})
	return id, err
}

// EnqueueBatch adds a message for each payload, all with the same options. It
// adds all of them or none.
func (q Queue[T]) EnqueueBatch(ctx context.Context, db Executor, payloads []T, opts EnqueueOptions) (ids []MessageID, err error) {
	if len(payloads) == 0 {
		return nil, nil
	}
	err = q.send(ctx, db, enqueueMany, func(c *conn, asObject bool) (err error) {
		list := make([]value.Value, len(payloads))
		for i, payload := range payloads {
			if list[i], err = encode(payload, asObject); err != nil {
				return err
			}
		}
		result, err := c.run(ctx, enqueueMany, c.typed.bind(q.name(), session.Bind{Value: value.Int(len(list))},
			input(value.LooseList([]value.Value{opts.properties()})), input(value.LooseList(list)), output()), nil)
		if err != nil {
			return err
		}
		ids = make([]MessageID, 0, len(list))
		for _, id := range result.Outs[4].Value.Collection().All() {
			ids = append(ids, idOf(id))
		}
		return nil
	})
	return ids, err
}

// send calls enqueue with the payloads as bytes and then, if the queue wants
// objects, with objects. A queue refuses before it has done anything. The other
// order would not do: a JSON queue takes an object too, under the wrong names.
func (q Queue[T]) send(ctx context.Context, db Executor, label string, enqueue func(c *conn, asObject bool) error) error {
	return onQueue(ctx, db, label, func(c *conn) error {
		if isVerbatim(reflect.TypeFor[T]()) {
			return enqueue(c, false)
		}
		if c.inTx && c.objectQueue == string(q) {
			return enqueue(c, true)
		}
		err := enqueue(c, false)
		if isWrongPayload(err) {
			if err = enqueue(c, true); err == nil {
				c.objectQueue = string(q)
			}
		}
		return err
	})
}

func isWrongPayload(err error) bool {
	for ; ora.Code(err) != 0; err = ora.From(err).Unwrap() { // an array's error wraps its element's
		if ora.Code(err) == codePayloadType {
			return true
		}
	}
	return false
}
