package store

import (
	"encoding/binary"
	"os"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// seal is a file that holds the number of the last commit that was acknowledged, in
// Badger's log and in the journal.
//
// Damage to a log looks like an unfinished write, and the rest of the log would be
// dropped without a word. The seal tells the two apart: the files must reach it. It
// is written after the commit's sync and needs none of its own, because a seal that
// is lost or out of date only promises less.
type seal struct{ file *os.File }

// sealSlot is the offset of one of the seal's numbers.
type sealSlot int64

const (
	badgerSlot  sealSlot = 0
	journalSlot sealSlot = 8
)

func (s *seal) open(path string) (err error) {
	s.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	return err
}

// advance records that every commit up to n is durable.
func (s *seal) advance(slot sealSlot, n uint64) {
	_, _ = s.file.WriteAt(binary.BigEndian.AppendUint64(make([]byte, 0, 8), n), int64(slot)) // the commit stands in any case
}

func (s *seal) close() error {
	if s.file == nil {
		return nil
	}
	f := s.file
	s.file = nil
	return f.Close()
}

// checkSeal returns an error if the last commit that the files hold falls short of the seal.
func (d *directory) checkSeal(slot sealSlot, last uint64, suspects string) error {
	data, _ := os.ReadFile(d.file(sealFile)) // without one, nothing is promised
	if len(data) < int(slot)+8 {
		return nil
	}
	if sealed := binary.BigEndian.Uint64(data[slot:]); last < sealed {
		return ora.Corruptf("%s has had %d commits, but its files hold only the first %d: %s is damaged or missing", d.path, sealed, last, suspects).
			WithHint("restore the database from a backup; or copy the directory, and delete %s to open what is left", sealFile)
	}
	return nil
}
