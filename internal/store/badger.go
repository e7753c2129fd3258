package store

import (
	"errors"
	"log/slog"
	"slices"
	"sync"

	"github.com/dgraph-io/badger/v4"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// The store's own keys.
var (
	lowestKey    = []byte{0x00, 0x00}
	highestKey   = []byte{0xFF, 0xFF}
	chunkPrefix  = []byte{0x00, 'c'} // + key + number: a part of a long value
	intentPrefix = []byte{0x00, 'i'} // + number: a part of a large batch
	longPrefix   = []byte{0x00, 'l'} // + key: how many chunks its value has
	markerKey    = []byte{0x00, 'm'} // how many intents make up a committed batch
	badgerPrefix = []byte("!badger!")
)

// badgerStore is a Store on Badger in managed mode: it numbers the commits
// itself, and a snapshot is a number to read at. Readers thus never wait for
// a sync, and a batch that takes many commits appears all at once.
type badgerStore struct {
	db    *badger.DB
	dir   *directory // nil in memory
	log   *slog.Logger
	fault func() error

	writeMu sync.Mutex     // held by Apply and Close; guards the next five
	opened  uint64         // the last commit before this run
	ts      uint64         // the last commit
	long    map[string]int // chunks of each long value
	entries []entry        // reused by Apply
	failure error          // why writes are refused

	reclaimer reclaimer

	// Badger unmaps its files when it closes, so a read holds openMu shared.
	openMu sync.RWMutex
	closed bool

	mu      sync.Mutex // never held across I/O
	current *snapshot
	older   []*snapshot // earlier ones that may be in use, oldest first
	gaps    gaps
	writing bool // a batch has been checked against gaps and is not yet published
}

// entry is a write as Badger sees it, after long values have been cut up.
type entry struct {
	key, value []byte
	kind       entryKind
}

// entryKind is stored in intents, and for a put as Badger's user byte.
type entryKind byte

const (
	plainValue entryKind = iota
	longValue            // the value is the length of the real one
	deletion
)

func (s *badgerStore) Apply(b *Batch) error {
	if err := b.Check(); err != nil {
		return err
	}
	return s.apply(b)
}

// apply is Apply for a batch that may have the store's own keys.
func (s *badgerStore) apply(b *Batch) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	if !s.sound() || b.Len() == 0 {
		return s.failure
	}
	s.mu.Lock()
	s.writing = true
	s.gaps.fill(b)
	s.mu.Unlock()

	if err := s.write(b); err != nil {
		s.fail(err)
		return s.failure
	}
	s.publish()
	return nil
}

// fail refuses all further writes. After a failed sync the kernel may have
// dropped the data and yet report the next sync as good, so only reopening can
// tell what is there.
func (s *badgerStore) fail(err error) { s.failure = s.errWriting(err) }

func (s *badgerStore) errWriting(err error) error {
	if ora.Code(err) == codeIO {
		return err
	}
	s.log.Error("write failed", "error", err)
	return ora.Errorf(codeIO, "IO error writing the database, which refuses writes until it is reopened: %w", err)
}

// step makes one write to disk, between the two places where a test can fail it.
func (s *badgerStore) step(write func() error) error {
	if err := s.fault(); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	return s.fault()
}

// sound reports whether the store may be written, having asked the guard.
func (s *badgerStore) sound() bool {
	if s.failure == nil && s.dir != nil {
		if err := s.dir.guard.check(); err != nil {
			s.fail(err)
		}
	}
	return s.failure == nil
}

// unreadable returns the reason, if the store may not be read. The caller holds openMu.
func (s *badgerStore) unreadable() error {
	switch {
	case s.closed:
		return errClosed()
	case s.dir != nil && s.dir.guard.lost.Load():
		return ora.Errorf(codeIO, "IO error writing the database, which cannot be read until it is reopened: %w", *s.dir.guard.failure.Load())
	}
	return nil
}

func (s *badgerStore) write(b *Batch) error {
	entries := s.entries
	for _, w := range b.writes {
		entries = s.appendEntries(entries, w)
	}
	s.noteWrites(entries)
	if s.fitting(entries) == len(entries) {
		err := s.commit(entries)
		clear(entries)
		s.entries = entries[:0]
		return err
	}
	s.entries = nil
	if s.dir == nil {
		return s.commitInPieces(entries) // no crash to survive
	}
	return s.commitThroughIntents(entries)
}

// fitting returns how many of the first entries fit in one Badger transaction.
func (s *badgerStore) fitting(entries []entry) int {
	const overhead, slack = 32, 8 // per entry, and entries; above what Badger counts
	room := int(s.db.MaxBatchSize()) - slack*overhead
	most := min(len(entries), int(s.db.MaxBatchCount())-slack)
	for i, e := range entries[:most] {
		if room -= len(e.key) + len(e.value) + overhead; room < 0 {
			return i
		}
	}
	return most
}

