package store

import (
	"sync"
	"time"
)

// Badger compacts only under the pressure of new writes, so a backlog that has
// been drained would keep its disk space until as much was written again. The
// store forces a compaction once a good part of its keys have been deleted and
// writing has died down.
const (
	reclaimDelay  = time.Second
	quietEntries  = 1000    // in one reclaimDelay
	reclaimAbove  = 8 << 20 // bytes of tables
	deletedOneIn  = 4       // of the keys in tables, old versions and deletions included
	restPerEffort = 20      // so that reclaiming takes a small share of the time, if anybody is writing
)

// flushKey is written and then dropped, which is the one way to make Badger turn
// its log into a table.
var flushKey = []byte{0x00, 'f'}

// reclaimer decides when. Its fields belong to the store's writeMu.
type reclaimer struct {
	running sync.Mutex // held while reclaiming and by Close; comes before writeMu
	merging sync.Mutex // keeps a merge that has been given up from overlapping Badger's closing

	timer     *time.Timer // nil unless it is set
	since     uint64      // the last commit when it was set
	entries   int         // written since then
	deletions int         // since the last compaction
	notBefore time.Time
}

// noteWrites counts a batch's entries, and sets the timer if it deletes any.
func (s *badgerStore) noteWrites(entries []entry) {
	r := &s.reclaimer
	r.entries += len(entries)
	before := r.deletions
	for i := range entries {
		if entries[i].kind == deletion {
			r.deletions++
		}
	}
	if r.deletions > before && r.timer == nil && s.dir != nil {
		s.reclaimLater()
	}
}

func (s *badgerStore) reclaimLater() {
	r := &s.reclaimer
	r.since, r.entries, r.timer = s.ts, 0, time.AfterFunc(reclaimDelay, s.reclaimIfQuiet)
}

func (s *badgerStore) reclaimIfQuiet() {
	r := &s.reclaimer
	r.running.Lock()
	defer r.running.Unlock()
	began := time.Now()
	if s.beginReclaim() {
		s.flatten() // while commits go on
		s.writeMu.Lock()
		defer s.writeMu.Unlock()
		r.notBefore = time.Now().Add(restPerEffort * time.Since(began))
	}
}

// beginReclaim flushes the log and reports true, if the time has come.
func (s *badgerStore) beginReclaim() bool {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	r := &s.reclaimer
	if r.timer = nil; !s.worthReclaiming() {
		return false
	}
	busy := r.entries > quietEntries || r.entries > 0 && time.Now().Before(r.notBefore)
	pinned := s.allowDiscard() < r.since // an old snapshot can still see what was deleted
	if pinned || busy && !s.dir.space.short() {
		s.reclaimLater()
		return false
	}
	if err := s.flush(); err != nil {
		s.fail(err)
	}
	return s.failure == nil
}

func (s *badgerStore) worthReclaiming() bool {
	if !s.sound() || s.dir == nil || s.reclaimer.deletions == 0 {
		return false
	}
	var keys, size uint64
	for _, t := range s.db.Tables() {
		keys, size = keys+uint64(t.KeyCount), size+uint64(t.OnDiskSize)
	}
	return size > reclaimAbove && uint64(s.reclaimer.deletions)*deletedOneIn >= keys && s.dir.space.has(floor+size)
}

// flush moves the log's commits into tables.
func (s *badgerStore) flush() error {
	s.reclaimer.deletions = 0
	if err := s.commit([]entry{{key: flushKey}}); err != nil {
		return err
	}
	s.allowDiscard()
	drop := func() error { return s.db.DropPrefix(flushKey) }
	if err := s.dir.guard.await(func() error { return s.dir.guard.shelter(drop) }); err != nil {
		return err
	}
	return s.dir.followLog()
}

// flatten merges every table into the last level, where deleted keys vanish.
func (s *badgerStore) flatten() {
	err := s.dir.guard.await(func() error {
		s.reclaimer.merging.Lock()
		defer s.reclaimer.merging.Unlock()
		return s.db.Flatten(1)
	})
	if err != nil {
		s.log.Warn("cannot give back the space of deleted data", "error", err)
	}
}
