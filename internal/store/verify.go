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
// If there is none, it undoes a compaction that was never checked, and deletes the
// logs that the tables cover. Badger would replay such a log, and so bring back keys
// whose deletion has since been compacted away.
func (d *directory) verify() error {
	_, err := os.Stat(d.file(undoFile))
	undoing, manifest := !errors.Is(err, fs.ErrNotExist), badger.ManifestFilename
	if undoing {
		manifest = undoFile
	}
	tables, newest, err := d.verifyTables(manifest)
	if err == nil && undoing {
		var flushed []listing
		flushed, newest, err = d.flushedSince(newest)
		tables = append(tables, flushed...)
	}
	if err != nil {
		return err
	}
	spent, err := d.verifyLogs(newest)
	if err == nil && undoing {
		err = d.undo(tables)
	}
	for i := 0; i < len(spent) && err == nil; i++ {
		err = os.Remove(spent[i])
	}
	return err
}

// verifyTables returns the tables that a manifest lists, and their newest commit.
func (d *directory) verifyTables(manifest string) (tables []listing, newest uint64, err error) {
	if tables, err = d.listedTables(d.file(manifest)); err != nil {
		return nil, 0, err
	}
	for _, l := range tables {
		err := inspectTable(d.tablePath(l), func(t *table.Table) { newest = max(newest, t.MaxVersion()) })
		if errors.Is(err, fs.ErrPermission) {
			return nil, 0, err
		}
		if err != nil {
			return nil, 0, errDamaged(d.tablePath(l), "is missing or fails its checksum").WithCause(err)
		}
	}
	return tables, newest, nil
}

// verifyLogs checks that the logs lead from the tables' newest commit to the
// last that was acknowledged. It returns the paths of those that the tables cover.
func (d *directory) verifyLogs(newest uint64) (spent []string, err error) {
	numbers, err := d.logNumbers()
	if err != nil {
		return nil, err
	}
	ts := newest
	for _, n := range numbers {
		switch first, last, err := commitsIn(d.logPath(n)); {
		case err != nil:
			return nil, err
		case last <= newest:
			spent = append(spent, d.logPath(n))
		case first <= ts+1:
			ts = last
		}
	}
	return spent, d.checkSeal(badgerSlot, ts, "a log or the manifest")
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
