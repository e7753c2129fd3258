package store_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/store/storetest"
)

// obstruct keeps Badger from creating the table that it numbers n after its newest.
func obstruct(t *testing.T, dir string, n int) (clear func()) {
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
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a locked file be copied")
	}
	live, model := filled(t)
	s := openDir(t, live)
	defer storetest.Close(t, s)
	b := storetest.Fill(100, 50_000, 'b') // three tables' worth
	b.Delete(storetest.Key(200))
	model.Apply(t, s, b)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(live)))
	revived := openDir(t, dir)
	store.AwaitTables(revived, 2)
	return dir, revived, model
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
