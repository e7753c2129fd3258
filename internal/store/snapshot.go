package store

import (
	"bytes"
	"errors"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// snapshot is the state after one batch, shared by all who ask for it.
type snapshot struct {
	store *badgerStore
	ts    uint64
	txn   *badger.Txn // read-only, so safe to share and needing no Discard
	users atomic.Int64
}

func (sn *snapshot) Release() { sn.users.Add(-1) }

func (sn *snapshot) Get(key []byte) ([]byte, bool, error) {
	sn.store.openMu.RLock()
	defer sn.store.openMu.RUnlock()
	if err := sn.store.unreadable(); err != nil {
		return nil, false, err
	}
	item, err := getItem(sn.txn, key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, errReading(key, err)
	}
	var value []byte
	err = item.Value(func(v []byte) error {
		value = v // a copy that belongs to the item, which is never reused
		return nil
	})
	if err != nil {
		return nil, false, errReading(key, err)
	}
	if entryKind(item.UserMeta()) == longValue {
		value, err = sn.assemble(key, value)
	}
	return value, err == nil, err
}

// Badger has no memtable after it has failed to create a log, and these two calls then panic.

func getItem(txn *badger.Txn, key []byte) (_ *badger.Item, err error) {
	defer recoverRead(&err)
	return txn.Get(key)
}

func newIterator(txn *badger.Txn, opts badger.IteratorOptions) (_ *badger.Iterator, err error) {
	defer recoverRead(&err)
	return txn.NewIterator(opts), nil
}

func recoverRead(err *error) {
	if p := recover(); p != nil {
		*err = ora.Errorf(codeIO, "IO error reading the database, which must be reopened: %v", p)
	}
}

func errReading(key []byte, err error) error {
	if ora.Code(err) == codeIO {
		return err
	}
	return ora.Corruptf("cannot read key %x: %w", key, err)
}

func (sn *snapshot) Scan(lo, hi []byte) Iterator {
	if len(lo) == 0 || lo[0] == 0x00 {
		lo = []byte{0x01}
	}
	if hi == nil || (len(hi) > 0 && hi[0] == 0xFF) {
		hi = []byte{0xFF}
	}
	return &iterator{snapshot: sn, lo: bytes.Clone(lo), hi: bytes.Clone(hi), done: bytes.Compare(lo, hi) >= 0}
}

// iterator reads every version of every key and picks the live ones itself.
// Badger's own picking steps over dead versions one by one, even past the end
// of the range, which makes a scan of a busy table slower with every commit.
type iterator struct {
	*snapshot
	lo, hi []byte
	inner  *badger.Iterator // nil before the first Next and after Close
	key    []byte           // the last key seen, live or not
	done   bool
	err    error
}

// patience is how many dead entries are stepped over before a seek is tried.
const patience = 16

func (it *iterator) Next() bool {
	it.store.openMu.RLock()
	defer it.store.openMu.RUnlock()
	switch err := it.store.unreadable(); {
	case it.done:
		return false
	case err != nil:
		it.done, it.err = true, err
		return false
	case it.inner == nil:
		it.inner, it.err = newIterator(it.txn, badger.IteratorOptions{AllVersions: true, Prefix: commonPrefix(it.lo, it.hi)})
		if it.done = it.err != nil; it.done {
			return false
		}
		it.inner.Seek(it.lo)
	default:
		it.skipKey()
	}
	it.done = !it.skipDeleted()
	return !it.done
}

// skipKey moves past every version of the current key.
func (it *iterator) skipKey() {
	for range patience {
		it.inner.Next()
		if !it.inner.Valid() || !bytes.Equal(it.inner.Item().Key(), it.key) {
			return
		}
	}
	it.seekAfter(it.key)
}

func (it *iterator) seekAfter(key []byte) {
	it.inner.Seek(append(key[:len(key):len(key)], 0))
}

// skipDeleted moves on to a live key, and reports whether the range has one.
func (it *iterator) skipDeleted() bool {
	var first []byte // of the deleted keys passed
	for passed := 0; ; passed++ {
		inRange := it.inner.Valid() && bytes.Compare(it.inner.Item().Key(), it.hi) < 0
		if !inRange || !it.inner.Item().IsDeletedOrExpired() {
			if passed > patience {
				it.noteGap(first, it.key)
			}
			if inRange {
				it.key = it.inner.Item().KeyCopy(it.key)
			}
			return inRange
		}
		it.key = it.inner.Item().KeyCopy(it.key)
		if passed == 0 {
			first = bytes.Clone(it.key)
		}
		if passed%patience == patience/2 {
			if end := it.gapEnd(it.key); end != nil {
				it.inner.Seek(end)
				continue
			}
		}
		it.skipKey()
	}
}

func (it *iterator) Key() []byte { return it.key }

func (it *iterator) Value() ([]byte, error) {
	it.store.openMu.RLock()
	defer it.store.openMu.RUnlock()
	if it.store.closed {
		return nil, errClosed()
	}
	item := it.inner.Item()
	value, err := item.ValueCopy(nil)
	if err != nil {
		return nil, errReading(it.key, err)
	}
	if entryKind(item.UserMeta()) == longValue {
		return it.assemble(it.key, value)
	}
	return value, nil
}

func (it *iterator) Err() error { return it.err }

func (it *iterator) Close() {
	it.store.openMu.RLock()
	defer it.store.openMu.RUnlock()
	// Closing deletes the files that only this iterator still needed. Once the
	// store is closed, their names may belong to whoever opened it next.
	if it.inner != nil && !it.store.closed {
		it.inner.Close()
	}
	it.inner, it.done = nil, true
}

// commonPrefix returns a prefix of every key in [lo, hi), which lets Badger
// leave out the table files that have none.
func commonPrefix(lo, hi []byte) []byte {
	n := 0
	for n < len(lo) && n < len(hi) && lo[n] == hi[n] {
		n++
	}
	if n < len(lo) && n == len(hi)-1 && lo[n]+1 == hi[n] {
		n++
	}
	return lo[:n]
}
