package driver

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/aqsh-db/aqsh/internal/govalue"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Executor is a *sql.DB, *sql.Conn or *sql.Tx of this driver, or a wrapper of
// one. On a Tx a call is part of the transaction; on the others it commits.
type Executor interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// on runs call on the connection behind db. The label is for wrappers that log.
func on(ctx context.Context, db Executor, label string, call native) error {
	_, err := db.ExecContext(ctx, label, call)
	return err
}

// onQueue is on for a call that runs one of this package's own blocks.
func onQueue(ctx context.Context, db Executor, label string, call native) error {
	return on(ctx, db, label, func(c *conn) error {
		defer clear(c.typed.binds[:]) // which hold the payloads
		return c.check(ctx, withoutOwnLine(call(c)))
	})
}

// typedCalls is what a connection keeps from one call of a [Queue] to the next. A
// worker repeats its options, and building their record is a good part of a call.
type typedCalls struct {
	binds      [6]session.Bind
	enqueue    EnqueueOptions
	properties value.Value // made from enqueue, or NULL
	dequeue    DequeueOptions
	options    value.Value // made from dequeue, or NULL
}

func (t *typedCalls) bind(binds ...session.Bind) []session.Bind { return append(t.binds[:0], binds...) }

// withoutOwnLine drops an ORA-06512 line that points into a block which the
// caller never saw. A longer stack leads to code of theirs, and stays.
func withoutOwnLine(err error) error {
	if e, ok := errors.AsType[*ora.Error](err); ok && len(e.Stack()) == 1 {
		return ora.Errorf(e.Code(), "%s", e.Message()).WithHint("%s", e.Hint()).WithCause(e.Unwrap())
	}
	return err
}

// Queue is the name of a queue whose payloads are read and written as T.
//
//	const orders = driver.Queue[Order]("orders")
//
// A []byte or a string travels as it is, on a RAW or JSON queue. A struct
// travels as an object on a queue of an object type, matched as any struct
// argument is. On other queues it travels, like any other T, as JSON.
type Queue[T any] string

func (q Queue[T]) name() session.Bind { return session.Bind{Value: value.String(string(q))} }

// MessageID identifies a message.
type MessageID [16]byte

// String returns the ID in hexadecimal, as Oracle shows it.
func (id MessageID) String() string { return fmt.Sprintf("%X", id[:]) }

// Value lets an ID be an argument, where it is a RAW(16).
func (id MessageID) Value() (sqldriver.Value, error) { return id[:], nil }

// Scan reads an ID from a RAW(16) column, such as a queue view's MSG_ID.
func (id *MessageID) Scan(src any) error {
	raw, ok := src.([]byte)
	if !ok || len(raw) != len(id) {
		return fmt.Errorf("a message ID is 16 bytes, not this %T", src)
	}
	*id = MessageID(raw)
	return nil
}

func idOf(v value.Value) (id MessageID) {
	copy(id[:], v.Bytes())
	return id
}

// Forever is a wait or a retention without a limit.
const Forever time.Duration = -1

// seconds returns d as AQ counts time: in whole seconds, rounded up.
func seconds(d time.Duration) value.Value {
	switch {
	case d == Forever:
		return value.Int(-1)
	case d < 0:
		return value.Int(min(d/time.Second, -2)) // for the database to refuse
	}
	return value.Int(d/time.Second + min(1, d%time.Second))
}

// QueueOptions describe a queue for [Queue.Create].
type QueueOptions struct {
	// PayloadType is RAW, JSON or the name of an object type. The default is
	// RAW for a queue of []byte or string, and otherwise JSON.
	PayloadType string

	// MultipleConsumers gives each subscriber its own delivery of each message.
	MultipleConsumers bool

	// MaxAttempts is how often a message is delivered before it moves to the
	// exception queue. The default is 6: the first delivery and Oracle's 5 retries.
	MaxAttempts int

	// RetryDelay is how long a message waits after a delivery is rolled back.
	RetryDelay time.Duration

	// Retention is how long a consumed message stays visible in the queue's views.
	Retention time.Duration
}

