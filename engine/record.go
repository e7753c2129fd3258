package engine

// The stored form of messages.
//
//	Messages   table seq       the record, written once
//	Messages   table seq slot  the state of one delivery, once that has changed
//	Payloads   table seq       the payload, if it is too long for the record
//	QueueState queue           the directions in which the queue is started
//
// A record lists the recipients, and a slot is a place in that list. So a message
// costs one write however many subscribers it has, and moving it to an exception
// queue copies nothing: it gains a state in exceptionSlot that names the queue.

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

const (
	// maxInlinePayload is the longest payload that shares its record's key. That
	// halves the writes of a small message, and adds little to a scan.
	maxInlinePayload = 512

	exceptionSlot = math.MaxUint16

	recordKeyLen = store.PrefixLen + 8
	stateKeyLen  = recordKeyLen + 2
)

func (t *table) key(space store.Keyspace, seq int64) []byte {
	return t.appendKey(make([]byte, 0, stateKeyLen), space, seq)
}

func (t *table) appendKey(dst []byte, space store.Keyspace, seq int64) []byte {
	return binary.BigEndian.AppendUint64(space.AppendPrefix(dst, uint64(t.id)), uint64(seq))
}

func (t *table) stateKey(seq int64, slot uint16) []byte {
	return binary.BigEndian.AppendUint16(t.key(store.Messages, seq), slot)
}

func startedKey(queue catalog.ID) []byte { return store.QueueState.Prefix(uint64(queue)) }

// record is what the index needs of a stored message, with the rest undecoded.
type record struct {
	order       int64
	flags       flags // those in storedFlags
	queue       catalog.ID
	priority    int32
	enqueued    instant
	ready       instant // when its delay ends, from which expiration counts
	delay       time.Duration
	expiration  time.Duration // or Forever
	path        []int64
	correlation []byte
	recipients  []byte // agents; none in a single-consumer table
	details     []byte // what only a Message needs
}

// encodeRecord returns the stored form of m, for which r gives what the index
// needs. The order comes first, at a fixed width, for setOrder.
func encodeRecord(r *record, m *Message, recipients []Agent, tx txn.ID) []byte {
	size := 80 + len(m.Correlation) + len(m.User) + len(m.UserProperty) + 16*len(recipients)
	if r.flags&payloadApart == 0 {
		size += len(m.Payload)
	}
	b := make(encoder, 8, size)
	setOrder(b, r.order)
	b = b.int(int64(r.flags)).int(int64(r.queue)).int(int64(r.priority))
	b = b.int(r.enqueued).int(r.ready - r.enqueued).int(int64(r.delay)).int(int64(r.expiration))
	b = b.int(int64(len(r.path)))
	for _, step := range r.path {
		b = b.int(step)
	}
	var list encoder
	for _, a := range recipients {
		list = list.agent(a)
	}
	b = b.text(m.Correlation).bytes(list)

	var original []byte
	if m.OriginalID != (MsgID{}) {
		original = m.OriginalID[:]
	}
	b = b.agent(m.Sender).text(m.ExceptionQueue.Schema).text(m.ExceptionQueue.Name)
	b = b.int(int64(tx)).text(m.User).bytes(original).bytes(m.UserProperty)
	if r.flags&payloadApart != 0 {
		return b.bytes(nil)
	}
	return b.bytes(m.Payload)
}

func setOrder(encoded []byte, order int64) { binary.BigEndian.PutUint64(encoded, uint64(order)) }

func (r *record) decode(data []byte) bool {
	if len(data) < 8 {
		return false
	}
	d := decoder{rest: data[8:]}
	*r = record{
		order:    int64(binary.BigEndian.Uint64(data)),
		flags:    flags(d.int()) & storedFlags,
		queue:    catalog.ID(d.int()),
		priority: int32(d.int()),
		enqueued: d.int(),
	}
	r.ready = r.enqueued + d.int()
	r.delay, r.expiration = time.Duration(d.int()), time.Duration(d.int())
	for n := d.int(); n > 0 && !d.bad; n-- {
		r.path = append(r.path, d.int())
	}
	r.correlation, r.recipients = d.bytes(), d.bytes()
	r.details = d.rest
	return !d.bad
}

