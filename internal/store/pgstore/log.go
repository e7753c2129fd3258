package pgstore

import (
	"github.com/jackc/pgx/v5"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
)

// Roughly what a row of the log, and a write in it, take beside keys and values.
const rowOverhead, writeOverhead = 64, 3

// replay reads the log into memory.
func (s *Store) replay() error {
	type entry struct {
		Number int64
		Writes []byte
	}
	var log []entry
	err := s.read(s.pool, func(b *pgx.Batch) {
		b.Queue(s.sql.readLog).Query(func(rows pgx.Rows) (err error) {
			log, err = pgx.CollectRows(rows, pgx.RowToStructByPos[entry])
			return err
		})
	})
	if err != nil {
		return err
	}
	// A checkpoint leaves an empty row, from which the rest count up.
	if len(log) == 0 || len(log[0].Writes) > 0 || log[len(log)-1].Number-log[0].Number != int64(len(log)-1) {
		return ora.Corruptf("rows are missing from the log of database %s", s.claim.name)
	}
	for _, e := range log {
		writes, ok := store.DecodeWrites(e.Writes)
		if !ok {
			return ora.Corruptf("row %d of the log of database %s cannot be decoded", e.Number, s.claim.name)
		}
		s.recent.Add(writes)
		s.number, s.logged = e.Number, s.logged+rowOverhead+len(e.Writes)
	}
	return nil
}
