package store

import (
	"math"
	"sync"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Badger writes through sparse memory maps, so on a full disk the process dies
// of SIGBUS. Writes are therefore refused while there is still room.
const (
	// reserve is kept for flushes and for the batches that delete. As much as the
	// tables take is kept beside it, since one compaction can rewrite them all
	// before it deletes any.
	reserve = 128 << 20

	// floor is what is left when even the batches that delete are refused.
	floor = 2 * diskMemTable

	// amplification is how many copies of a batch can be on disk at once: as
	// intents and in place, each in the log and in a table.
	amplification = 4
)

// space watches the room left on a disk, without asking for every batch.
type space struct {
	path    string
	measure func() (uint64, error)
	db      *badger.DB // nil until it is open

	mu     sync.Mutex // guards the rest
	free   uint64     // as last measured, less what has been written since
	tables uint64     // their size then
	upper  uint64     // the part of it that closing compacts
	asked  time.Time
}

func newSpace(path string, opts Options) *space {
	sp := &space{path: path, measure: opts.FreeSpace}
	if sp.measure == nil {
		sp.measure = func() (uint64, error) { return freeSpace(path) }
	}
	return sp
}

func (sp *space) refresh() {
	free, err := sp.measure()
	if err != nil {
		free = math.MaxInt64 // a file system that cannot say is trusted
	}
	sp.free, sp.tables, sp.upper, sp.asked = free, 0, 0, time.Now()
	if sp.db == nil {
		return
	}
	for _, l := range sp.db.Levels() {
		if sp.tables += uint64(l.Size); l.IsBaseLevel {
			sp.upper = sp.tables
		}
	}
}

// has reports whether n bytes are free at this moment.
func (sp *space) has(n uint64) bool {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	sp.refresh()
	return sp.free >= n
}

// short reports whether puts are being refused, or soon will be.
func (sp *space) short() bool {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	return sp.free < 2*reserve+sp.tables
}

// admit refuses a batch for which there is no room.
func (sp *space) admit(b *Batch) error {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	cost := uint64(b.Size()+32*b.Len()) * amplification
	if sp.free < 2*reserve+sp.tables+cost || time.Since(sp.asked) > 100*time.Millisecond {
		sp.refresh()
	}
	if need := reserve + sp.tables + cost; sp.free < floor+cost || (sp.free < need && !mostlyDeletes(b)) {
		return sp.errFull("extend").
			WithHint("free some space, or dequeue or purge messages; writes resume when %d MiB are free", need>>20+1)
	}
	sp.free -= cost
	return nil
}

// admitClose refuses to close Badger, which then writes tables, if they may not fit.
func (sp *space) admitClose() error {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	if sp.refresh(); sp.free < diskMemTable+sp.upper {
		return sp.errFull("close").WithHint("every commit is safe, and the database stays in use until this process ends")
	}
	return nil
}

func (sp *space) errFull(verb string) *ora.Error {
	return ora.Errorf(1653, "unable to %s database %s: its disk has only %d MiB free", verb, sp.path, sp.free>>20).WithCause(ErrFull)
}

// mostlyDeletes reports whether b puts no more than the bookkeeping that goes
// with its deletions and its steps towards them.
func mostlyDeletes(b *Batch) bool {
	const perDeletion = 512
	allowance := 0
	for _, w := range b.writes {
		if w.Delete || w.drains {
			allowance += perDeletion
		}
		if !w.Delete {
			allowance -= len(w.Key) + len(w.Value)
		}
	}
	return allowance >= 0
}
