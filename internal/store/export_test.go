package store

import (
	"cmp"
	"time"
)

// Checkpoint carries the journal of s into Badger's log.
func Checkpoint(s Store) error {
	d := s.(*diskStore)
	d.writeMu.Lock()
	defer d.writeMu.Unlock()
	return d.checkpoint()
}

// PostponeCheckpoints keeps the journal of s from being carried until it is full.
func PostponeCheckpoints(s Store) { s.(*diskStore).delay = time.Hour }

// AtRest calls f while s makes no checkpoint.
func AtRest(s Store, f func() error) error {
	d := s.(*diskStore)
	d.writeMu.Lock()
	defer d.writeMu.Unlock()
	return cmp.Or(d.awaitCheckpoint(), f())
}

// BeginFlush does the first step of [Flush].
func BeginFlush(s Store) error {
	return locked(s, func(b *badgerStore) error { return b.commit([]entry{{key: flushKey}}) })
}

// Flush moves the commits in Badger's log into tables.
func Flush(s Store) error { return locked(s, (*badgerStore).flush) }

func locked(s Store, f func(*badgerStore) error) error {
	b := s.(*diskStore).badger
	b.writeMu.Lock()
	defer b.writeMu.Unlock()
	return f(b)
}

// AwaitFlushes waits until Badger has no log left, as it will once it has failed to begin one.
func AwaitFlushes(s Store) {
	for logs := []int{0}; len(logs) > 0; logs, _ = s.(*diskStore).dir.logNumbers() {
		time.Sleep(time.Millisecond)
	}
}

// Flatten merges the tables of s.
func Flatten(s Store) { s.(*diskStore).badger.flatten() }