const createQueue = `DECLARE
  table_exists EXCEPTION;
  queue_exists EXCEPTION;
  PRAGMA EXCEPTION_INIT(table_exists, -24001);
  PRAGMA EXCEPTION_INIT(queue_exists, -24006);
  queue_table VARCHAR2(300) := REGEXP_REPLACE(:name, '("?)$', '_QT\1', 1, 1);
BEGIN
  BEGIN
    SYS.DBMS_AQADM.CREATE_QUEUE_TABLE(queue_table, :payload, sort_list => 'PRIORITY,ENQ_TIME', multiple_consumers => :multiple);
  EXCEPTION WHEN table_exists THEN NULL;
  END;
  BEGIN
    SYS.DBMS_AQADM.CREATE_QUEUE(:name, queue_table, max_retries => :retries, retry_delay => :delay, retention_time => :retention);
  EXCEPTION WHEN queue_exists THEN NULL;
  END;
  SYS.DBMS_AQADM.START_QUEUE(:name);
END;`

// Create makes sure that the queue exists and is started, so a program can call
// it each time it starts. A new queue is ordered by priority and then by age,
// in a queue table named after it with _QT added. One that exists keeps its
// options. Like all DDL, Create commits.
func (q Queue[T]) Create(ctx context.Context, db Executor, opts QueueOptions) error {
	switch {
	case opts.PayloadType != "":
	case isVerbatim(reflect.TypeFor[T]()):
		opts.PayloadType = "RAW"
	default:
		opts.PayloadType = "JSON"
	}
	retries := sql.Null[int]{V: opts.MaxAttempts - 1, Valid: opts.MaxAttempts != 0}
	_, err := db.ExecContext(ctx, createQueue, string(q), opts.PayloadType, opts.MultipleConsumers,
		retries, opts.RetryDelay.Seconds(), seconds(opts.Retention).Int())
	return err
}

const subscribe = `DECLARE
  subscribed EXCEPTION;
  PRAGMA EXCEPTION_INIT(subscribed, -24034);
  agent SYS.AQ$_AGENT := SYS.AQ$_AGENT(:consumer, NULL, NULL);
BEGIN
  SYS.DBMS_AQADM.ADD_SUBSCRIBER(:name, agent, rule => :rule);
EXCEPTION WHEN subscribed THEN
  SYS.DBMS_AQADM.ALTER_SUBSCRIBER(:name, agent, rule => :rule);
END;`

// Subscribe makes sure that a consumer gets, from now on, the messages of a
// multi-consumer queue that match a rule such as "priority < 3". An empty rule
// matches all. Like all DDL, Subscribe commits.
func (q Queue[T]) Subscribe(ctx context.Context, db Executor, consumer, rule string) error {
	_, err := db.ExecContext(ctx, subscribe, consumer, string(q), rule)
	return err
}

// isVerbatim reports whether payloads of type t are their own bytes.
func isVerbatim(t reflect.Type) bool {
	return t.Kind() == reflect.String || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// encode returns a payload as an object if asObject is set, and otherwise as bytes.
func encode[T any](payload T, asObject bool) (value.Value, error) {
	switch t := reflect.TypeFor[T](); {
	case t.Kind() == reflect.String:
		return govalue.OwnBytes([]byte(reflect.ValueOf(payload).String()))
	case asObject || isVerbatim(t):
		return govalue.From(payload)
	}
	text, err := json.Marshal(payload)
	if err != nil {
		return value.Null, ora.Errorf(codeInconsistent, "cannot write the payload as JSON: %w", err)
	}
	return govalue.OwnBytes(text)
}

// decode is the inverse of encode.
func decode[T any](payload *T, v value.Value, nls *value.NLS) error {
	switch t := reflect.TypeFor[T](); {
	case v.IsNull():
		return nil
	case v.Kind().IsComposite() && isVerbatim(t):
		return ora.Errorf(codePayloadType, "user_data type and queue type do not match: read a %s into a struct, not a %s", v.Type(), t)
	case v.Kind().IsComposite():
		return govalue.Assign(payload, v, nls)
	case !isVerbatim(t):
		return govalue.Unmarshal(payload, v)
	}
	b, err := govalue.Bytes(v, nls)
	if dest := reflect.ValueOf(payload).Elem(); dest.Kind() == reflect.String {
		dest.SetString(string(b))
	} else {
		dest.SetBytes(b)
	}
	return err
}

// input and output are binds whose types come from where they are used, so that
// one compiled statement serves every call.
func input(v value.Value) session.Bind { return session.Bind{Value: v, Type: value.Any} }
func output() session.Bind             { return session.Bind{Type: value.Any, Out: true} }
