package store

import "sync/atomic"

// diskSnapshot is the state after one batch, shared by all who ask for it.
type diskSnapshot struct {
	store           *diskStore
	recent, leaving Recent
	base            *snapshot

	// pin keeps Badger from discarding what base can see. A later pin does as well,
	// if every key that has changed since is hidden by the writes laid over base.
	pin   *snapshot
	users atomic.Int64
}

func (s *diskStore) Snapshot() Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.users.Add(1)
	return s.current
}

// publish shows a commit to new snapshots. The caller holds mu.
func (s *diskStore) publish(recent Recent) {
	next := &diskSnapshot{store: s, recent: recent, leaving: s.leaving, base: s.base, pin: s.base}
	next.users.Store(1)
	next.pin.users.Add(1)
	if s.current != nil {
		s.current.Release()
	}
	s.current = next
}

// rebase publishes Badger's own state, when the journal has nothing to add to it.
func (s *diskStore) rebase() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.base = s.badger.acquire()
	defer s.base.Release()
	s.publish(Recent{})
}

// advanceBase follows a checkpoint. It moves the pin of the current snapshot, which
// an idle database holds for ever, so that Badger can drop what has been deleted.
func (s *diskStore) advanceBase() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.base, s.leaving = s.badger.acquire(), Recent{}
	s.current.pin.Release()
	s.current.pin = s.base
}

func (sn *diskSnapshot) Release() {
	if sn.users.Add(-1) == 0 {
		sn.pin.Release()
	}
}

func (sn *diskSnapshot) Get(key []byte) ([]byte, bool, error) {
	w := sn.recent.Get(key)
	if w == nil {
		w = sn.leaving.Get(key)
	}
	if w == nil {
		return sn.base.Get(key)
	}
	if err := sn.Err(); err != nil {
		return nil, false, err
	}
	return w.Value, !w.Delete, nil
}

func (sn *diskSnapshot) Scan(lo, hi []byte) Iterator {
	return sn.recent.Over(sn.leaving.Over(sn.base.Scan(lo, hi), lo, hi, sn), lo, hi, sn)
}

// Err returns why the snapshot can no longer be read, or nil.
func (sn *diskSnapshot) Err() error {
	if sn.store.closed.Load() {
		return errClosed()
	}
	return nil
}
