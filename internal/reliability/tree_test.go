package reliability

import (
	"bytes"
	"sync/atomic"
	"testing"

	"github.com/tidwall/btree"

	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
)

// treeStore is a store that costs nothing to copy, so that a fuzzer spends its time
// on each input and not on making a database for it. Closing it does nothing.
type treeStore struct{ current atomic.Pointer[tree] }

type tree = btree.BTreeG[store.Write]

func newTreeStore() *treeStore {
	s := new(treeStore)
	s.current.Store(btree.NewBTreeG(func(a, b store.Write) bool { return bytes.Compare(a.Key, b.Key) < 0 }))
	return s
}

// storeAfter returns the store of a database that a script has made.
func storeAfter(t testing.TB, script string) *treeStore {
	s := newTreeStore()
	db := mustOpen(t, interp.Config{Store: s}, script)
	must(t, db.advance(0))
	must(t, db.Close())
	return s
}

func (s *treeStore) copy() *treeStore {
	other := new(treeStore)
	other.current.Store(s.current.Load())
	return other
}

func (s *treeStore) contents() []store.Write { return s.current.Load().Items() }

func (s *treeStore) Apply(b *store.Batch) error {
	if err := b.Check(); err != nil {
		return err
	}
	next := s.current.Load().Copy()
	for _, w := range b.Writes() {
		if w.Delete {
			next.Delete(w)
		} else {
			next.Set(w)
		}
	}
	s.current.Store(next)
	return nil
}

func (s *treeStore) Snapshot() store.Snapshot { return treeSnapshot{s.current.Load()} }
func (s *treeStore) Close() error             { return nil }

type treeSnapshot struct{ *tree }

func (s treeSnapshot) Get(key []byte) ([]byte, bool, error) {
	w, found := s.tree.Get(store.Write{Key: key})
	return w.Value, found, nil
}

func (s treeSnapshot) Scan(lo, hi []byte) store.Iterator {
	return &treeIterator{tree: s.tree, next: lo, hi: hi}
}

func (treeSnapshot) Release() {}

type treeIterator struct {
	tree     *tree
	next, hi []byte
	at       store.Write
}

func (it *treeIterator) Next() (found bool) {
	it.tree.Ascend(store.Write{Key: it.next}, func(w store.Write) bool {
		it.at, it.next = w, append(bytes.Clone(w.Key), 0)
		found = it.hi == nil || bytes.Compare(w.Key, it.hi) < 0
		return false
	})
	return found
}

func (it *treeIterator) Key() []byte            { return it.at.Key }
func (it *treeIterator) Value() ([]byte, error) { return it.at.Value, nil }
func (it *treeIterator) Err() error             { return nil }
func (it *treeIterator) Close()                 {}
