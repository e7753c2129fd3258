package aqsh

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// previewLength is the most characters in a message's PREVIEW.
const previewLength = 200

// message is a message as PEEK shows it.
type message struct {
	*engine.Row
	pending []engine.Delivery // to the consumers in question; never empty
	payload value.Value
	preview string
	zone    *time.Location
}

var stateNames = [...]string{engine.Ready: "READY", engine.Waiting: "WAITING", engine.Expired: "EXPIRED"}

var messages = newResult("AQSH_MESSAGE", []listing.Column[*message]{
	queuing.MsgIDColumn("MSGID", func(m *message) engine.MsgID { return m.ID }),
	listing.Sized("STATE", 7, func(m *message) string { return stateNames[m.pending[0].State] }),
	listing.Sized("CONSUMERS", value.MaxString, (*message).consumers),
	listing.Int("PRIORITY", func(m *message) int { return int(m.Priority) }),
	listing.Sized("CORRELATION", aqtype.Correlation.Length, func(m *message) string { return m.Correlation }),
	listing.Timestamp("ENQ_TIME", func(m *message) time.Time { return m.EnqueueTime.In(m.zone) }),
	listing.Int("ATTEMPTS", func(m *message) int { return m.pending[0].Attempts }),
	listing.Name("ORIGINAL_QUEUE", (*message).originalQueue),
	listing.Sized("EXPIRATION_REASON", 31, func(m *message) string { return m.pending[0].Reason.String() }),
	listing.Sized("PREVIEW", 4*previewLength, func(m *message) string { return m.preview }),
	{Name: "USER_DATA", Type: value.Any, Get: func(m *message) value.Value { return m.payload }},
})

func (m *message) consumers() string {
	names := make([]string, len(m.pending))
	for i, d := range m.pending {
		names[i] = d.Consumer.String()
	}
	return shorten(strings.Join(names, ", "), value.MaxString/4)
}

func (m *message) originalQueue() string {
	if m.OriginalQueue.Object == nil {
		return ""
	}
	return m.OriginalQueue.Name.Name
}

func peek(e *expr.Env, args []value.Value) (value.Value, error) {
	s, limit := e.Session, args[2]
	q, err := queuing.Find(s, args[0].Str())
	if err != nil {
		return value.Null, err
	}
	consumer := engine.Agent{Name: queuing.ConsumerName(args[1].Str())}
	if err := mayPeek(s, q, consumer); err != nil {
		return value.Null, err
	}
	if limit.IsNull() || limit.Sign() < 0 {
		return value.Null, value.ErrOutOfRange(limit)
	}
	found, err := readHead(s, q, consumer, limit.Int())
	return messages.of(found), err
}

// mayPeek allows what a browse would. To see every agent's messages in a secure
// queue at once is for its administrators.
func mayPeek(s *state.Session, q *queuing.Queue, consumer engine.Agent) error {
	switch err := q.MayDequeue(); {
	case err != nil:
		return err
	case consumer.Name != "":
		if err := errNoConsumers(q); err != nil {
			return err
		}
		return q.MayActAs(consumer.Name)
	case q.Table.Body.Secure && q.Table.Body.MultipleConsumers:
		return queuing.MayManage(s, q.Name.Schema)
	}
	return nil
}

func readHead(s *state.Session, q *queuing.Queue, consumer engine.Agent, n int) (found []*message, err error) {
	ids := s.DB.Engine.Head(s.Tx, q.Queue, consumer, min(n, value.MaxElements))
	snapshot := s.Tx.View()
	defer snapshot.Release()
	size := 0
	for _, id := range ids {
		for row, err := range s.DB.Engine.Scan(s.Tx, snapshot, q.Table, engine.ScanOptions{ID: id}) {
			if err != nil {
				return nil, err
			}
			m := &message{Row: row, pending: pendingFor(row, consumer), zone: s.NLS.TimeZone}
			if row.Queue.ID != q.ID || len(m.pending) == 0 { // it has moved on since
				continue
			}
			if err := m.read(q.Payload, &s.NLS); err != nil {
				return nil, err
			}
			found, size = append(found, m), size+m.payload.Size()
		}
		if s.Memory.Limit > 0 && size > s.Memory.Limit {
			return nil, s.Memory.Exceeded()
		}
		if err := s.Interrupted(); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// pendingFor returns the deliveries that a consumer, or any, has not consumed:
// the ready ones first.
func pendingFor(row *engine.Row, consumer engine.Agent) []engine.Delivery {
	pending := slices.DeleteFunc(row.Deliveries, func(d engine.Delivery) bool {
		return d.State == engine.Processed || consumer.Name != "" && d.Consumer != consumer
	})
	slices.SortStableFunc(pending, func(a, b engine.Delivery) int { return int(a.State) - int(b.State) })
	return pending
}

func (m *message) read(codec *queuing.Payload, nls *value.NLS) error {
	data, err := m.ReadPayload()
	if err != nil {
		return err
	}
	if m.payload, err = codec.Decode(slices.Clone(data)); err != nil {
		return err
	}
	text, err := readable(m.payload, nls)
	m.preview = shorten(text, previewLength)
	return err
}

// readable returns a payload as a person would want it: bytes as the text that
// they are, if they are text, and a JMS message without its header.
func readable(v value.Value, nls *value.NLS) (string, error) {
	if v.Kind() == value.KindRaw && isText(v.Str()) {
		return v.Str(), nil
	}
	if v.Kind() == value.KindObject && v.Type().Schema == catalog.Sys {
		for _, name := range []string{"TEXT_VC", "TEXT_LOB"} {
			if i := v.Type().FieldIndex(name); i >= 0 && !v.Field(i).IsNull() {
				return value.Text(v.Field(i), nls)
			}
		}
	}
	return value.Text(v, nls)
}

func isText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsFunc(s, func(c rune) bool { return !unicode.IsGraphic(c) && !unicode.IsSpace(c) })
}

// shorten cuts s to n characters, of which the last three are then dots.
func shorten(s string, n int) string {
	count, cut := 0, 0
	for i := range s {
		if count == n-3 {
			cut = i
		}
		if count++; count > n {
			return s[:cut] + "..."
		}
	}
	return s
}
