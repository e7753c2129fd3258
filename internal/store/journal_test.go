package store_test

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/store/storetest"
)

// crashImage returns a copy of an open store's files, as a kill would leave them.
func crashImage(t *testing.T, s store.Store, dir string) string {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a locked file be copied")
	}
	image := t.TempDir()
	must(t, store.AtRest(s, func() error { return os.CopyFS(image, os.DirFS(dir)) }))
	return image
}

func wantContents(t *testing.T, dir string, want storetest.Model) {
	t.Helper()
	s := openDir(t, dir)
	defer storetest.Close(t, s)
	want.Check(t, s)
}

// journaled returns a crash image with three commits that only the journal has, the
// journal's path, and what the store held before the last of them.
func journaled(t *testing.T) (dir, journal string, before storetest.Model) {
	live, model := filled(t)
	s := openDir(t, live)
	defer storetest.Close(t, s)
	store.PostponeCheckpoints(s)
	for fill := range byte(3) {
		before = maps.Clone(model)
		model.Apply(t, s, storetest.Fill(10, 100, 'b'+fill))
	}
	dir = crashImage(t, s, live)
	return dir, filepath.Join(dir, "aqsh.journal.0"), before
}

func TestDamageToTheJournalIsReported(t *testing.T) {
	for name, damage := range logDamage {
		t.Run(name, func(t *testing.T) {
			dir, journal, _ := journaled(t)
			data, err := os.ReadFile(journal)
			must(t, err)
			must(t, damage(journal, data))
			damaged := contents(t, dir)["aqsh.journal.0"]
			for range 2 {
				if _, err := store.OpenDir(dir, store.Options{}); ora.Code(err) != ora.CodeCorrupt {
					t.Fatalf("OpenDir = %v, want a report of damage", err)
				}
			}
			if contents(t, dir)["aqsh.journal.0"] != damaged {
				t.Error("the damaged journal was changed")
			}
			must(t, os.Remove(filepath.Join(dir, "aqsh.seal"))) // as the error's hint says
			storetest.Close(t, openDir(t, dir))
		})
	}
}

func TestATornRecordIsDroppedWhole(t *testing.T) {
	dir, journal, before := journaled(t)
	data, err := os.ReadFile(journal)
	must(t, err)
	clear(data[bytes.IndexByte(data[2400:], 'd')+2400:][:512])
	must(t, errors.Join(os.WriteFile(journal, data, 0o600), os.Remove(filepath.Join(dir, "aqsh.seal"))))
	wantContents(t, dir, before)
	wantContents(t, dir, before)
}

// Each image has the remains of earlier laps behind its last record, and keys that
// were inserted and deleted in one lap, in two, and around a batch that bypassed it.
func TestAKillInAnyLapLosesNothing(t *testing.T) {
	t.Parallel()
	r, dir, model := rand.New(rand.NewPCG(3, 4)), t.TempDir(), storetest.Model{}
	s := openDir(t, dir)
	defer storetest.Close(t, s)
	for i := range 150 {
		var b store.Batch
		size := r.IntN(100_000)
		if i%60 == 59 {
			size = 1500_000
		}
		b.Insert(storetest.Key(i), bytes.Repeat([]byte{byte(i)}, size))
		b.Delete(storetest.Key(max(0, i-r.IntN(50))))
		if model.Apply(t, s, &b); i%25 == 24 {
			wantContents(t, crashImage(t, s, dir), model)
		}
	}
}
