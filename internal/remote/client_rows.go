package remote

import (
	"context"

	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// clientRows reads a server's cursor a batch at a time. It implements session.Rows.
type clientRows struct {
	s       *clientSession
	id      uint64
	columns []session.Column

	values []value.Value // what is left of the batch
	done   bool          // the server has closed the cursor
	err    error         // to be returned after values
}

func (s *clientSession) rows(ctx context.Context, w *wire.Cursor) session.Rows {
	if w == nil {
		return nil
	}
	r := &clientRows{s: s, id: w.Id}
	r.columns = mapped(w.Columns, func(f *wire.Field) session.Column { return session.Column{Name: f.Name, Type: s.in.typ(f.Type)} })
	r.take(ctx, w.First)
	return r
}

func (r *clientRows) take(ctx context.Context, batch *wire.Batch) {
	d := &r.s.in
	r.values, r.done, r.err = d.values(batch.GetValues()), batch.GetDone(), failure(ctx, batch.GetError())
	if d.err != nil {
		r.values, r.err = nil, d.err
	}
}

func (r *clientRows) Columns() []session.Column { return r.columns }

func (r *clientRows) Next(ctx context.Context) ([]value.Value, error) {
	width := max(1, len(r.columns))
	for len(r.values) < width {
		if r.done || r.err != nil {
			return nil, r.err
		}
		reply, err := r.s.call(ctx, &wire.Call{Call: &wire.Call_Fetch{Fetch: r.id}}, false)
		if err != nil {
			return nil, err
		}
		r.take(ctx, reply.GetBatch())
	}
	row := r.values[:width:width]
	r.values = r.values[width:]
	return row, nil
}

func (r *clientRows) Close() error {
	if !r.done {
		r.s.send(&wire.Call{Call: &wire.Call_CloseCursor{CloseCursor: r.id}})
	}
	r.values, r.done, r.err = nil, true, nil
	return nil
}
