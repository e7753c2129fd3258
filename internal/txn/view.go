package txn

import (
	"math"
	"sync/atomic"

	"github.com/aqsh-db/aqsh/internal/store"
)

// snapshot is the store as one commit left it, shared by the views taken before
// the next.
type snapshot struct {
	store.Snapshot
	number CommitNumber
	refs   atomic.Int64
}

func newSnapshot(s store.Store, n CommitNumber) *snapshot {
	snap := &snapshot{Snapshot: s.Snapshot(), number: n}
	snap.refs.Store(1)
	return snap
}

func (s *snapshot) release() {
	if s.refs.Add(-1) == 0 {
		s.Release()
	}
}

// acquire returns the newest published snapshot, which the caller releases.
func (m *Manager) acquire() *snapshot {
	m.gate.RLock()
	defer m.gate.RUnlock()
	m.current.refs.Add(1)
	return m.current
}

// View is what one statement reads: what was committed when it was taken, and
// what its transaction had written by then. It stays valid after the
// transaction ends, until it is released.
type View struct {
	snap   *snapshot
	writes *writeSet
	stamp  Savepoint
}

// View returns a view of committed data alone.
func (m *Manager) View() *View { return &View{snap: m.acquire()} }

// View returns a view for a statement. Later writes do not show in it.
func (tx *Tx) View() *View {
	snap := tx.frozen
	if snap != nil {
		snap.refs.Add(1)
	} else {
		snap = tx.m.acquire()
	}
	return &View{snap: snap, writes: tx.writes, stamp: tx.Savepoint()}
}

// Latest returns the transaction's own write to key, or else the newest
// committed value. It serves to read a row again after locking it.
func (tx *Tx) Latest(key []byte) (value []byte, found bool, err error) {
	v := View{snap: tx.m.acquire(), writes: tx.writes, stamp: math.MaxUint64}
	defer v.snap.release()
	return v.Get(key)
}

// Latest returns the newest committed value of key.
func (m *Manager) Latest(key []byte) (value []byte, found bool, err error) {
	snap := m.acquire()
	defer snap.release()
	return snap.Get(key)
}

// Number returns the number of the last commit that the view shows.
func (v *View) Number() CommitNumber { return v.snap.number }

// Stamp returns the point in its transaction at which the view was taken. It
// shows the changes stamped before that.
func (v *View) Stamp() Savepoint { return v.stamp }

// Get returns the value of key, which the caller may keep but not change.
func (v *View) Get(key []byte) (value []byte, found bool, err error) {
	if w := v.writes.get(key, v.stamp); w != nil {
		return w.value, !w.deleted, nil
	}
	return v.snap.Get(key)
}

// Scan returns the keys from lo up to but excluding hi, in order. A nil hi
// means no bound. The transaction may write while the scan is open.
func (v *View) Scan(lo, hi []byte) store.Iterator {
	stored := v.snap.Scan(lo, hi)
	end := string(hi)
	first := v.ownWrite(string(lo), end)
	if first == nil {
		return stored
	}
	return store.Layer(stored, first, func(w *store.Write) *store.Write { return v.ownWrite(string(w.Key)+"\x00", end) })
}

// ownWrite returns the first of the transaction's writes in a range, or nil.
func (v *View) ownWrite(lo, hi string) *store.Write {
	w := v.writes.seek(lo, hi, v.stamp)
	if w == nil {
		return nil
	}
	return &store.Write{Key: []byte(w.key), Value: w.value, Delete: w.deleted}
}

// Release ends the view, whose scans must be closed. A second call does nothing.
func (v *View) Release() {
	if v.snap != nil {
		v.snap.release()
		v.snap = nil
	}
}
