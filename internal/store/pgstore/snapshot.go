package pgstore

import (
	"bytes"
	"context"

	"github.com/aqsh-db/aqsh/internal/store"
)

// snapshot is the state after one batch, shared by all who ask for it.
type snapshot struct {
	base   *base
	recent store.Recent // made since then
}

func (sn *snapshot) Release() { sn.base.release() }

// Err returns why the snapshot can no longer be read, or nil.
func (sn *snapshot) Err() error {
	if life := sn.base.store.life; life.Err() != nil {
		return context.Cause(life)
	}
	return nil
}

func (sn *snapshot) Get(key []byte) ([]byte, bool, error) {
	if err := sn.Err(); err != nil || bytes.Compare(key, endOfKeys) >= 0 {
		return nil, false, err
	}
	if w := sn.recent.Get(key); w != nil {
		return w.Value, !w.Delete, nil
	}
	p, err := sn.base.pageAt(key)
	if err != nil {
		return nil, false, err
	}
	rows := p.from(key)
	if len(rows) == 0 || !bytes.Equal(rows[0].key, key) {
		return nil, false, nil
	}
	value, err := sn.valueOf(rows[0])
	return value, err == nil, err
}

func (sn *snapshot) valueOf(r row) ([]byte, error) {
	if r.apart {
		return sn.base.value(r.key)
	}
	return r.value, nil
}

func (sn *snapshot) Scan(lo, hi []byte) store.Iterator {
	if hi == nil || bytes.Compare(hi, endOfKeys) > 0 {
		hi = endOfKeys
	}
	return sn.recent.Over(&iterator{snap: sn, hi: bytes.Clone(hi), unread: bytes.Clone(lo)}, lo, hi, sn)
}

// iterator walks the rows of the base.
type iterator struct {
	snap   *snapshot
	hi     []byte
	rows   []row  // what is left of a page
	unread []byte // where the next page starts

	current row
	done    bool
	err     error
}

func (it *iterator) Next() bool {
	if !it.done {
		it.err = it.fill()
		it.done = it.err != nil || len(it.rows) == 0 || bytes.Compare(it.rows[0].key, it.hi) >= 0
	}
	if !it.done {
		it.current, it.rows = it.rows[0], it.rows[1:]
	}
	return !it.done
}

// fill leaves rows empty only if the base has no more in the range.
func (it *iterator) fill() error {
	for len(it.rows) == 0 && bytes.Compare(it.unread, it.hi) < 0 {
		p, err := it.snap.base.pageAt(it.unread)
		if err != nil {
			return err
		}
		it.rows, it.unread = p.from(it.unread), p.hi
	}
	return it.snap.Err()
}

func (it *iterator) Key() []byte            { return it.current.key }
func (it *iterator) Value() ([]byte, error) { return it.snap.valueOf(it.current) }
func (it *iterator) Err() error             { return it.err }
func (it *iterator) Close()                 { it.done = true }
