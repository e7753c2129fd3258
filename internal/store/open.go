package store

import (
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Options are the settings of a store on disk. The zero value is ready to use.
type Options struct {
	// Log receives warnings and errors. By default they are discarded.
	Log *slog.Logger

	// Fault is for tests. It is called before and after each write to disk,
	// and an error from it is taken for the disk's.
	Fault func() error

	// FreeSpace is for tests. It reports the bytes left on the disk.
	FreeSpace func() (uint64, error)
}

const (
	// diskMemTable is part of the stored format: Badger cannot replay a log
	// that was written with a larger one.
	diskMemTable = 16 << 20

	// memoryMemTable is smaller, so that opening takes about a millisecond.
	memoryMemTable = 4 << 20

	// memTables is how many full ones may wait to be flushed.
	memTables = 2
)

// OpenMemory returns an empty store that keeps nothing after it is closed.
func OpenMemory() (Store, error) {
	opts := Options{}.withDefaults()
	db, err := badger.OpenManaged(badgerOptions("", badgerLog{log: opts.Log}).WithInMemory(true).WithMemTableSize(memoryMemTable))
	if err != nil {
		return nil, ora.From(err)
	}
	s := &badgerStore{db: db, log: opts.Log, fault: opts.Fault, long: map[string]int{}}
	s.publish()
	return s, nil
}

// OpenDir opens the store in the directory at path, and creates it if the
// directory is absent or empty. Any other directory that holds no store, or
// holds one of a newer format, is refused and left as it was. If the store is
// open elsewhere, the error matches [ErrLocked].
func OpenDir(path string, opts Options) (Store, error) {
	opts = opts.withDefaults()
	dir, err := lockDirectory(path, opts)
	if err != nil {
		return nil, errOpening(path, err)
	}
	var db *badger.DB
	err = dir.guard.await(func() (err error) {
		if db, err = openBadger(dir, opts); err != nil {
			return errors.Join(err, dir.unlock())
		}
		return nil
	})
	if err != nil {
		return nil, errOpening(path, err)
	}
	s, err := recoverStore(db, dir, opts)
	if err != nil {
		return nil, errOpening(path, err)
	}
	return s, nil
}

func openBadger(dir *directory, opts Options) (*badger.DB, error) {
	if err := dir.prepare(); err != nil {
		return nil, err
	}
	logs, err := dir.logNumbers()
	if err != nil {
		return nil, err
	}
	// Opening must not wait for a flush, which may wait for a compaction, which
	// waits for the guard.
	return badger.OpenManaged(badgerOptions(dir.path, badgerLog{opts.Log, dir.guard}).
		WithNumMemtables(max(memTables, len(logs))).
		WithMemTableSize(diskMemTable).
		WithSyncWrites(true).
		WithCompactL0OnClose(true).
		WithBypassLockGuard(true))
}

// recoverStore finishes what a crash left undone. If it fails, it closes db.
func recoverStore(db *badger.DB, dir *directory, opts Options) (*diskStore, error) {
	s := &badgerStore{db: db, dir: dir, log: opts.Log, fault: opts.Fault, ts: db.MaxVersion()}
	s.opened, dir.space.db = s.ts, db
	dir.guard.watch(db)
	openSeal := func() error { return dir.seal.open(dir.file(sealFile)) }
	for _, step := range []func() error{dir.findLog, openSeal, s.awaitTables, s.recoverIntents, s.loadLongValues} {
		if err := step(); err != nil {
			return nil, errors.Join(err, s.shut())
		}
	}
	s.publish()
	disk, err := openJournal(s)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return disk, nil
}

// awaitTables waits until the logs that Badger has replayed are in tables. A log whose
// sync failed can be read from the kernel's cache and yet not be on disk, so nothing
// may be deleted on its word.
func (s *badgerStore) awaitTables() error {
	for s.opened > 0 && !slices.ContainsFunc(s.db.Tables(), func(t badger.TableInfo) bool { return t.MaxVersion >= s.opened }) {
		if err := s.dir.guard.check(); err != nil {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return nil
}

func (o Options) withDefaults() Options {
	if o.Log == nil {
		o.Log = slog.New(slog.DiscardHandler)
	}
	if o.Fault == nil {
		o.Fault = func() error { return nil }
	}
	return o
}

// badgerOptions keeps Badger small: its defaults suit a server and take
// hundreds of megabytes. Every value stays under the threshold, and so out of
// the value log, which reclaims no space by itself and only logs a failed sync.
func badgerOptions(path string, log badgerLog) badger.Options {
	return badger.DefaultOptions(path).
		WithLogger(log).
		WithMetricsEnabled(false).
		WithDetectConflicts(false).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithNumMemtables(memTables).
		WithNumCompactors(2).
		WithValueThreshold(4 * chunkSize).
		WithValueLogFileSize(1 << 20)
}

func errOpening(path string, err error) error {
	if e, ok := errors.AsType[*ora.Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e
	}
	return ora.Errorf(27041, "unable to open database %s: %w", path, err)
}