// commitInPieces writes entries in order, durably but not atomically.
func (s *badgerStore) commitInPieces(entries []entry) error {
	for len(entries) > 0 {
		n := s.fitting(entries)
		if err := s.commit(entries[:n]); err != nil {
			return err
		}
		entries = entries[n:]
	}
	return nil
}

// commit writes entries in one synced Badger transaction.
//
// Invariant: on disk, every commit also puts lowestKey, so the tables always show
// the number of their last. One that only deletes could be compacted to nothing,
// and the next log would then seem not to follow on from the tables.
func (s *badgerStore) commit(entries []entry) error {
	txn := s.db.NewTransactionAt(s.ts, true) // in managed mode it needs no Discard
	puts := make([]badger.Entry, len(entries))
	for i, e := range entries {
		var err error
		if e.kind == deletion {
			err = txn.Delete(e.key)
		} else {
			puts[i] = badger.Entry{Key: e.key, Value: e.value, UserMeta: byte(e.kind)}
			err = txn.SetEntry(&puts[i])
		}
		if err != nil {
			return err
		}
	}
	if s.dir != nil {
		if err := txn.Set(lowestKey, nil); err != nil {
			return err
		}
	}
	return s.step(func() error {
		s.ts++
		ts := s.ts
		if s.dir == nil {
			return txn.CommitAt(ts, nil)
		}
		if err := s.dir.guard.await(func() error { return txn.CommitAt(ts, nil) }); err != nil {
			return err
		}
		if err := s.dir.followLog(); err != nil {
			return err
		}
		s.dir.seal.advance(badgerSlot, s.ts)
		return nil
	})
}

// publish shows the last commit to new snapshots.
func (s *badgerStore) publish() {
	next := &snapshot{store: s, ts: s.ts, txn: s.db.NewTransactionAt(s.ts, false)}
	s.mu.Lock()
	if s.current != nil {
		s.older = append(s.older, s.current)
	}
	s.current, s.writing = next, false
	s.mu.Unlock()
	s.allowDiscard()
}

// allowDiscard lets Badger discard the versions that no open snapshot can see,
// and returns the oldest commit that one can.
func (s *badgerStore) allowDiscard() uint64 {
	s.mu.Lock()
	s.older = slices.DeleteFunc(s.older, func(o *snapshot) bool { return o.users.Load() == 0 })
	oldest := s.current.ts
	if len(s.older) > 0 {
		oldest = s.older[0].ts
	}
	s.mu.Unlock()
	s.db.SetDiscardTs(oldest)
	return oldest
}

func (s *badgerStore) Snapshot() Snapshot { return s.acquire() }

func (s *badgerStore) acquire() *snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.users.Add(1)
	return s.current
}

func (s *badgerStore) Close() error {
	s.reclaimer.running.Lock()
	defer s.reclaimer.running.Unlock()
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	s.openMu.Lock()
	defer s.openMu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	defer func() { s.failure = errClosed() }()
	if s.reclaimer.timer != nil {
		s.reclaimer.timer.Stop()
	}
	if s.dir == nil {
		return s.db.Close()
	}
	if err := s.dir.space.admitClose(); err != nil {
		return err
	}
	return errClosing(errors.Join(s.tidy(), s.shut()))
}

// shut closes Badger and frees the directory. If Badger cannot be closed it may still
// write, and others are kept out.
func (s *badgerStore) shut() error {
	return s.dir.guard.await(func() error {
		s.reclaimer.merging.Lock()
		defer s.reclaimer.merging.Unlock()
		err := s.dir.guard.shelter(s.db.Close)
		if s.db.IsClosed() {
			err = errors.Join(err, s.dir.unlock())
		}
		return err
	})
}

func errClosing(err error) error {
	if err == nil {
		return nil
	}
	return ora.Errorf(codeIO, "IO error closing the database: %w", err)
}

// tidy leaves the directory small, if this run has written to it.
func (s *badgerStore) tidy() error {
	if !s.sound() || s.ts == s.opened {
		return nil
	}
	s.mu.Lock()
	s.older = nil // nobody can read them now
	s.mu.Unlock()
	if s.worthReclaiming() {
		if err := s.flush(); err != nil {
			return err
		}
		s.flatten()
	}
	// Each run leaves a table file, and Badger merges only files whose keys
	// overlap. With lowestKey and highestKey, all of them do.
	err := s.commit([]entry{{key: highestKey}})
	s.allowDiscard()
	return err
}

const codeIO = 1114

func errClosed() error {
	return ora.Errorf(1109, "database not open").WithCause(ErrClosed)
}