// expiry returns when the message expires, or never.
func (r *record) expiry() instant { return later(r.ready, r.expiration) }

// agents appends the recipient of each slot to dst.
func (r *record) agents(dst []Agent) (_ []Agent, ok bool) {
	if len(r.recipients) == 0 {
		return append(dst, Agent{}), true
	}
	d := decoder{rest: r.recipients}
	for len(d.rest) > 0 {
		dst = append(dst, d.agent())
	}
	return dst, !d.bad
}

func (r *record) sender() Agent {
	d := decoder{rest: r.details}
	return d.agent()
}

// fill sets m to the record's properties, and to its payload if that is inline.
func (r *record) fill(m *Message) bool {
	d := decoder{rest: r.details}
	*m = Message{
		Priority:    r.priority,
		Delay:       r.delay,
		Expires:     r.expiration != Forever,
		Expiration:  max(r.expiration, 0),
		Correlation: string(r.correlation),
		EnqueueTime: timeOf(r.enqueued),
		Buffered:    r.flags&buffered != 0,

		Sender:         d.agent(),
		ExceptionQueue: catalog.Name{Schema: d.text(), Name: d.text()},
		Transaction:    txn.ID(d.int()),
		User:           d.text(),
	}
	copy(m.OriginalID[:], d.bytes())
	m.UserProperty, m.Payload = d.bytes(), d.bytes()
	return !d.bad && len(d.rest) == 0
}

// slotState is the stored state of a delivery.
type slotState struct {
	state    State
	reason   Reason
	attempts int32
	at       instant    // when it becomes ready, or when it was settled
	queue    catalog.ID // in exceptionSlot
	tx       txn.ID     // that consumed it
	user     string     // who did
}

func (s *slotState) encode() []byte {
	b := make(encoder, 0, 32+len(s.user)).int(int64(s.state)).int(int64(s.reason)).int(int64(s.attempts))
	return b.int(s.at).int(int64(s.queue)).int(int64(s.tx)).text(s.user)
}

func (s *slotState) decode(data []byte) bool {
	d := decoder{rest: data}
	*s = slotState{
		state: State(d.int()), reason: Reason(d.int()), attempts: int32(d.int()),
		at: d.int(), queue: catalog.ID(d.int()), tx: txn.ID(d.int()), user: d.text(),
	}
	return !d.bad && len(d.rest) == 0 && s.state <= withdrawn
}

func (t *table) errDamaged(seq int64, problem string) error {
	return ora.Corruptf("message %s of queue table %s %s", t.msgID(seq), t.name, problem)
}

type encoder []byte

func (b encoder) int(n int64) encoder    { return binary.AppendVarint(b, n) }
func (b encoder) text(s string) encoder  { return append(b.int(int64(len(s))), s...) }
func (b encoder) bytes(p []byte) encoder { return append(b.int(int64(len(p))), p...) }
func (b encoder) agent(a Agent) encoder  { return b.text(a.Name).text(a.Address).int(int64(a.Protocol)) }

// decoder reads what an encoder wrote. After bad input it returns zeros.
type decoder struct {
	rest []byte
	bad  bool
}

func (d *decoder) int() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		*d = decoder{bad: true}
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) bytes() (p []byte) {
	switch n := d.int(); {
	case n < 0 || n > int64(len(d.rest)):
		*d = decoder{bad: true}
	case n > 0:
		p, d.rest = d.rest[:n:n], d.rest[n:]
	}
	return p
}

func (d *decoder) text() string { return string(d.bytes()) }

func (d *decoder) agent() Agent {
	return Agent{Name: d.text(), Address: d.text(), Protocol: int(d.int())}
}
