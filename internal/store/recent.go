package store

import (
	"bytes"
	"cmp"

	"github.com/tidwall/btree"
)

// Recent is a set of writes, in order of their keys, that lies over a slower store
// until they are carried into it.
type Recent struct{ tree *btree.BTreeG[*Write] }

// NewRecent returns an empty set.
func NewRecent() Recent {
	less := func(a, b *Write) bool { return bytes.Compare(a.Key, b.Key) < 0 }
	// Each commit copies the nodes that it changes, so they are small.
	return Recent{btree.NewBTreeGOptions(less, btree.Options{Degree: 16, NoLocks: true})}
}

// Add lays writes over those that r has. A key that is inserted and then deleted
// leaves no trace, so a message that is soon consumed never reaches the store below.
func (r Recent) Add(writes []Write) {
	var hint btree.PathHint
	own := append([]Write(nil), writes...)
	for i := range own {
		w := &own[i]
		if earlier, replaced := r.tree.SetHint(w, &hint); replaced {
			if w.inserts = earlier.inserts; w.inserts && w.Delete {
				r.tree.DeleteHint(w, &hint)
			}
		}
	}
}

// Freeze returns a copy that later writes do not change, in constant time. The
// copy is safe for concurrent reads.
func (r Recent) Freeze() Recent { return Recent{r.tree.Copy()} }

// All yields the writes in order.
func (r Recent) All(yield func(Write) bool) {
	r.tree.Scan(func(w *Write) bool { return yield(*w) })
}

// Get returns the write to key, or nil. The zero Recent has none.
func (r Recent) Get(key []byte) *Write {
	if r.tree == nil || r.tree.Len() == 0 {
		return nil
	}
	w, _ := r.tree.Get(&Write{Key: key})
	return w
}

// Mortal is a snapshot that tells when it can be read no more.
type Mortal interface{ Err() error }

// Over lays the writes from lo up to hi over below, a scan of the same range. The
// result fails when its owner does, even where memory could answer.
func (r Recent) Over(below Iterator, lo, hi []byte, owner Mortal) Iterator {
	if r.tree == nil {
		return below
	}
	it := &layered{Iterator: below, owner: owner, writes: r.tree.Iter(), hi: bytes.Clone(hi), used: true}
	if it.arrive(it.writes.Seek(&Write{Key: lo})); it.next == nil {
		return below
	}
	return it
}

// layered is a scan with writes laid over it.
type layered struct {
	Iterator
	owner  Mortal
	err    error // the owner's
	writes btree.IterG[*Write]
	hi     []byte

	more bool   // the scan below is at a key
	used bool   // that key has been returned or overridden
	next *Write // the first write not yet passed
	own  *Write // the current key, if it is a write
}

func (it *layered) arrive(atWrite bool) {
	if it.next = nil; atWrite && (it.hi == nil || bytes.Compare(it.writes.Item().Key, it.hi) < 0) {
		it.next = it.writes.Item()
	}
}

func (it *layered) Err() error { return cmp.Or(it.err, it.Iterator.Err()) }

func (it *layered) Next() bool {
	if it.err = it.owner.Err(); it.err != nil {
		return false
	}
	for {
		if it.used {
			it.more, it.used = it.Iterator.Next(), false
		}
		if !it.more && it.Err() != nil {
			return false
		}
		if it.next == nil || it.more && bytes.Compare(it.Iterator.Key(), it.next.Key) < 0 {
			it.own, it.used = nil, it.more
			return it.more
		}
		it.own, it.used = it.next, it.more && bytes.Equal(it.Iterator.Key(), it.next.Key)
		if it.arrive(it.writes.Next()); !it.own.Delete {
			return true
		}
	}
}

func (it *layered) Key() []byte {
	if it.own != nil {
		return it.own.Key
	}
	return it.Iterator.Key()
}

func (it *layered) Value() ([]byte, error) {
	if it.own != nil {
		return it.own.Value, nil
	}
	return it.Iterator.Value()
}

func (it *layered) Close() {
	it.next, it.more = nil, false
	it.Iterator.Close()
}
