package store

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

// The messages of Badger's that the guard acts on. Its tests fail if a new version
// of Badger changes them.
const (
	tableGathered    = "[%d] LOG Compact. Added %d keys."
	compactionDone   = "[Compactor: %d] Compaction for level: %d DONE"
	compactionFailed = "[Compactor: %d] LOG Compact FAILED with error: %+v"
	flushFailed      = "error flushing memtable to disk"
	rewriteBegun     = "Dropping prefix at level"
	writesResumed    = "Resuming writes"
)

// badgerLog passes on Badger's warnings and errors, tells the guard of compactions,
// and drops the rest.
type badgerLog struct {
	log   *slog.Logger
	guard *guard // nil in memory, where writing a table cannot fail
}

func (l badgerLog) Errorf(format string, args ...any) {
	detail := strings.TrimSpace(fmt.Sprintf(format, args...))
	l.log.Error("storage error", "detail", detail)
	if l.guard != nil && strings.HasPrefix(format, flushFailed) {
		l.guard.flushFailed(errors.New(detail))
	}
}

func (l badgerLog) Warningf(format string, args ...any) {
	l.log.Warn("storage warning", "detail", strings.TrimSpace(fmt.Sprintf(format, args...)))
	if l.guard != nil && strings.HasPrefix(format, compactionFailed) {
		l.guard.ended(number(args[0]), fmt.Errorf("a compaction failed: %v", args[1]))
	}
}

func (l badgerLog) Infof(format string, _ ...any) {
	if begun := strings.HasPrefix(format, rewriteBegun); l.guard != nil && (begun || format == writesResumed) {
		l.guard.rewriting.Store(begun)
	}
}

func (l badgerLog) Debugf(format string, args ...any) {
	switch {
	case l.guard == nil:
	case strings.HasPrefix(format, tableGathered):
		l.guard.willWrite(number(args[0]), number(args[1]))
	case strings.HasPrefix(format, compactionDone):
		l.guard.ended(number(args[0]), nil)
	}
}

func number(arg any) int {
	if n, ok := arg.(uint64); ok {
		return int(n)
	}
	n, _ := arg.(int)
	return n
}
