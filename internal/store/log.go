package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
)

// What aqsh knows of Badger's logs, which Badger reads only to replay them.
const (
	logSuffix     = ".mem"
	logHeaderSize = 20
	endsCommit    = 1 << 7 // in the first byte of an entry, whose value is the commit's number
)

func (d *directory) logPath(n int) string { return d.file(fmt.Sprintf("%05d%s", n, logSuffix)) }

// logNumbers returns the numbers of the logs in the directory, in order.
func (d *directory) logNumbers() ([]int, error) {
	files, err := os.ReadDir(d.path)
	var numbers []int
	for _, f := range files {
		if name, ok := strings.CutSuffix(f.Name(), logSuffix); ok {
			if n, err := strconv.Atoi(name); err == nil {
				numbers = append(numbers, n)
			}
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// removeEmptyLogs deletes what a crash leaves when it comes as Badger creates
// or deletes a log. Such a file holds nothing, but Badger fails on it.
func (d *directory) removeEmptyLogs() error {
	files, err := os.ReadDir(d.path)
	if err != nil {
		return err
	}
	for _, f := range files {
		if ext := filepath.Ext(f.Name()); ext != logSuffix && ext != ".vlog" && f.Name() != "DISCARD" {
			continue
		}
		info, err := f.Info()
		if err == nil && info.Size() == 0 {
			err = os.Remove(d.file(f.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findLog finds the log that Badger began when it opened.
func (d *directory) findLog() error {
	numbers, err := d.logNumbers()
	if err != nil {
		return err
	}
	return d.adoptLog(slices.Max(append(numbers, 0)))
}

// followLog notices when Badger has begun a new log, which it does only before a commit.
func (d *directory) followLog() error {
	if _, err := os.Stat(d.logPath(d.logs + 1)); err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	return d.adoptLog(d.logs + 1)
}

// adoptLog makes a new log's name durable. Otherwise a power cut could take
// the file away with the commits in it.
func (d *directory) adoptLog(n int) error {
	d.logs = n
	return SyncDirectory(d.path)
}

// commitsIn returns the numbers of the first and the last commit that the log at
// path can replay, or zeros if there is none.
func commitsIn(path string) (first, last uint64, err error) {
	if info, err := os.Stat(path); err != nil || info.Size() <= logHeaderSize {
		return 0, 0, err
	}
	file, err := z.OpenMmapFile(path, os.O_RDONLY, 0)
	if err != nil {
		return 0, 0, err
	}
	for rest := file.Data[logHeaderSize:]; ; {
		value, size := readLogEntry(rest)
		if size == 0 {
			return first, last, errors.Join(z.Munmap(file.Data), file.Fd.Close())
		}
		if rest[0]&endsCommit != 0 {
			last, _ = strconv.ParseUint(string(value), 10, 64) // it has passed its checksum
			first = cmp.Or(first, last)
		}
		rest = rest[size:]
	}
}

// readLogEntry returns the value and the size of the entry that begins b. The
// size is zero unless the entry is whole. An entry is two bytes of flags, three
// varints, a key, a value and a checksum.
func readLogEntry(b []byte) (value []byte, size int) {
	var keyLen, valueLen, expiry uint64
	size = 2
	for _, field := range []*uint64{&keyLen, &valueLen, &expiry} {
		v, n := binary.Uvarint(b[min(size, len(b)):])
		if n <= 0 || v > uint64(len(b)) {
			return nil, 0
		}
		*field, size = v, size+n
	}
	end := size + int(keyLen+valueLen)
	if end+crc32.Size > len(b) || crc32.Checksum(b[:end], y.CastagnoliCrcTable) != binary.BigEndian.Uint32(b[end:]) {
		return nil, 0
	}
	return b[end-int(valueLen) : end], end + crc32.Size
}
