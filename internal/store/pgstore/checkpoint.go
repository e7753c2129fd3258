package pgstore

import (
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
)

// maxPinned limits the connections that old snapshots hold.
const maxPinned = 32

var errTooOld = ora.Errorf(codeTooOld, "snapshot too old: %d later ones are still open", maxPinned).
	WithHint("close cursors and rows that are no longer read")

// checkpoint moves the recent writes into the data table.
func (s *Store) checkpoint() error {
	old := s.current.base
	s.pin(old)

	c := carrier{sql: &s.sql, statements: s.begin(nil)}
	for w := range s.recent.All {
		c.add(w)
	}
	c.flush()
	c.statements.Queue(s.sql.trimLog, s.number)
	if err := s.commit(c.statements); err != nil {
		return err
	}
	s.recent, s.logged = store.NewRecent(), 0
	s.publish(newBase(s))
	old.release()
	signal(s.untidy)
	return nil
}

// pin keeps b readable after the data table has changed.
func (s *Store) pin(b *base) {
	s.pinned = slices.DeleteFunc(s.pinned, func(b *base) bool { return b.users.Load() == 0 })
	if len(s.pinned) == maxPinned {
		s.pinned[0].unpin(errTooOld)
		s.pinned = slices.Delete(s.pinned, 0, 1)
	}
	b.pin()
	s.pinned = append(s.pinned, b)
}

// A statement's arrays stay far below the gigabyte that PostgreSQL allows.
const (
	statementBytes = 4 << 20
	statementKeys  = 20_000
)

// carrier turns writes, each to a different key, into few statements.
type carrier struct {
	sql        *statements
	statements *pgx.Batch

	heads, digests, tails, values [][]byte
	deleted                       [][]byte
	bytes                         int
}

func (c *carrier) add(w store.Write) {
	switch head, digest, tail := split(w.Key); {
	case !w.Delete:
		c.heads, c.digests = append(c.heads, head), append(c.digests, digest)
		c.tails, c.values = append(c.tails, tail), append(c.values, notNil(w.Value))
	case len(tail) == 0:
		c.deleted = append(c.deleted, head)
	default:
		c.statements.Queue(c.sql.deleteLong, head, digest)
	}
	if c.bytes += len(w.Key) + len(w.Value); c.bytes >= statementBytes || len(c.heads)+len(c.deleted) >= statementKeys {
		c.flush()
	}
}

func (c *carrier) flush() {
	if len(c.deleted) > 0 {
		c.statements.Queue(c.sql.delete, c.deleted)
	}
	if len(c.heads) > 0 {
		c.statements.Queue(c.sql.put, c.heads, c.digests, c.tails, c.values)
	}
	*c = carrier{sql: c.sql, statements: c.statements}
}

// tidy vacuums the tables after checkpoints, for at most a twentieth of the time.
// Autovacuum looks once a minute, by when a busy queue has left them mostly dead.
func (s *Store) tidy() {
	const minPause, restFactor = time.Second, 19
	for pause := minPause; ; {
		select {
		case <-s.untidy:
		case <-s.Done():
			return
		}
		select {
		case <-time.After(pause):
		case <-s.Done():
			return
		}
		start := time.Now()
		for _, vacuum := range []string{s.sql.vacuumLog, s.sql.vacuumData} {
			if _, err := s.pool.Exec(s.life, vacuum); err != nil && s.Err() == nil {
				s.lease.cfg.Log.Warn("cannot vacuum", "database", s.claim.name, "error", err)
			}
		}
		pause = max(minPause, restFactor*time.Since(start))
	}
}
