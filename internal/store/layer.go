package store

import "bytes"

// Layer lays writes over a scan. They begin with first, and after returns the one that
// follows each, in order of their keys, or nil.
func Layer(below Iterator, first *Write, after func(*Write) *Write) Iterator {
	return &layered{Iterator: below, after: after, next: first, used: true}
}

type layered struct {
	Iterator
	after func(*Write) *Write

	more bool   // the scan below is at a key
	used bool   // that key has been returned or overridden
	next *Write // the first write not yet passed
	own  *Write // the current key, if it is a write
}

func (it *layered) Next() bool {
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
		if it.next = it.after(it.own); !it.own.Delete {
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
