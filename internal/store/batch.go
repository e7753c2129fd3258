package store

import (
	"bytes"
	"fmt"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Write is one change to one key.
type Write struct {
	Key     []byte
	Value   []byte
	Delete  bool
	drains  bool
	inserts bool // the store below has no value for the key
}

// Batch is a list of writes, of which the last to a key wins. It does not
// copy keys or values, so they must never change. The zero Batch is empty.
type Batch struct {
	writes []Write
	size   int
}

// Put sets key to value, which may be empty.
func (b *Batch) Put(key, value []byte) {
	b.writes = append(b.writes, Write{Key: key, Value: value})
	b.size += len(key) + len(value)
}

// Insert is like Put, for a key that has no value. If it is soon deleted, the store
// may then have nothing to write but its log.
func (b *Batch) Insert(key, value []byte) {
	b.Put(key, value)
	b.writes[len(b.writes)-1].inserts = true
}

// PutToDrain is like Put, for a short value that is a step towards a deletion,
// such as one recipient finishing with a message. A nearly full disk accepts it.
func (b *Batch) PutToDrain(key, value []byte) {
	b.Put(key, value)
	b.writes[len(b.writes)-1].drains = true
}

// Delete removes key, if it exists.
func (b *Batch) Delete(key []byte) {
	b.writes = append(b.writes, Write{Key: key, Delete: true})
	b.size += len(key)
}

// Writes returns the writes in the order they were made.
func (b *Batch) Writes() []Write { return b.writes }

// Len returns the number of writes.
func (b *Batch) Len() int { return len(b.writes) }

// Size returns the bytes in all keys and values.
func (b *Batch) Size() int { return b.size }

// Check returns an error if the batch has a key that no store accepts.
func (b *Batch) Check() error {
	for _, w := range b.writes {
		switch k := w.Key; {
		case len(k) > MaxKeyLen:
			return ora.Errorf(1450, "maximum key length (%d) exceeded", MaxKeyLen).WithCause(ErrKeyTooLong)
		case len(k) == 0 || k[0] == 0x00 || k[0] == 0xFF || bytes.HasPrefix(k, badgerPrefix):
			return ora.From(fmt.Errorf("key %x is in no keyspace", k))
		}
	}
	return nil
}

// Truncate forgets every write but the first n.
func (b *Batch) Truncate(n int) {
	for _, w := range b.writes[n:] {
		b.size -= len(w.Key) + len(w.Value)
	}
	clear(b.writes[n:])
	b.writes = b.writes[:n]
}

// Reset empties the batch and keeps its memory.
func (b *Batch) Reset() { b.Truncate(0) }
