package engine

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// MsgID identifies a message for life, also in an exception queue. The zero
// MsgID is no message's.
type MsgID [16]byte

// String returns the id in upper-case hexadecimal, as Oracle prints it.
func (id MsgID) String() string { return fmt.Sprintf("%X", id[:]) }

// msgID makes an id of a sequence number and a hash that ties it to the table.
// So an id leads straight to its message, and neither needs to be stored.
func (t *table) msgID(seq int64) (id MsgID) {
	binary.BigEndian.PutUint64(id[:8], uint64(seq))
	binary.BigEndian.PutUint64(id[8:], scramble(uint64(seq)^t.salt))
	return id
}

// seqOf returns the sequence number in id, if the table could have issued it.
func (t *table) seqOf(id MsgID) (seq int64, ok bool) {
	seq = int64(binary.BigEndian.Uint64(id[:8]))
	return seq, t.msgID(seq) == id
}

// scramble is the finalizer of SplitMix64. Stored ids depend on it.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// State is where a message stands for one recipient. The numbers are Oracle's.
type State uint8

// The states.
const (
	Ready State = iota
	Waiting
	Processed
	Expired

	withdrawn // stored, and never shown
)

// Reason says why a message expired. It is zero if it has not. The numbers are stored.
type Reason uint8

// The reasons.
const (
	TimeExpiration Reason = iota + 1
	MaxRetryExceeded
	PropagationFailure
)

// String returns the reason as Oracle's views spell it.
func (r Reason) String() string {
	switch r {
	case TimeExpiration:
		return "TIME_EXPIRATION"
	case MaxRetryExceeded:
		return "MAX_RETRY_EXCEEDED"
	case PropagationFailure:
		return "PROPAGATION_FAILURE"
	}
	return ""
}

// Message is a payload and its properties. Enqueue copies what it keeps. The
// bytes in a Message that the engine returns may be kept but not changed.
type Message struct {
	Payload []byte

	// Priority orders messages, smallest first, if the table's Order says so.
	Priority int32

	// Delay is how long the message waits before it is ready.
	Delay time.Duration

	// If Expires is set, the message goes to an exception queue once it has been
	// ready for Expiration.
	Expires    bool
	Expiration time.Duration

	Correlation string

	// ExceptionQueue replaces the table's default exception queue.
	ExceptionQueue catalog.Name

	// Recipients replaces the queue's subscribers. It is never returned.
	Recipients []Agent

	Sender       Agent
	OriginalID   MsgID // of the message that this one was propagated from
	UserProperty []byte
	User         string // who enqueued it

	// The engine sets the rest, and Enqueue ignores it.
	ID          MsgID
	State       State
	Attempts    int // dequeues that were rolled back
	EnqueueTime time.Time
	Transaction txn.ID // that enqueued it
	Buffered    bool
}
