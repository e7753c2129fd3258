package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// FormatVersion numbers the layout of everything that is stored, by this
// package and by those above it. docs/storage.md describes it.
const FormatVersion = 1

// FilePrefix begins the name of every file in the directory that is not
// Badger's. Other packages may keep files there under it.
const FilePrefix = "aqsh."

const (
	formatFile = FilePrefix + "format"
	lockFile   = FilePrefix + "lock"
	sealFile   = FilePrefix + "seal"
	formatText = "aqsh database, format %d\n"
)

// directory is a store's directory, locked against every other opener.
type directory struct {
	path  string // absolute, with no symbolic link
	lock  *flock.Flock
	space *space
	guard *guard
	seal  seal
	logs  int // the number of the log that Badger is writing
}

func lockDirectory(path string, opts Options) (*directory, error) {
	if err := makeDirectory(path); err != nil {
		return nil, err
	}
	if _, err := identify(path); err != nil {
		return nil, err
	}
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return nil, err
	}
	d := &directory{path: resolved, lock: flock.New(filepath.Join(resolved, lockFile)), space: newSpace(resolved, opts)}
	d.guard = newGuard(d)
	locked, err := d.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ora.Errorf(1102, "cannot open database %s: it is in use", path).WithCause(ErrLocked)
	}
	return d, nil
}

func (d *directory) unlock() error {
	return errors.Join(d.seal.close(), d.lock.Unlock())
}

func (d *directory) file(name string) string { return filepath.Join(d.path, name) }

// makeDirectory is os.MkdirAll with each new entry synced.
func makeDirectory(path string) error {
	path = filepath.Clean(path)
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeDirectory(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return SyncDirectory(parent)
}

// Exists reports whether the directory at path holds a store.
func Exists(path string) bool {
	_, err := os.Stat(filepath.Join(path, formatFile))
	return err == nil
}

// MustExist returns an error unless path holds a store that can be opened. It
// creates nothing.
func MustExist(path string) error {
	switch exists, err := identify(path); {
	case exists:
		return nil
	case err == nil || errors.Is(err, fs.ErrNotExist):
		return ora.Errorf(27041, "there is no database in %s", path)
	default:
		return errOpening(path, err)
	}
}

// identify reports whether path holds a store. It is an error if it holds
// anything else, or a store that this version cannot read.
func identify(path string) (exists bool, err error) {
	// Listing comes first. A process that is creating the store writes the
	// format before any of Badger's files, so they are never seen without it.
	files, err := os.ReadDir(path)
	if err != nil {
		return false, err
	}
	text, err := os.ReadFile(filepath.Join(path, formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		if i := slices.IndexFunc(files, isForeign); i >= 0 {
			return false, ora.Errorf(1122, "%s is not an aqsh database: it holds %s and no %s", path, files[i].Name(), formatFile).
				WithHint("name a new or empty directory")
		}
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var version int
	if _, err := fmt.Sscanf(string(text), formatText, &version); err != nil || version < 1 {
		return false, ora.Corruptf("%s does not name a format", filepath.Join(path, formatFile))
	}
	if version > FormatVersion {
		return false, ora.Errorf(1130, "database %s has format %d, and this aqsh reads up to format %d", path, version, FormatVersion).
			WithHint("open it with a newer aqsh")
	}
	return true, nil
}

// isForeign reports whether a directory with f in it is somebody else's.
func isForeign(f fs.DirEntry) bool {
	harmless := []string{lockFile, formatFile + ".new", "lost+found", ".DS_Store", ".gitkeep", ".gitignore"}
	return !slices.Contains(harmless, f.Name())
}

// prepare makes the directory fit for Badger to open.
func (d *directory) prepare() error {
	exists, err := identify(d.path)
	if err != nil {
		return err
	}
	if err := d.space.admit(new(Batch)); err != nil {
		return err
	}
	if !exists {
		return d.create()
	}
	if err := d.verify(); err != nil {
		return err
	}
	return d.removeEmptyLogs()
}

func (d *directory) create() error {
	// A directory that is shared on purpose, such as a container's volume, may
	// not be ours to change.
	if err := os.Chmod(d.path, 0o700); err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return d.replaceFile(formatFile, fmt.Appendf(nil, formatText, FormatVersion))
}

// replaceFile gives a file new contents, atomically and durably.
func (d *directory) replaceFile(name string, data []byte) error {
	f, err := os.OpenFile(d.file(name+".new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), d.file(name)); err != nil {
		return err
	}
	return SyncDirectory(d.path)
}

// SyncDirectory makes the names in a directory durable.
func SyncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot be asked to
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
