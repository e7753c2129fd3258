package store_test

import (
	"bytes"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func glob(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	must(t, err)
	return paths
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, path := range glob(t, dir, "*") {
		data, err := os.ReadFile(path)
		must(t, err)
		files[filepath.Base(path)] = string(data)
	}
	return files
}

// filled returns the directory of a closed store that holds some keys.
func filled(t *testing.T) (string, storetest.Model) {
	dir, model := t.TempDir(), storetest.Model{}
	s := openDir(t, dir)
	model.Apply(t, s, storetest.Fill(500, 100, 'a'))
	storetest.Close(t, s)
	return dir, model
}

func wantRefusedUntouched(t *testing.T, dir string, code int) {
	t.Helper()
	before := contents(t, dir)
	if _, err := store.OpenDir(dir, store.Options{}); ora.Code(err) != code {
		t.Errorf("OpenDir = %v, want ORA-%05d", err, code)
	}
	if !maps.Equal(before, contents(t, dir)) {
		t.Error("the refused directory was changed")
	}
}

func TestForeignDirectoryIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "thesis.txt"), []byte("draft"), 0o600))
	wantRefusedUntouched(t, dir, 1122)
	if _, err := store.OpenDir(filepath.Join(dir, "thesis.txt"), store.Options{}); ora.Code(err) != 27041 {
		t.Errorf("OpenDir of a file = %v, want ORA-27041", err)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir, _ := filled(t)
	must(t, os.WriteFile(filepath.Join(dir, "aqsh.format"), []byte("aqsh database, format 99\n"), 0o600))
	wantRefusedUntouched(t, dir, 1130)
}

func TestDamageIsReported(t *testing.T) {
	flip := func(at func(size int) int) func([]byte) []byte {
		return func(b []byte) []byte { b[at(len(b))] ^= 0x55; return b }
	}
	for name, c := range map[string]struct {
		file   string
		damage func([]byte) []byte // nil removes the file
	}{
		"table block":      {"*.sst", flip(func(size int) int { return size / 2 })},
		"table index":      {"*.sst", flip(func(size int) int { return size - 40 })},
		"table footer":     {"*.sst", flip(func(size int) int { return size - 3 })},
		"table cut short":  {"*.sst", func(b []byte) []byte { return b[:len(b)/2] }},
		"table empty":      {"*.sst", func([]byte) []byte { return nil }},
		"table missing":    {"*.sst", nil},
		"manifest cut":     {"MANIFEST", func(b []byte) []byte { return b[:16] }},
		"manifest altered": {"MANIFEST", flip(func(size int) int { return size - 1 })},
		"manifest missing": {"MANIFEST", nil},
		"format":           {"aqsh.format", flip(func(int) int { return 0 })},
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := filled(t)
			path := glob(t, dir, c.file)[0]
			data, err := os.ReadFile(path)
			must(t, err)
			must(t, os.Remove(path))
			if c.damage != nil {
				must(t, os.WriteFile(path, c.damage(data), 0o600))
			}
			wantRefusedUntouched(t, dir, ora.CodeCorrupt)
		})
	}
}

func TestSecondOpenerIsLockedOut(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "db")
	s := openDir(t, dir)
	if _, err := store.OpenDir(dir, store.Options{}); !errors.Is(err, store.ErrLocked) {
		t.Errorf("second OpenDir = %v, want ErrLocked", err)
	}
	storetest.Close(t, s)
	storetest.Close(t, openDir(t, dir))

	info, err := os.Stat(dir)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("mode = %v, want 0700", info.Mode().Perm())
	}
}

