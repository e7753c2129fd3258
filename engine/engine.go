// Package engine stores queues and delivers their messages.
//
// Enqueues and dequeues are part of the caller's transaction: when it commits,
// they are on disk together with its rows. The engine knows nothing of PL/SQL or
// of privileges. Payloads are bytes, and rules and conditions are functions.
//
// The store holds the truth about every message. An index in memory holds their
// order and says which transaction has which; it is rebuilt on Open, and changes
// with the store only in the publish step of a commit.
//
// The engine is a layer of aqsh and not a way into it: [Open] needs the transaction
// manager, which is internal. A program uses queues through package driver.
//
// Read index.go first, then dequeue.go, work.go and settle.go.
package engine

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/background"
	"github.com/aqsh-db/aqsh/internal/clock"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Forever is a wait or a retention without a limit.
const Forever time.Duration = -1

// Options configure an Engine.
type Options struct {
	// Background runs the time manager and spills buffered messages. It is
	// required.
	Background *background.Coordinator

	// Logger receives what Oracle writes to its alert log. The default discards.
	Logger *slog.Logger

	// MaxIndexBytes limits the index, reckoned at 150 bytes for each message and
	// recipient. Past it, enqueues are refused and dequeues go on. The default is
	// 2 GiB.
	MaxIndexBytes int64

	// BufferBytes is the memory that buffered messages may take before they are
	// spilled to disk. The default is 64 MiB.
	BufferBytes int64

	// FlowLimit is how many unread buffered messages one sender may have in a
	// queue. The default is 50,000.
	FlowLimit int
}

// Engine runs the queues of one database. It is safe for concurrent use, and
// needs no closing: its work ends with the background coordinator's.
type Engine struct {
	txns    *txn.Manager
	catalog *catalog.Catalog
	clock   *clock.Clock
	opts    Options

	tables sync.Map // catalog.ID to *table
	queues sync.Map // catalog.ID to *queue

	observer    Observer
	timeManager timeManager
	spiller     *background.Master

	lastSeq     atomic.Int64
	deliveries  atomic.Int64 // in the index
	buffered    atomic.Int64 // bytes of the buffered messages in memory
	bufferLimit atomic.Int64
}

// Open loads the queues of a database. Call it before the catalog is shared, and
// then call [Engine.Start].
func Open(m *txn.Manager, cat *catalog.Catalog, opts Options) (*Engine, error) {
	opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	opts.MaxIndexBytes = cmp.Or(opts.MaxIndexBytes, 2<<30)
	opts.FlowLimit = cmp.Or(opts.FlowLimit, 50_000)

	e := &Engine{txns: m, catalog: cat, clock: m.Clock(), opts: opts}
	e.SetBufferBytes(opts.BufferBytes)
	e.timeManager.open(opts.Background)
	e.spiller = opts.Background.Master("SPILL", 1)
	if err := e.load(); err != nil {
		return nil, err
	}
	Tables.OnDrop(cat, e.droppingTable)
	Queues.OnDrop(cat, e.droppingQueue)
	cat.Watch(e.follow)
	return e, nil
}

// Start sets the observer, which may be nil, and starts the time manager on what
// fell due while the database was closed. Call it once, before the engine is
// shared.
func (e *Engine) Start(o Observer) {
	e.observer = o
	e.timeManager.update(func(tm *timeManager) { tm.started = true })
	for _, t := range e.tables.Range {
		if t := t.(*table); t.overdue(e.now()) {
			t.tend()
		}
	}
}

func (e *Engine) droppingTable(_ context.Context, ed *catalog.Editor, def Table) error {
	tx := ed.Tx()
	tx.Defer(txn.Hook{Publish: e.table(def.ID).drop})
	if err := tx.Retire(store.Messages.Prefix(uint64(def.ID))); err != nil {
		return err
	}
	return tx.Retire(store.Payloads.Prefix(uint64(def.ID)))
}

func (e *Engine) droppingQueue(_ context.Context, ed *catalog.Editor, def Queue) error {
	ed.Tx().Defer(txn.Hook{Publish: e.queue(def.ID).drop})
	return ed.Tx().Delete(startedKey(def.ID))
}

// follow keeps the index in step with altered definitions.
func (e *Engine) follow(changes []catalog.Change) {
	for _, c := range changes {
		if def, ok := Queues.Of(c.New); ok {
			e.queue(def.ID).redefine(def)
		} else if def, ok := Tables.Of(c.New); ok {
			e.table(def.ID).spec.Store(def.Body)
		}
	}
}

// table returns the index of a queue table, or nil if that has been dropped.
func (e *Engine) table(id catalog.ID) *table {
	found, _ := e.tables.Load(id)
	t, _ := found.(*table)
	return t
}

// queue returns the index of a queue, or nil if that has been dropped.
func (e *Engine) queue(id catalog.ID) *queue {
	found, _ := e.queues.Load(id)
	q, _ := found.(*queue)
	return q
}

// instant is a time in Unix nanoseconds.
type instant = int64

const never instant = math.MaxInt64

func (e *Engine) now() instant { return e.clock.Now().UnixNano() }

// later returns t+d, or never if d is Forever or the sum is out of range.
func later(t instant, d time.Duration) instant {
	if d < 0 || t > never-int64(d) {
		return never
	}
	return t + int64(d)
}

func timeOf(t instant) time.Time {
	if t == 0 || t == never {
		return time.Time{}
	}
	return time.Unix(0, t).UTC()
}

// nextSeq returns a number greater than any in use. It follows the clock, so
// that message ids do not recur after a queue has drained, but never goes back
// with it, so a clock that is set back reorders nothing.
func (e *Engine) nextSeq(now instant) int64 {
	for {
		last := e.lastSeq.Load()
		if next := max(last+1, now); e.lastSeq.CompareAndSwap(last, next) {
			return next
		}
	}
}
