package store

import "time"

// AwaitTables waits until s has n tables, as it will once it has flushed a log that it recovered.
func AwaitTables(s Store, n int) {
	for len(s.(*badgerStore).db.Tables()) < n {
		time.Sleep(time.Millisecond)
	}
}

// Flatten merges the tables of s.
func Flatten(s Store) { s.(*badgerStore).flatten() }
