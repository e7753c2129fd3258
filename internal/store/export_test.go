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

// AwaitTables waits until s has n tables, as it will once it has flushed a log that it recovered.
func AwaitTables(s Store, n int) {
	for len(s.(*diskStore).badger.db.Tables()) < n {
		time.Sleep(time.Millisecond)
	}
}

// Flatten merges the tables of s.
func Flatten(s Store) { s.(*diskStore).badger.flatten() }
