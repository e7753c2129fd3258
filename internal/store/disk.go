package store

// How a database on disk is kept.
//
// A commit is one record in the journal. The journal's writes are also in memory, in
// order, and a snapshot lays them over Badger. When one of the journal's files is full,
// commits go on in the other, while a checkpoint carries the writes of the first into
// Badger. A batch that is too large for the journal goes straight to Badger.
//
// Committing to Badger itself is simpler, and less than half as fast: its log is a new
// sparse mapping, which is slow to sync, and the committer waits while each key is
// indexed. This way a message that is soon consumed is never indexed at all.
//
// Invariant: a file of the journal is overwritten only after its checkpoint is on disk.

import (
	"cmp"
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
)

const (
	// journalSize is how much one checkpoint carries. It fits one Badger transaction.
	journalSize = 2 << 20
	perWrite    = 80 // what a write counts for, beside its bytes

	// checkpointDelay bounds how long writes wait for one, so that the space of what
	// they delete can be reclaimed.
	checkpointDelay = time.Second
)

// checkpointKey holds the number of the last record that Badger has.
var checkpointKey = []byte{0x00, 'j'}

type diskStore struct {
	badger *badgerStore
	dir    *directory
	delay  time.Duration // checkpointDelay, but in tests
	closed atomic.Bool

	writeMu sync.Mutex // held by Apply and Close; guards the next six
	journal journal
	recent  Recent // the writes in its active file
	filled  int    // what they count for
	timer   *time.Timer
	carried chan error // the outcome of the checkpoint that is running, or nil
	failure error      // why writes are refused

	mu      sync.Mutex // never held across I/O; guards the rest
	current *diskSnapshot
	base    *snapshot // Badger after the last checkpoint; current keeps it readable
	leaving Recent    // what the running checkpoint carries
}

// openJournal carries into Badger whatever a crash left in the journal.
func openJournal(b *badgerStore) (*diskStore, error) {
	var checkpointed uint64
	err := b.eachOwnKey(checkpointKey, func(_, value []byte) error {
		if len(value) != 8 {
			return ora.Corruptf("the number of the last checkpoint has %d bytes", len(value))
		}
		checkpointed = binary.BigEndian.Uint64(value)
		return nil
	})
	if err != nil {
		return nil, err
	}
	writes, last, err := b.dir.readJournal(checkpointed)
	if err != nil {
		return nil, err
	}
	if err := b.dir.checkSeal(journalSlot, last, "the journal"); err != nil {
		return nil, err
	}
	s := &diskStore{badger: b, dir: b.dir, delay: checkpointDelay, journal: newJournal(b.dir, last), recent: NewRecent()}
	if last > checkpointed {
		left := NewRecent()
		left.Add(writes)
		if err := s.carry(left, last); err != nil {
			return nil, err
		}
	}
	s.rebase()
	return s, b.dir.removeJournal()
}

func (s *diskStore) Apply(b *Batch) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	if s.failure != nil || b.Len() == 0 {
		return s.failure
	}
	if err := b.Check(); err != nil {
		return err
	}
	if err := s.dir.space.admit(b); err != nil {
		return err
	}
	if err := s.write(b); err != nil {
		s.failure = s.badger.errWriting(err)
	}
	return s.failure
}

func (s *diskStore) write(b *Batch) error {
	if err := s.dir.guard.check(); err != nil {
		return err
	}
	size := b.Size() + perWrite*b.Len()
	if size > journalSize/2 {
		return s.bypass(b)
	}
	if s.filled+size > journalSize {
		if err := s.beginCheckpoint(); err != nil {
			return err
		}
	}
	if err := s.badger.step(func() error { return s.journal.append(b.writes) }); err != nil {
		return err
	}
	if s.filled == 0 {
		s.timer = time.AfterFunc(s.delay, s.checkpointInTime)
	}
	s.filled += size
	s.recent.Add(b.writes)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish(s.recent.Freeze())
	return nil
}

// bypass writes a batch straight to Badger, after all that came before it.
func (s *diskStore) bypass(b *Batch) error {
	if err := s.checkpoint(); err != nil {
		return err
	}
	if err := s.badger.apply(b); err != nil {
		return err
	}
	s.rebase()
	return nil
}

// checkpoint returns when Badger has every commit.
func (s *diskStore) checkpoint() error {
	if err := s.beginCheckpoint(); err != nil {
		return err
	}
	return s.awaitCheckpoint()
}

func (s *diskStore) checkpointInTime() {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	switch {
	case s.failure != nil || s.filled == 0:
	case len(s.carried) < cap(s.carried) || !s.dir.space.has(floor/2): // commits must not wait for this
		s.timer.Reset(s.delay)
	default:
		if err := s.beginCheckpoint(); err != nil {
			s.failure = s.badger.errWriting(err)
		}
	}
}

// beginCheckpoint turns the journal to its other file, once that is free.
func (s *diskStore) beginCheckpoint() error {
	if err := s.awaitCheckpoint(); err != nil || s.filled == 0 {
		return err
	}
	leaving, last, done := s.recent, s.journal.last, make(chan error, 1)
	s.timer.Stop()
	s.journal.turn()
	s.recent, s.filled, s.carried = NewRecent(), 0, done
	s.mu.Lock()
	s.leaving = leaving
	s.mu.Unlock()

	go func() {
		err := s.carry(leaving, last)
		if err == nil {
			s.advanceBase()
		} else {
			s.dir.guard.fail(err) // so that the next commit hears of it
		}
		done <- err
	}()
	return nil
}

func (s *diskStore) awaitCheckpoint() error {
	done := s.carried
	if s.carried = nil; done == nil {
		return nil
	}
	return <-done
}

// carry commits to Badger the writes of the records up to last.
func (s *diskStore) carry(writes Recent, last uint64) error {
	b := Batch{writes: make([]Write, 0, writes.tree.Len()+1)}
	for w := range writes.All {
		b.writes = append(b.writes, w)
	}
	b.Put(checkpointKey, binary.BigEndian.AppendUint64(nil, last))
	return s.badger.apply(&b)
}

func (s *diskStore) Close() error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	if s.closed.Swap(true) {
		return nil
	}
	if s.timer != nil {
		s.timer.Stop()
	}
	s.journal.close()
	err := s.awaitCheckpoint()
	if err == nil && s.failure == nil && s.dir.guard.check() == nil && s.dir.space.admitClose() == nil {
		if err = s.checkpoint(); err == nil {
			err = s.dir.removeJournal()
		}
	}
	if s.failure != nil {
		err = nil // it has been reported
	}
	s.failure = errClosed()
	return cmp.Or(s.badger.Close(), errClosing(err))
}
