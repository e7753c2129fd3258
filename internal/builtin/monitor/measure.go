package monitor

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/txn"
	"github.com/aqsh-db/aqsh/stats"
)

// Measure writes the figures of the session's database as JSON. It does not read
// the store, and waits for no transaction.
func Measure(s *state.Session, w io.Writer) error {
	db := s.DB
	figures := stats.Database{
		Time: s.Now(), Opened: db.Started, Queues: queues(s),
		Commits: histogram(db.Txns.Latency()), Syncs: db.Txns.Stats().Syncs,
		CallbackFailures: db.Failures.Callbacks.Load(), PropagationFailures: db.Failures.Propagation.Load(),
	}
	if err := db.Txns.Err(); err != nil {
		figures.ReadOnly = ora.From(err).Summary()
	}
	for _, other := range look(db) {
		if other.Background || other.Session == s {
			continue
		}
		if figures.Sessions++; other.blocked {
			figures.Blocked++
		} else if other.doing.Wait == state.ForMessage {
			figures.Waiting++
		}
	}
	return json.NewEncoder(w).Encode(figures)
}

func histogram(l txn.Latency) stats.Histogram {
	h := stats.Histogram{Sum: l.Sum}
	for i, n := range l.Counts {
		if h.Count += n; i < len(txn.LatencyLimits) {
			h.Buckets = append(h.Buckets, stats.Bucket{Limit: txn.LatencyLimits[i], Count: h.Count})
		}
	}
	return h
}

func queues(s *state.Session) []stats.Queue {
	all, rights := []stats.Queue{}, s.Rights()
	for q := range engine.Queues.All(s.Catalog()) {
		if rights.Sees(q.Object) {
			all = append(all, measureQueue(s, q))
		}
	}
	slices.SortFunc(all, func(a, b stats.Queue) int { return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name)) })
	return all
}

func measureQueue(s *state.Session, def engine.Queue) stats.Queue {
	st := s.DB.Engine.Stats(def)
	q := stats.Queue{
		Owner: def.Name.Schema, Name: def.Name.Name, Exception: def.Body.Kind == engine.Exception,
		Ready: st.Ready, Waiting: st.Waiting, Expired: st.Expired, Processed: st.Retained,
		Enqueued: st.Persistent.Enqueued + st.Buffered.Enqueued,
		Dequeued: st.Persistent.Dequeued + st.Buffered.Dequeued,
		Failed:   st.Persistent.MadeExpired + st.Buffered.MadeExpired,
	}
	if !st.OldestTime.IsZero() {
		q.OldestAge = max(0, s.Now().Sub(st.OldestTime))
	}
	return q
}
