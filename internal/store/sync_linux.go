package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncData is like f.Sync, but does not wait for the time of modification.
func syncData(f *os.File) error {
	return os.NewSyscallError("fdatasync", unix.Fdatasync(int(f.Fd())))
}
