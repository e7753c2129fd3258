package store

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
)

// guard makes each of Badger's compactions undoable until it has been checked.
//
// When Badger 4.9.6 cannot write one of a compaction's new tables, it drops the
// error, installs the other tables and deletes the old ones. It also deletes new
// tables that its manifest lists, if the manifest's sync fails. Its log messages
// are the only calls that it makes meanwhile, so the guard hangs on those: it
// counts the tables that a compaction sets out to write, and then those that
// appear. Compactions take turns, so that each can be counted.
//
// Invariant: from before a compaction writes anything until it has passed, the
// undo file lists the old tables and an iterator pins them, so that Badger cannot
// delete them. After a failure both stay, and the next opening goes back to them.
type guard struct {
	dir *directory

	setback atomic.Pointer[chan struct{}] // closed and replaced each time Badger must try again

	rewriting atomic.Bool           // DropPrefix has stopped the workers, and compacts by itself
	active    atomic.Bool           // running is not nil
	failure   atomic.Pointer[error] // the first; it ends writing
	lost      atomic.Bool           // Badger's picture of the data is wrong, which ends reading

	mu        sync.Mutex
	changed   sync.Cond  // of db, running or sheltered
	db        *badger.DB // nil while it opens
	running   *compaction
	pins      []*badger.Iterator
	undoable  bool // the undo file is on disk
	sheltered bool // see shelter
}

// compaction is one that has begun and has not been checked.
type compaction struct {
	worker   int
	promised int                // tables that it has set out to write
	before   []badger.TableInfo // all that there were when it began
	shape    []levelShape       // at the last check
}

type levelShape struct {
	tables int
	bytes  int64
}

// unreported is the worker of the compactions whose end Badger does not log. They
// come only in DropPrefix, one after another, and are logged as worker 0's.
const unreported = -1

func newGuard(dir *directory) *guard {
	g := &guard{dir: dir}
	g.setback.Store(new(make(chan struct{})))
	g.changed.L = &g.mu
	return g
}

// watch lets compactions begin.
func (g *guard) watch(db *badger.DB) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.db = db
	g.changed.Broadcast()
}

// willWrite is called when a compaction has gathered the keys of a new table.
// With no keys, it writes none.
func (g *guard) willWrite(worker, keys int) {
	if worker == 0 && g.rewriting.Load() {
		worker = unreported
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.running == nil || g.running.worker != worker {
		switch {
		case g.running != nil && g.running.worker == unreported:
			g.finish()
		case g.running != nil || g.db == nil:
			g.changed.Wait()
		case g.protect() == nil:
			g.running = &compaction{worker: worker, before: g.db.Tables()}
			g.active.Store(true)
		default: // a compaction cannot be called off, only held back
			g.holdBack()
		}
	}
	if keys > 0 {
		g.running.promised++
	}
}

// holdBack keeps a goroutine of Badger's waiting for a while, after a failure.
func (g *guard) holdBack() {
	g.noteSetback()
	g.mu.Unlock()
	defer g.mu.Lock()
	time.Sleep(time.Second)
}

func (g *guard) noteSetback() { close(*g.setback.Swap(new(make(chan struct{})))) }

// ended is called when a compaction is over, with the error that Badger admits to.
func (g *guard) ended(worker int, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running == nil || g.running.worker != worker {
		return // it gave up before it wrote
	}
	if err != nil {
		g.fail(err)
		_ = g.protect() // the undo file is there, so this only pins the newest logs
	}
	g.finish()
}

// flushFailed is called when a log could not be turned into a table. Badger tries
// again, but its manifest may now list a table that does not exist.
func (g *guard) flushFailed(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	first := g.failure.Load() == nil
	for g.fail(err); g.db == nil; { // it is still opening, and nothing can be pinned
		g.holdBack()
	}
	if first {
		_ = g.protect() // closing tries again
	}
	g.noteSetback()
}

// await runs a call of Badger's that may wait for a flush or a compaction. Those try
// again each second for ever, so after a few failures the call is left to end by itself.
func (g *guard) await(call func() error) error {
	const tries = 3
	done := make(chan error, 1)
	go func() { done <- call() }()
	for range tries {
		select {
		case err := <-done:
			return err
		case <-*g.setback.Load():
		}
	}
	return *g.failure.Load()
}

// shelter runs a call of Badger's during which nothing can be pinned. It pins
// beforehand the tables, and the logs from which the call may make more.
func (g *guard) shelter(call func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.running != nil || g.sheltered {
		g.changed.Wait()
	}
	if err := g.protect(); err != nil {
		return err
	}
	g.sheltered = true
	g.mu.Unlock()
	err := call()
	g.mu.Lock()
	if err != nil {
		g.fail(err)
	}
	if g.running != nil && g.running.worker == unreported {
		g.finish()
	}
	for g.running != nil {
		g.changed.Wait()
	}
	g.sheltered = false
	g.release()
	g.changed.Broadcast()
	return err
}

// check returns the failure, if there has been one. A commit calls it, because what
// it writes may rest on a read from a compaction that is installed but not yet over.
func (g *guard) check() error {
	if g.active.Load() {
		g.mu.Lock()
		if c := g.running; c != nil {
			if shape := shapeOf(g.db); !slices.Equal(shape, c.shape) {
				c.shape = shape
				g.count()
			}
		}
		g.mu.Unlock()
	}
	if err := g.failure.Load(); err != nil {
		return *err
	}
	return nil
}

func shapeOf(db *badger.DB) (shape []levelShape) {
	for _, l := range db.Levels() {
		shape = append(shape, levelShape{l.NumTables, l.Size})
	}
	return shape
}

func (g *guard) fail(err error) { g.failure.CompareAndSwap(nil, &err) }

// protect establishes the invariant. It lists before it pins: a table that is
// flushed in between is then pinned needlessly, and not listed in vain.
func (g *guard) protect() error {
	if g.sheltered {
		return nil
	}
	tables := g.db.Tables()
	pin, err := newIterator(g.db.NewTransactionAt(0, false), badger.IteratorOptions{})
	if err != nil {
		g.fail(err)
		return err
	}
	g.pins = append(g.pins, pin)
	if g.undoable {
		return nil
	}
	if err := g.dir.writeUndo(tables); err != nil {
		g.fail(err)
		return err
	}
	g.undoable = true
	return nil
}

// count compares the new tables with those promised, once old ones have gone.
func (g *guard) count() {
	c := g.running
	old, newest := map[uint64]bool{}, uint64(0)
	for _, t := range c.before {
		old[t.ID], newest = true, max(newest, t.MaxVersion)
	}
	var kept, written int
	for _, t := range g.db.Tables() {
		if old[t.ID] {
			kept++
		} else if t.MaxVersion <= newest { // or it comes from a log
			written++
		}
	}
	if kept < len(c.before) && written < c.promised {
		g.fail(fmt.Errorf("a compaction wrote only %d of its %d tables", written, c.promised))
		g.lost.Store(true)
	}
}

// finish checks the running compaction, and lets the next begin.
func (g *guard) finish() {
	g.count()
	g.running = nil
	g.active.Store(false)
	g.release()
	g.changed.Broadcast()
}

// release lets the old tables go, unless they may still be needed.
func (g *guard) release() {
	if g.sheltered || g.failure.Load() != nil {
		return
	}
	if err := g.dir.removeUndo(); err != nil {
		g.fail(err)
	} else {
		for _, pin := range g.pins {
			pin.Close()
		}
		g.pins = nil
	}
	g.undoable = false
}
