package remote

import (
	"context"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
)

// A batch of rows ends at whichever of these it reaches first. The time lets
// the rows of a slow query arrive as they are found.
const (
	maxBatchRows  = 4096
	maxBatchBytes = 256 << 10
	maxBatchTime  = 50 * time.Millisecond
)

// cursor is a query that a client is reading.
type cursor struct {
	session.Rows

	// batch is how many rows to send next. It starts at 1 and grows, because
	// fetching can lock a row or dequeue a message, and many clients want only one.
	batch int
}

func (s *serverSession) openCursor(rows session.Rows) *wire.Cursor {
	if rows == nil {
		return nil
	}
	if s.cursors == nil {
		s.cursors = map[uint64]*cursor{}
	}
	s.lastCursor++
	s.cursors[s.lastCursor] = &cursor{Rows: rows, batch: 1}
	return &wire.Cursor{Id: s.lastCursor, Columns: mapped(rows.Columns(), func(c session.Column) *wire.Field {
		return &wire.Field{Name: valid(c.Name), Type: s.out.typ(c.Type)}
	})}
}

func (s *serverSession) fetch(ctx context.Context, id uint64) *wire.Batch {
	c := s.cursors[id]
	if c == nil {
		return &wire.Batch{Done: true, Error: encodeError(ora.Errorf(1001, "invalid cursor"))}
	}
	batch, began := &wire.Batch{Values: newValues()}, time.Now()
	for n := 0; n < c.batch && len(batch.Values.Data)+len(batch.Values.Layout) < maxBatchBytes && time.Since(began) < maxBatchTime; n++ {
		row, err := c.Next(ctx)
		if row == nil {
			s.closeCursor(id)
			batch.Done, batch.Error = true, encodeError(err)
			break
		}
		for _, v := range row {
			s.out.add(batch.Values, v)
		}
	}
	c.batch = min(c.batch*16, maxBatchRows)
	return batch
}

func (s *serverSession) closeCursor(id uint64) {
	if c := s.cursors[id]; c != nil {
		delete(s.cursors, id)
		_ = c.Close() // nobody is waiting to hear of it
	}
}
