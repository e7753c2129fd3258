package pgstore

// How a database is kept.
//
// A commit is one row, appended to the log table. The writes in the log are also
// in memory, in order. When the log is full, a checkpoint carries them into the
// data table and empties it, all in the transaction of the commit that found it
// so. A snapshot is the recent writes laid over the data table.
//
// Writing each key straight to the data table is simpler, but costs a consumer a
// round trip for each message, and every snapshot a connection. This way, a message
// that is consumed promptly is never read from PostgreSQL or put in its index.

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
)

var (
	errClosed = ora.Errorf(codeClosed, "database not open").WithCause(store.ErrClosed)
	errFenced = errors.New("another process has taken the database over, or PostgreSQL has lost commits")
)

// Store is one database, for one epoch. It implements [store.Store] and [store.Leased].
type Store struct {
	lease *Lease
	claim claim
	sql   statements
	pool  *pgxpool.Pool

	// life ends when the store is closed or its lease is lost, and writable
	// also when a write has failed. Each has the reason as its cause.
	life, writable context.Context
	end, refuse    context.CancelCauseFunc

	readers  chan struct{} // has an element for each read of the data table in progress
	untidy   chan struct{} // a checkpoint has left dead rows
	stopping sync.Once

	writeMu sync.Mutex // held by Apply; guards the next four
	number  int64      // of the last row in the log
	logged  int        // bytes in the log
	recent  store.Recent
	pinned  []*base // earlier ones that may be in use, oldest first

	mu      sync.Mutex // never held across I/O
	current *snapshot
}

func open(ctx context.Context, l *Lease, c claim) (*Store, error) {
	const others = 3 // connections: to write, to vacuum, and a pin on its way out
	pool, err := newPool(l.pg, c.label(), maxReaders+maxPinned+others)
	if err != nil {
		return nil, errUnreachable(err)
	}
	s := &Store{
		lease: l, claim: c, sql: tablesOf(c.name).statements(), pool: pool, recent: store.NewRecent(),
		readers: make(chan struct{}, maxReaders), untidy: make(chan struct{}, 1),
	}
	s.life, s.end = context.WithCancelCause(l.life)
	s.writable, s.refuse = context.WithCancelCause(s.life)
	defer context.AfterFunc(ctx, func() { s.end(ora.Cancelled(context.Cause(ctx))) })()
	if err := s.replay(); err != nil {
		s.end(err)
		closePool(pool)
		return nil, err
	}
	s.publish(newBase(s))
	go s.tidy()
	return s, nil
}

// Done is closed when the store can write no more. The database must then be
// claimed again, since only PostgreSQL knows what it holds.
func (s *Store) Done() <-chan struct{} { return s.writable.Done() }

// Err returns why the store can write no more, or nil.
func (s *Store) Err() error {
	if err := s.lease.Err(); err != nil {
		s.refuse(err)
	}
	return context.Cause(s.writable)
}

// Apply implements [store.Store].
func (s *Store) Apply(b *store.Batch) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	if err := s.Err(); err != nil || b.Len() == 0 {
		return err
	}
	if err := b.Check(); err != nil {
		return err
	}
	s.recent.Add(b.Writes())
	var err error
	if s.logged += rowOverhead + writeOverhead*b.Len() + b.Size(); s.logged <= s.lease.cfg.LogBytes {
		err = s.append(b)
	} else {
		err = s.checkpoint()
	}
	if err != nil {
		err = ora.Errorf(codeWriting, "IO error writing the database to PostgreSQL: %w", err)
		s.refuse(err)
	}
	return err
}

func (s *Store) append(b *store.Batch) error {
	if err := s.commit(s.begin(store.AppendWrites(nil, b.Writes()))); err != nil {
		return err
	}
	s.publish(s.current.base)
	return nil
}

// begin returns the start of every write: the fence, and the next row of the log.
func (s *Store) begin(writes []byte) *pgx.Batch {
	s.number++
	statements := new(pgx.Batch)
	statements.Queue(s.sql.log, s.claim.name, s.claim.epoch, s.claim.owner, s.number, notNil(writes))
	return statements
}

func (s *Store) commit(statements *pgx.Batch) error {
	if err := s.lease.cfg.Fault(); err != nil {
		return err
	}
	err := transact(s.life, s.pool, statements)
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.ColumnName == "number" {
		return errFenced
	}
	if err != nil {
		return s.explain(err)
	}
	return s.lease.cfg.Fault()
}

// explain returns the reason for a call that was cut short, and otherwise err.
func (s *Store) explain(err error) error {
	if cause := context.Cause(s.life); cause != nil {
		return cause
	}
	return err
}

// publish shows the last commit to new snapshots.
func (s *Store) publish(over *base) {
	next := &snapshot{base: over, recent: s.recent.Freeze()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current = next
}

// Snapshot implements [store.Store].
func (s *Store) Snapshot() store.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.base.users.Add(1)
	return s.current
}

// Close frees the store, and lets others claim the database.
func (s *Store) Close() error {
	s.stopping.Do(func() {
		s.end(errClosed)
		s.writeMu.Lock()
		defer s.writeMu.Unlock()
		for _, b := range s.pinned {
			b.unpin(errClosed)
		}
		closePool(s.pool)
		s.lease.release(s.claim)
	})
	return nil
}
