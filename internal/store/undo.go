package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
)

// undoFile is a manifest of the tables as they were before a compaction. It exists
// only until the [guard] has checked that compaction.
const undoFile = FilePrefix + "undo"

func (d *directory) writeUndo(tables []badger.TableInfo) error {
	list := make([]listing, len(tables))
	for i, t := range tables {
		list[i] = listing{t.ID, t.Level}
	}
	return d.writeManifest(undoFile, list)
}

func (d *directory) removeUndo() error {
	if err := os.Remove(d.file(undoFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return SyncDirectory(d.path)
}

func (d *directory) writeManifest(name string, tables []listing) error {
	data, err := encodeManifest(tables)
	if err != nil {
		return err
	}
	return d.replaceFile(name, data)
}

// undo takes the directory back to the given tables. Badger deletes the others.
func (d *directory) undo(tables []listing) error {
	if err := d.writeManifest(badger.ManifestFilename, tables); err != nil {
		return err
	}
	return d.removeUndo()
}

// beforeFailedFlush returns the tables as they were before a flush, if the manifest
// looks as a failed one leaves it: with a torn record, or listing a new table that
// Badger then deleted. It was a failure, and not damage, if that flush's commits can
// be found.
func (d *directory) beforeFailedFlush() (tables []listing, ok bool) {
	manifest, _ := os.ReadFile(d.file(badger.ManifestFilename)) // without one, ok is false
	h := readHistory(manifest)
	tables = h.where(func(t pastTable) bool { return !t.deleted })
	lost := slices.IndexFunc(tables, func(l listing) bool {
		_, err := os.Stat(d.tablePath(l))
		return errors.Is(err, fs.ErrNotExist)
	})
	if lost < 0 {
		return tables, h.torn
	}
	return tables[:lost], !slices.ContainsFunc(tables[lost:], func(l listing) bool { return !h.tables[l.id].flushed })
}

// flushedSince returns the tables that logs have become since the commit ts, as far
// as they follow on from each other, and their newest commit. Whatever lies beyond a
// gap is still in the logs.
func (d *directory) flushedSince(ts uint64) ([]listing, uint64, error) {
	manifest, err := os.ReadFile(d.file(badger.ManifestFilename))
	if err != nil {
		return nil, 0, err
	}
	var flushed []listing
	for _, c := range readHistory(manifest).where(func(t pastTable) bool { return t.level == 0 }) {
		follows, newest := false, ts
		err := inspectTable(d.tablePath(c), func(t *table.Table) { follows, newest = holdsCommit(t, ts+1), t.MaxVersion() })
		if errors.Is(err, fs.ErrPermission) {
			return nil, 0, err
		}
		if err == nil && follows {
			flushed, ts = append(flushed, c), newest
		}
	}
	return flushed, ts, nil
}

// holdsCommit looks for the version of lowestKey that the commit ts wrote.
func holdsCommit(t *table.Table, ts uint64) bool {
	key := y.KeyWithTs(lowestKey, ts)
	it := t.NewIterator(table.NOCACHE)
	defer it.Close()
	it.Seek(key)
	return it.Valid() && bytes.Equal(it.Key(), key)
}
