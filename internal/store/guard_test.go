package store_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/store/storetest"
)

// obstruct keeps Badger from creating the table that it numbers n after its newest.
func obstruct(t *testing.T, dir string, n int) (unblock func()) {
	t.Helper()
	tables, newest := glob(t, dir, "*.sst"), 0
	_, err := fmt.Sscanf(filepath.Base(tables[len(tables)-1]), "%d.sst", &newest)
	must(t, err)
	path := filepath.Join(dir, fmt.Sprintf("%06d.sst", newest+n))
	must(t, os.Mkdir(path, 0o700))
	return func() { must(t, os.Remove(path)) }
}

func wantWhole(t *testing.T, dir string, model storetest.Model) {
	t.Helper()
	for range 2 {
		s := openDir(t, dir)
		model.Check(t, s)
		model.Apply(t, s, storetest.Fill(2, 10, 'z'))
		storetest.Close(t, s)
	}
	if undo := glob(t, dir, "aqsh.undo*"); len(undo) > 0 {
		t.Errorf("a clean close left %v", undo)
	}
}

// twoLevels returns an open store with a table in the first level, over others in the last.
func twoLevels(t *testing.T) (string, store.Store, storetest.Model) {
	live, model := filled(t)
	s := openDir(t, live)
	defer storetest.Close(t, s)
	b := storetest.Fill(100, 50_000, 'b') // three tables' worth
	b.Delete(storetest.Key(200))
	model.Apply(t, s, b)
	dir := crashImage(t, s, live)
	return dir, openDir(t, dir), model
}

func TestACompactionThatLosesATableIsUndone(t *testing.T) {
	t.Parallel()
	for nth := 1; nth <= 3; nth++ {
		dir, s, model := twoLevels(t)
		model.Apply(t, s, storetest.Fill(3, 10, 'c')) // only in the log
		unblock := obstruct(t, dir, nth)
		store.Flatten(s)
		unblock()

		if err := s.Apply(storetest.Fill(1, 1, 'd')); ora.Code(err) != 1114 {
			t.Errorf("a write after table %d was lost = %v, want ORA-01114", nth, err)
		}
		snapshot := s.Snapshot()
		if _, _, err := snapshot.Get(storetest.Key(50)); ora.Code(err) != 1114 {
			t.Errorf("a read after table %d was lost = %v, want ORA-01114", nth, err)
		}
		snapshot.Release()

		killed := t.TempDir()
		must(t, os.CopyFS(killed, os.DirFS(dir)))
		storetest.Close(t, s)
		wantWhole(t, killed, maps.Clone(model))
		wantWhole(t, dir, model)
	}
}

func TestClosingThatLosesATableIsUndone(t *testing.T) {
	t.Parallel()
	dir, model := filled(t)
	s := openDir(t, dir)
	model.Apply(t, s, storetest.Fill(3, 10, 'c'))
	unblock := obstruct(t, dir, 2) // the log becomes the first
	storetest.Close(t, s)
	unblock()
	if len(glob(t, dir, "aqsh.undo")) == 0 {
		t.Fatal("the loss went unnoticed")
	}
	wantWhole(t, dir, model)
}

func TestAFailedFlushEndsWritingAndLosesNothing(t *testing.T) {
	t.Parallel()
	dir, model := filled(t)
	s := openDir(t, dir)
	unblock := obstruct(t, dir, 1)
	for fill := byte(0); ; fill++ {
		b := storetest.Fill(20, 100_000, fill)
		if err := s.Apply(b); err != nil {
			if ora.Code(err) != 1114 {
				t.Fatalf("Apply = %v, want ORA-01114", err)
			}
			break
		}
		if model.Record(b); fill == 200 {
			t.Fatal("writes go on")
		}
	}
	model.Check(t, s)
	unblock()
	storetest.Close(t, s)
	wantWhole(t, dir, model)
}

// awaitUnlocked waits for a closing that was given up to end.
func awaitUnlocked(t *testing.T, dir string) {
	s, err := store.OpenDir(dir, store.Options{})
	for ; errors.Is(err, store.ErrLocked); s, err = store.OpenDir(dir, store.Options{}) {
		time.Sleep(50 * time.Millisecond)
	}
	must(t, err)
	storetest.Close(t, s)
}

