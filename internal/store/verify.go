package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/ristretto/v2/z"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// verify looks for damage before Badger opens the directory, because Badger
// would hide it or make it worse: its scans end quietly at a bad block, it
// panics on a bad index, it cuts a log off at a bad entry, and it deletes the
// tables that a damaged manifest no longer lists.
//
// If there is none, it undoes a compaction that was never checked or a flush that
// failed, and deletes the logs that the tables cover. Badger would replay such a log,
// and so bring back keys whose deletion has since been compacted away.
func (d *directory) verify() error {
	found, err := d.findSoundState()
	if err != nil {
		return err
	}
	if err := d.checkSeal(badgerSlot, found.last, "a log or the manifest"); err != nil {
		return err
	}
	// The manifest that lets a log go may not have been synced, so it too is rewritten.
	if found.undone || len(found.spent) > 0 {
		err = d.undo(found.tables)
	}
	for i := 0; i < len(found.spent) && err == nil; i++ {
		err = os.Remove(found.spent[i])
	}
	return err
}

// state is a list of sound tables, and the logs that lead on from them.
type state struct {
	tables []listing
	undone bool     // they are not those of the manifest
	spent  []string // the paths of the logs that they cover
	began  uint64   // the newest commit before what was undone
	last   uint64   // the newest commit of all
}

func (d *directory) findSoundState() (state, error) {
	_, err := os.Stat(d.file(undoFile))
	undoing, manifest := !errors.Is(err, fs.ErrNotExist), badger.ManifestFilename
	if undoing {
		manifest = undoFile
	}
	var found state
	tables, err := d.listedTables(d.file(manifest))
	if err == nil {
		found, err = d.stateFrom(tables, undoing)
	}
	if err == nil || undoing {
		return found, err
	}
	if tables, ok := d.beforeFailedFlush(); ok {
		if found, err := d.stateFrom(tables, true); err == nil && found.last > found.began {
			return found, nil
		}
	}
	return state{}, err
}

// stateFrom checks tables, and follows on from them through the logs and, if they are
// an earlier list than the manifest's, through the tables that logs have become since.
func (d *directory) stateFrom(tables []listing, earlier bool) (s state, err error) {
	s = state{tables: tables, undone: earlier}
	if s.began, err = d.verifyTables(tables); err != nil {
		return s, err
	}
	newest := s.began
	if earlier {
		var flushed []listing
		if flushed, newest, err = d.flushedSince(newest); err != nil {
			return s, err
		}
		s.tables = append(s.tables, flushed...)
	}
	s.spent, s.last, err = d.followLogs(newest)
	return s, err
}

// verifyTables returns the tables' newest commit.
func (d *directory) verifyTables(tables []listing) (newest uint64, err error) {
	for _, l := range tables {
		err := inspectTable(d.tablePath(l), func(t *table.Table) { newest = max(newest, t.MaxVersion()) })
		if errors.Is(err, fs.ErrPermission) {
			return 0, err
		}
		if err != nil {
			return 0, errDamaged(d.tablePath(l), "is missing or fails its checksum").WithCause(err)
		}
	}
	return newest, nil
}

// followLogs returns the paths of the logs that end by the commit newest, and the
// commit to which the others lead from there.
func (d *directory) followLogs(newest uint64) (spent []string, ts uint64, err error) {
	numbers, err := d.logNumbers()
	if err != nil {
		return nil, 0, err
	}
	ts = newest
	for _, n := range numbers {
		switch first, last, err := commitsIn(d.logPath(n)); {
		case err != nil:
			return nil, 0, err
		case last <= newest:
			spent = append(spent, d.logPath(n))
		case first <= ts+1:
			ts = last
		}
	}
	return spent, ts, nil
}

// listedTables returns the tables that the manifest at path names.
func (d *directory) listedTables(path string) ([]listing, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		files, err := os.ReadDir(d.path)
		if slices.ContainsFunc(files, func(f fs.DirEntry) bool { return filepath.Ext(f.Name()) == ".sst" }) {
			return nil, errDamaged(path, "is missing")
		}
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	manifest, _, err := badger.ReplayManifestFile(f, 0, badger.Options{})
	if err := errors.Join(err, f.Close()); err != nil {
		return nil, errDamaged(path, "cannot be read").WithCause(err)
	}
	var tables []listing
	for id, t := range manifest.Tables {
		tables = append(tables, listing{id, int(t.Level)})
	}
	return tables, nil
}

func (d *directory) tablePath(l listing) string { return table.NewFilename(l.id, d.path) }

// inspectTable checks every block of a table file, and then lets look at it.
func inspectTable(path string, look func(*table.Table)) (err error) {
	file, err := z.OpenMmapFile(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
		err = errors.Join(err, z.Munmap(file.Data), file.Fd.Close())
	}()
	t, err := table.OpenInMemoryTable(file.Data, 0, &table.Options{ChkMode: options.NoVerification})
	if err == nil {
		err = t.VerifyChecksum()
	}
	if err == nil {
		look(t)
	}
	return err
}

func errDamaged(path, problem string) *ora.Error {
	return ora.Corruptf("%s %s", path, problem).WithHint("restore the database from a backup")
}
