package store

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"

	"github.com/dgraph-io/badger/v4/y"
)

// The journal is two files, written in turn from their start. Syncing blocks that
// are overwritten takes half as long as syncing new ones, since the file system has
// no allocation to record.
var journalFiles = [2]string{FilePrefix + "journal.0", FilePrefix + "journal.1"}

// A record is a checksum of the rest, the length of its writes, its number, the salt
// and the writes. Numbers count up by one for the life of the database. The salt is
// random for each run, so that a payload left from an earlier lap cannot pose as a
// record.
const (
	lengthAt, numberAt, saltAt = 4, 8, 16
	journalHeader              = 24

	journalGrowth = 128 << 10 // a file grows by this many zeros at a time
)

type journal struct {
	dir    *directory
	files  [2]*os.File // nil until it is first written
	sizes  [2]int
	active int
	offset int    // in the active file
	last   uint64 // the number of the last record
	salt   [8]byte
	buffer []byte
}

func newJournal(dir *directory, last uint64) journal {
	j := journal{dir: dir, last: last}
	_, _ = rand.Read(j.salt[:]) // it never fails
	return j
}

// append writes a record and syncs it.
func (j *journal) append(writes []Write) error {
	f, err := j.file()
	if err != nil {
		return err
	}
	j.last++
	b := AppendWrites(append(j.buffer[:0], make([]byte, journalHeader)...), writes)
	binary.BigEndian.PutUint32(b[lengthAt:], uint32(len(b)-journalHeader))
	binary.BigEndian.PutUint64(b[numberAt:], j.last)
	copy(b[saltAt:], j.salt[:])
	binary.BigEndian.PutUint32(b, crc32.Checksum(b[lengthAt:], y.CastagnoliCrcTable))
	at := j.offset
	j.buffer, j.offset = b, at+len(b)

	if err := j.grow(f); err != nil {
		return err
	}
	if _, err := f.WriteAt(b, int64(at)); err != nil {
		return err
	}
	if err := syncData(f); err != nil {
		return err
	}
	j.dir.seal.advance(journalSlot, j.last)
	return nil
}

// file returns the active file, which it creates if need be.
func (j *journal) file() (f *os.File, err error) {
	if f = j.files[j.active]; f != nil {
		return f, nil
	}
	if f, err = os.OpenFile(j.dir.file(journalFiles[j.active]), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return nil, err
	}
	j.files[j.active] = f
	return f, SyncDirectory(j.dir.path)
}

// grow fills the file with zeros to some way past the offset. It writes little at a
// time, because Linux caches a large write as one large page, and then writes all
// of that for each change to it.
func (j *journal) grow(f *os.File) error {
	size := &j.sizes[j.active]
	if j.offset <= *size {
		return nil
	}
	for zeros := make([]byte, 4<<10); *size < j.offset+journalGrowth; *size += len(zeros) {
		if _, err := f.WriteAt(zeros, int64(*size)); err != nil {
			return err
		}
	}
	return nil
}

// turn goes to the start of the other file, whose records must be needed no more.
func (j *journal) turn() { j.active, j.offset = 1-j.active, 0 }

func (j *journal) close() {
	for _, f := range j.files {
		_ = f.Close() // it may be nil, and all that it holds has been synced
	}
}

func (d *directory) removeJournal() error {
	for _, name := range journalFiles {
		if err := os.Remove(d.file(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

type journalRecord struct {
	number uint64
	writes []Write
}

// readJournal returns the writes of the records that follow on from the one
// numbered after, and the number of the last.
func (d *directory) readJournal(after uint64) (writes []Write, last uint64, err error) {
	var records []journalRecord
	for _, name := range journalFiles {
		data, err := os.ReadFile(d.file(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, 0, err
		}
		records = append(records, recordsIn(data)...)
	}
	slices.SortFunc(records, func(a, b journalRecord) int { return cmp.Compare(a.number, b.number) })
	last = after
	for _, r := range records {
		if r.number == last+1 {
			writes, last = append(writes, r.writes...), r.number
		}
	}
	return writes, last, nil
}

// recordsIn returns the whole records at the start of a file.
func recordsIn(file []byte) (records []journalRecord) {
	for b := file; len(b) >= journalHeader; {
		end := journalHeader + int(binary.BigEndian.Uint32(b[lengthAt:]))
		if end > len(b) || !slices.Equal(b[saltAt:journalHeader], file[saltAt:journalHeader]) ||
			binary.BigEndian.Uint32(b) != crc32.Checksum(b[lengthAt:end], y.CastagnoliCrcTable) {
			break
		}
		writes, ok := DecodeWrites(b[journalHeader:end])
		if !ok {
			break
		}
		records, b = append(records, journalRecord{binary.BigEndian.Uint64(b[numberAt:]), writes}), b[end:]
	}
	return records
}