func TestClosingGivesUpOnAFlushThatKeepsFailing(t *testing.T) {
	t.Parallel()
	dir, model := filled(t)
	s := openDir(t, dir)
	model.Apply(t, s, storetest.Fill(3, 10, 'c'))
	var obstacles []func()
	for range 60 { // each try takes the next number
		obstacles = append(obstacles, obstruct(t, dir, 1))
	}
	if err := s.Close(); ora.Code(err) != 1114 {
		t.Errorf("Close = %v, want ORA-01114", err)
	}
	if _, err := store.OpenDir(dir, store.Options{}); !errors.Is(err, store.ErrLocked) {
		t.Fatalf("OpenDir while Badger still tries = %v, want ErrLocked", err)
	}
	for _, unblock := range obstacles {
		unblock()
	}
	awaitUnlocked(t, dir)
	wantWhole(t, dir, model)
}

func TestALogThatCannotBeCreatedIsAnErrorAndLosesNothing(t *testing.T) {
	t.Parallel()
	dir, model := filled(t)
	s := openDir(t, dir)
	obstacle := filepath.Join(dir, "00002.mem")
	must(t, os.Mkdir(obstacle, 0o700))
	for fill := range byte(30) {
		if b := storetest.Fill(20, 100_000, fill); s.Apply(b) == nil {
			model.Record(b)
		}
	}
	must(t, os.Remove(obstacle))
	snapshot := s.Snapshot()
	scan := snapshot.Scan(nil, nil)
	scan.Next()
	_, _, err := snapshot.Get(storetest.Key(300))
	scan.Close()
	snapshot.Release()
	for call, err := range map[string]error{"Get": err, "Scan": scan.Err(), "Close": s.Close()} {
		if ora.Code(err) != 1114 {
			t.Errorf("%s = %v, want ORA-01114", call, err)
		}
	}
	store.AwaitFlushes(s)
	wantWhole(t, crashImage(t, s, dir), model)
}

// The key that forces a flush is then in the last level, which Badger must rewrite.
func TestAKillWhileReclaimingDoesNotHangTheNextTry(t *testing.T) {
	t.Parallel()
	live, model := filled(t)
	s := openDir(t, live)
	must(t, store.BeginFlush(s))
	dir := crashImage(t, s, live)
	storetest.Close(t, s)
	storetest.Close(t, openDir(t, dir))
	s = openDir(t, dir)
	must(t, store.Flush(s))
	storetest.Close(t, s)
	wantWhole(t, dir, model)
}

// Badger deletes a new table if it cannot sync the manifest that lists it.
func TestAFlushThatFailedInTheManifestIsUndone(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(manifest []byte){
		"listed": func([]byte) {},
		"torn":   func(manifest []byte) { manifest[len(manifest)-1] ^= 1 },
	} {
		t.Run(name, func(t *testing.T) {
			live, model := filled(t)
			s := openDir(t, live)
			model.Apply(t, s, storetest.Fill(3, 10, 'c'))
			must(t, store.Checkpoint(s))
			dir, flushed := crashImage(t, s, live), crashImage(t, s, live)
			storetest.Close(t, s)
			s = openDir(t, flushed)
			manifest, err := os.ReadFile(filepath.Join(flushed, "MANIFEST"))
			must(t, err)
			storetest.Close(t, s)
			fail(manifest)
			must(t, os.WriteFile(filepath.Join(dir, "MANIFEST"), manifest, 0o600))

			damaged := t.TempDir() // with no log, and no seal to tell of it
			must(t, os.CopyFS(damaged, os.DirFS(dir)))
			must(t, errors.Join(os.Remove(glob(t, damaged, "*.mem")[0]), os.Remove(filepath.Join(damaged, "aqsh.seal"))))
			wantRefusedUntouched(t, damaged, ora.CodeCorrupt)
			wantWhole(t, dir, model)
		})
	}
}

func TestClosingGivesUpOnACompactionThatCannotBeGuarded(t *testing.T) {
	t.Parallel()
	dir, s, model := twoLevels(t)
	obstacle := filepath.Join(dir, "aqsh.undo.new")
	must(t, os.Mkdir(obstacle, 0o700))
	store.Flatten(s)
	if err := s.Close(); ora.Code(err) != 1114 {
		t.Errorf("Close = %v, want ORA-01114", err)
	}
	must(t, os.Remove(obstacle))
	awaitUnlocked(t, dir)
	wantWhole(t, dir, model)
}

func TestOpeningGivesUpWhenNoFileCanBeCreated(t *testing.T) {
	t.Parallel()
	dir, _ := killed(t)
	obstacle := filepath.Join(dir, "000003.sst") // the first two were the last run's
	must(t, os.MkdirAll(filepath.Join(obstacle, "kept"), 0o700))
	must(t, os.Mkdir(filepath.Join(dir, "000099.vlog"), 0o700))
	if _, err := store.OpenDir(dir, store.Options{}); ora.Code(err) != 27041 {
		t.Errorf("OpenDir = %v, want ORA-27041", err)
	}
}
