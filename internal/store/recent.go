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
	writes := r.tree.Iter()
	hi = bytes.Clone(hi)
	inRange := func(found bool) *Write {
		if !found || hi != nil && bytes.Compare(writes.Item().Key, hi) >= 0 {
			return nil
		}
		return writes.Item()
	}
	first := inRange(writes.Seek(&Write{Key: lo}))
	if first == nil {
		return below
	}
	return &mortalScan{Iterator: Layer(below, first, func(*Write) *Write { return inRange(writes.Next()) }), owner: owner}
}

// mortalScan is a scan that asks its owner before each step.
type mortalScan struct {
	Iterator
	owner Mortal
	err   error // the owner's
}

func (it *mortalScan) Next() bool {
	it.err = it.owner.Err()
	return it.err == nil && it.Iterator.Next()
}

func (it *mortalScan) Err() error { return cmp.Or(it.err, it.Iterator.Err()) }
