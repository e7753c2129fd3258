package jsonlines

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/anydata"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// maxLine has room for the largest payload in hexadecimal.
const maxLine = 256 << 20

// Import enqueues a message for each line of r that is not blank, in the
// session's transaction, and returns how many. If it fails, it enqueues none.
func Import(s *state.Session, queue string, r io.Reader) (int64, error) {
	q, err := queuing.Find(s, queue)
	if err == nil {
		err = q.MayEnqueue()
	}
	if err != nil {
		return 0, err
	}
	start := s.Tx.Savepoint()
	im := importer{session: s, queue: q, values: valueReader{session: s}}
	if err := im.readAll(r); err != nil {
		return 0, errors.Join(err, s.Tx.RollbackTo(start))
	}
	return im.enqueued, nil
}

type importer struct {
	session  *state.Session
	queue    *queuing.Queue
	values   valueReader
	group    string // of the last line
	enqueued int64
}

func (im *importer) readAll(r io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if err := cmp.Or(lines.Err(), im.session.Interrupted()); err != nil {
			break // what has been read of this line is not all of it
		}
		if text := bytes.TrimSpace(lines.Bytes()); len(text) > 0 {
			if err := im.enqueue(text); err != nil {
				return prefixed(fmt.Sprint("line ", number), err)
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return errInvalid("line %d: a line can have %d MiB", number, maxLine>>20)
	case err != nil:
		return ora.Errorf(29284, "file read error at line %d: %w", number, err)
	}
	return im.session.Interrupted()
}

func (im *importer) enqueue(text []byte) error {
	l, err := parseLine(text)
	if err != nil {
		return err
	}
	var m engine.Message
	if err := cmp.Or(im.setProperties(&m, l), setTimes(&m, l, im.session.Now()), setOrigin(&m, l), im.setPayload(&m, l)); err != nil {
		return err
	}
	opts := engine.EnqueueOptions{NewGroup: l.Group == "" || l.Group != im.group, Rule: im.queue.Rules()}
	im.group = l.Group
	im.enqueued++
	_, err = im.session.DB.Engine.Enqueue(im.session.Ctx, im.session.Tx, im.queue.Queue, &m, opts)
	return err
}

func parseLine(text []byte) (*line, error) {
	switch {
	case !utf8.Valid(text):
		return nil, errInvalid("the text is not UTF-8")
	case text[0] != '{':
		return nil, errInvalid(`a line must be a JSON object, such as {"payload": ...}`)
	}
	l := &line{Priority: 1}
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.DisallowUnknownFields()
	err := dec.Decode(l)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, errInvalid("%s cannot be the %.60s that is given", wrong.Field, wrong.Value)
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errInvalid("the JSON object does not end on this line")
	case err != nil:
		return nil, errInvalid("%.200s", strings.TrimPrefix(err.Error(), "json: "))
	case dec.InputOffset() < int64(len(text)):
		return nil, errInvalid("there is more after the JSON object")
	case l.Payload == nil:
		return nil, errInvalid(`there is no "payload"`).WithHint(`For a NULL one, write "payload": null.`)
	}
	return l, nil
}

// setProperties goes by way of a MESSAGE_PROPERTIES_T, so that a line is held to
// the same rules as a call of DBMS_AQ.ENQUEUE.
func (im *importer) setProperties(m *engine.Message, l *line) error {
	userProperty, err := im.values.read("user_property", anydata.Type, l.UserProperty)
	if err != nil {
		return err
	}
	recipients := make([]value.Value, len(l.Recipients))
	for i, a := range l.Recipients {
		recipients[i] = a.value()
	}
	properties := aqtype.MessageProperties.New()
	fields := properties.Object().Fields
	fields[aqtype.MessageUserProperty] = userProperty
	if l.Expiration != nil {
		fields[aqtype.MessageExpiration] = value.Int(*l.Expiration)
	}
	for _, given := range []struct {
		key   string
		field int
		v     value.Value
	}{
		{"priority", aqtype.MessagePriority, value.Int(l.Priority)},
		{"delay", aqtype.MessageDelay, value.Int(l.Delay)},
		{"correlation", aqtype.MessageCorrelation, value.String(l.Correlation)},
		{"exception_queue", aqtype.MessageExceptionQueue, value.String(l.ExceptionQueue)},
		{"sender", aqtype.MessageSenderID, l.Sender.value()},
		{"recipients", aqtype.MessageRecipientList, value.LooseList(recipients)},
	} {
		if fields[given.field], err = aqtype.MessageProperties.Fields[given.field].Type.Convert(given.v, nil); err != nil {
			return prefixed(given.key, err)
		}
	}
	return im.queue.ReadProperties(m, properties)
}

var looseAgent = value.LooseRecordType([]string{"NAME", "ADDRESS", "PROTOCOL"})

func (a agent) value() value.Value {
	if a == (agent{}) {
		return value.Null
	}
	return value.NewObject(looseAgent, []value.Value{value.String(a.Name), value.String(a.Address), value.Int(a.Protocol)})
}

// setTimes turns a line's times into the delay and the expiration that are left.
func setTimes(m *engine.Message, l *line, now time.Time) error {
	if !l.ReadyTime.IsZero() {
		if l.Delay != 0 {
			return errInvalid("give either delay or ready_time, not both")
		}
		m.Delay = max(l.ReadyTime.Sub(now), 0)
	}
	if !l.ExpiryTime.IsZero() {
		if l.Expiration != nil {
			return errInvalid("give either expiration or expiry_time, not both")
		}
		m.Expires, m.Expiration = true, max(l.ExpiryTime.Sub(now.Add(m.Delay)), 0)
	}
	return nil
}

// setOrigin lets a message be traced to the one that was exported, as
// propagation does.
func setOrigin(m *engine.Message, l *line) error {
	text := cmp.Or(l.OriginalMsgID, l.MsgID)
	id, err := hex.DecodeString(text)
	if text != "" && (err != nil || len(id) != len(m.OriginalID)) {
		return errInvalid("%.40q is not a msgid, which is 32 hexadecimal digits", text)
	}
	copy(m.OriginalID[:], id)
	return nil
}

func (im *importer) setPayload(m *engine.Message, l *line) error {
	v, err := im.values.read("payload", im.queue.Payload.Type, l.Payload)
	if err == nil {
		m.Payload, err = im.queue.Payload.Encode(v)
	}
	return err
}