func TestEmptyLogsDoNotStopOpening(t *testing.T) {
	dir, model := filled(t)
	for _, name := range []string{"00007.mem", "000007.vlog"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	s := openDir(t, dir)
	defer storetest.Close(t, s)
	model.Check(t, s)
}

// A copy of an open store's files is what a kill leaves behind.
func TestKilledStoreReplaysItsLog(t *testing.T) {
	dir, model := filled(t)
	s := openDir(t, dir)
	defer storetest.Close(t, s)
	model.Apply(t, s, storetest.Fill(300, 10_000, 'b'))
	model.Apply(t, s, storetest.Fill(1, 0, 0))
	wantContents(t, crashImage(t, s, dir), model)
}

func TestShortRunsLeaveFewFiles(t *testing.T) {
	dir, model := t.TempDir(), storetest.Model{}
	for run := range 12 {
		s := openDir(t, dir)
		var b store.Batch
		b.Put(storetest.Key(run), []byte("v"))
		model.Apply(t, s, &b)
		model.Check(t, s)
		storetest.Close(t, s)
	}
	if tables, all := glob(t, dir, "*.sst"), glob(t, dir, "*"); len(tables) != 1 || len(all) > 9 {
		t.Errorf("after 12 runs the directory holds %v", all)
	}
}

func TestDeletedLongValuesGiveTheirSpaceBack(t *testing.T) {
	dir, model := t.TempDir(), storetest.Model{}
	shrink := storetest.Fill(2, 10, 'b')
	shrink.Delete(storetest.Key(2))
	for _, b := range []*store.Batch{storetest.Fill(3, 1<<20, 'a'), shrink} {
		s := openDir(t, dir)
		model.Apply(t, s, b)
		storetest.Close(t, s)
	}
	size := 0
	for name, data := range contents(t, dir) {
		if filepath.Ext(name) == ".sst" {
			size += len(data)
		}
	}
	if size > 10_000 {
		t.Errorf("two short values take %d bytes", size)
	}
}

func TestNearlyFullDiskLetsOnlyDeletesThrough(t *testing.T) {
	dir, model := filled(t)
	free := uint64(100 << 20)
	s, err := store.OpenDir(dir, store.Options{FreeSpace: func() (uint64, error) { return free, nil }})
	must(t, err)
	defer storetest.Close(t, s)

	if err := s.Apply(storetest.Fill(1, 10, 'b')); !errors.Is(err, store.ErrFull) {
		t.Fatalf("a put on a nearly full disk = %v, want ErrFull", err)
	}
	drain := storetest.Fill(1, 8, 'c')
	drain.Delete(storetest.Key(7))
	model.Apply(t, s, drain)

	free = 1 << 20
	if err := s.Apply(drain); !errors.Is(err, store.ErrFull) {
		t.Fatalf("a delete on a full disk = %v, want ErrFull", err)
	}
	free = 1 << 30
	model.Apply(t, s, storetest.Fill(2, 10, 'd'))
	model.Check(t, s)
}

// killed returns a copy of a store's files as a kill would leave them, with three
// commits that are only in the log.
func killed(t *testing.T) (dir, log string) {
	live, model := filled(t)
	s := openDir(t, live)
	defer storetest.Close(t, s)
	for fill := range byte(3) {
		model.Apply(t, s, storetest.Fill(10, 100, fill))
		must(t, store.Checkpoint(s))
	}
	dir = crashImage(t, s, live)
	log = glob(t, dir, "*.mem")[0]
	must(t, os.Truncate(log, 8000)) // only zeros follow
	return dir, log
}

// logDamage is what can befall a log or the journal that holds over 3,000 bytes of commits.
var logDamage = map[string]func(path string, data []byte) error{
	"missing":   func(path string, _ []byte) error { return os.Remove(path) },
	"empty":     func(path string, _ []byte) error { return os.Truncate(path, 0) },
	"cut short": func(path string, _ []byte) error { return os.Truncate(path, 3000) },
	"altered":   func(path string, data []byte) error { data[2000] ^= 1; return os.WriteFile(path, data, 0o600) },
}

func TestDamageToALogIsReported(t *testing.T) {
	for name, damage := range logDamage {
		t.Run(name, func(t *testing.T) {
			dir, log := killed(t)
			data, err := os.ReadFile(log)
			must(t, err)
			must(t, damage(log, data))
			wantRefusedUntouched(t, dir, ora.CodeCorrupt)

			must(t, os.Remove(filepath.Join(dir, "aqsh.seal"))) // as the error's hint says
			storetest.Close(t, openDir(t, dir))
		})
	}
}

func TestAnUnfinishedWriteIsNoDamage(t *testing.T) {
	dir, log := killed(t)
	data, err := os.ReadFile(log)
	must(t, err)
	end := len(bytes.TrimRight(data, "\x00"))
	copy(data[end+crc32.Size:], data[20:200])
	must(t, os.WriteFile(log, data, 0o600))
	for range 2 {
		storetest.Close(t, openDir(t, dir))
	}
}

func tableBytes(t *testing.T, dir string) (size int64) {
	for _, path := range glob(t, dir, "*.sst") {
		if info, err := os.Stat(path); err == nil { // or it has been compacted away
			size += info.Size()
		}
	}
	return size
}

func TestDeletedDataGivesItsSpaceBackWhileOpen(t *testing.T) {
	t.Parallel()
	const keys = 300
	dir, model := t.TempDir(), storetest.Model{}
	s := openDir(t, dir)
	model.Apply(t, s, storetest.Fill(keys, 50_000, 'a'))
	storetest.Close(t, s)

	s = openDir(t, dir)
	var drain store.Batch
	for i := 1; i < keys; i++ {
		drain.Delete(storetest.Key(i))
	}
	model.Apply(t, s, &drain)
	for deadline := time.Now().Add(time.Minute); tableBytes(t, dir) > 1<<20; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("one value takes %d bytes", tableBytes(t, dir))
		}
	}
	model.Apply(t, s, storetest.Fill(2, 10, 'b'))
	storetest.Close(t, s)
	s = openDir(t, dir)
	defer storetest.Close(t, s)
	model.Check(t, s)
}

func TestACommitThatCompactsToNothingIsNoDamage(t *testing.T) {
	dir, model := filled(t)
	kill := func(s store.Store) {
		must(t, store.Checkpoint(s))
		image := crashImage(t, s, dir)
		storetest.Close(t, s)
		dir = image
	}
	s := openDir(t, dir)
	var deletion store.Batch
	deletion.Delete(storetest.Key(7))
	model.Apply(t, s, &deletion)
	kill(s)

	s = openDir(t, dir)
	model.Apply(t, s, storetest.Fill(1, 1, 'b'))
	store.Flatten(s)
	kill(s)

	s = openDir(t, dir)
	defer storetest.Close(t, s)
	model.Check(t, s)
}

func TestALogThatWasLeftBehindBringsNothingBack(t *testing.T) {
	dir, log := killed(t)
	stale, err := os.ReadFile(log)
	must(t, err)
	var drain store.Batch
	for i := range 500 {
		drain.Delete(storetest.Key(i))
	}
	s := openDir(t, dir)
	must(t, s.Apply(&drain))
	storetest.Close(t, s)

	must(t, os.WriteFile(log, stale, 0o600))
	s = openDir(t, dir)
	defer storetest.Close(t, s)
	storetest.Model{}.Check(t, s)
}
