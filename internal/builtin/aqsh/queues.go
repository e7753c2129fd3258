package aqsh

import (
	"cmp"
	"slices"
	"time"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/value"
)

// summary is a queue as it stands.
type summary struct {
	engine.Queue
	table   engine.Table
	started engine.Directions
	stats   engine.Stats
	now     time.Time
}

var queueTypes = [...]string{engine.Normal: "NORMAL", engine.Exception: "EXCEPTION", engine.NonPersistent: "NON_PERSISTENT"}

var summaries = newResult("AQSH_QUEUE", []listing.Column[*summary]{
	listing.Name("OWNER", func(q *summary) string { return q.Name.Schema }),
	listing.Name("NAME", func(q *summary) string { return q.Name.Name }),
	listing.Sized("QUEUE_TYPE", 14, func(q *summary) string { return queueTypes[q.Body.Kind] }),
	listing.Sized("STATUS", 12, (*summary).status),
	listing.Int("READY", func(q *summary) int { return int(q.stats.Ready) }),
	listing.Int("WAITING", func(q *summary) int { return int(q.stats.Waiting) }),
	listing.Int("EXPIRED", func(q *summary) int { return int(q.stats.Expired) }),
	listing.Int("PROCESSED", func(q *summary) int { return int(q.stats.Retained) }),
	listing.Number("SUBSCRIBERS", (*summary).subscribers),
	listing.Number("OLDEST_SECONDS", (*summary).oldest),
})

func (q *summary) status() string {
	switch on := q.started; {
	case on.Dequeue && (on.Enqueue || q.Body.Kind == engine.Exception), on.Enqueue && q.Body.Kind == engine.NonPersistent:
		return "STARTED"
	case on.Enqueue:
		return "ENQUEUE ONLY"
	case on.Dequeue:
		return "DEQUEUE ONLY"
	}
	return "STOPPED"
}

// subscribers is NULL for a queue that cannot have any.
func (q *summary) subscribers() value.Value {
	if !q.table.Body.MultipleConsumers || q.Body.Kind == engine.Exception {
		return value.Null
	}
	return value.Int(len(q.Body.Subscribers))
}

func (q *summary) oldest() value.Value {
	if q.stats.OldestTime.IsZero() {
		return value.Null
	}
	return listing.InSeconds(max(0, q.now.Sub(q.stats.OldestTime)))
}

func queues(e *expr.Env, _ []value.Value) (value.Value, error) {
	s := e.Session
	var found []*summary
	for q := range engine.Queues.All(s.Catalog()) {
		if s.Rights().Sees(q.Object) {
			table, _ := engine.Tables.ByID(s.Catalog(), q.Parent)
			found = append(found, &summary{q, table, s.DB.Engine.Started(q), s.DB.Engine.Stats(q), s.Now()})
		}
	}
	slices.SortFunc(found, func(a, b *summary) int {
		return cmp.Or(cmp.Compare(a.Name.Schema, b.Name.Schema), cmp.Compare(a.Name.Name, b.Name.Name))
	})
	return summaries.of(found), nil
}
