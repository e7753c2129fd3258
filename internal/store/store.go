// Package store keeps ordered keys and their values.
//
// When [Store.Apply] returns nil, the whole batch is on disk, and a crash
// before then leaves all of it or none. The store knows nothing of
// transactions, rows or messages.
//
// Read store.go for the contract, then disk.go and badger.go. Package storetest checks an
// implementation against the contract.
package store

import "errors"

// Store is an ordered map from keys to values. A key begins with a [Keyspace].
type Store interface {
	// Apply writes a batch of any size, atomically and durably. It has one
	// caller at a time, and does not keep the batch, but may read its keys and
	// values later: they must never change.
	//
	// An error that matches ErrFull or ErrKeyTooLong means that nothing was
	// written. After any other, the outcome is unknown and the store refuses
	// writes until it is reopened.
	Apply(*Batch) error

	// Snapshot returns the state left by the last Apply that succeeded. It is
	// cheap, and does not wait for an Apply in progress.
	Snapshot() Snapshot

	// Close frees the store. Reads of snapshots that are still open fail.
	Close() error
}

// Leased is a [Store] that this process can lose while it is open.
type Leased interface {
	// Done is closed when the store can write no more.
	Done() <-chan struct{}
}

// Snapshot is a state of the store that never changes. It is safe for
// concurrent use.
type Snapshot interface {
	// Get returns the value of key, which the caller may keep but not change.
	Get(key []byte) (value []byte, found bool, err error)

	// Scan returns the keys from lo up to but excluding hi, in order. A nil hi
	// means no bound. Its cost includes the keys lately deleted in that range.
	Scan(lo, hi []byte) Iterator

	// Release ends the snapshot. Call it once, after closing its iterators.
	Release()
}

// Iterator walks a range of keys. It starts before the first.
type Iterator interface {
	// Next moves to the next key. It returns false at the end or on an error.
	Next() bool

	// Key returns the current key, which is valid until Next or Close.
	Key() []byte

	// Value returns the current value, which the caller may keep but not
	// change. A scan that never calls it does not pay for values.
	Value() ([]byte, error)

	// Err returns the error that ended the scan, if any.
	Err() error

	// Close frees the iterator. It may be called more than once.
	Close()
}

// MaxKeyLen is the length of the longest key, in bytes.
const MaxKeyLen = 16 << 10

// Causes, for errors.Is, of the Oracle errors that a store returns.
var (
	// ErrFull means that the disk is nearly full. A batch that mostly deletes
	// may still succeed.
	ErrFull = errors.New("the disk is nearly full")

	// ErrKeyTooLong means that a key is longer than MaxKeyLen.
	ErrKeyTooLong = errors.New("key is too long")

	// ErrLocked means that the directory is open already, in this process or
	// in another.
	ErrLocked = errors.New("the database is in use")

	// ErrClosed means that the store has been closed.
	ErrClosed = errors.New("the database is closed")
)
