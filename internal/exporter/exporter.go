// Package exporter gives a database's figures to Prometheus. Only the server
// and package metrics import it, so other programs do not link Prometheus.
package exporter

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/aqsh-db/aqsh/stats"
)

// readLimit is less than the 10 seconds that Prometheus gives a scrape by default.
const readLimit = 5 * time.Second

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("aqsh_"+name, help, labels, nil)
}

var (
	up      = describe("up", "1 if the database's figures could be read.")
	commits = describe("commit_duration_seconds", "How long the commits that changed something took.")
	depth   = describe("queue_messages", "Messages in each state, counted once for each recipient.", "owner", "queue", "state")
)

// series is a metric with one value for each T.
type series[T any] struct {
	desc *prometheus.Desc
	kind prometheus.ValueType
	get  func(T) float64
}

func gauge[T any](desc *prometheus.Desc, get func(T) float64) series[T] {
	return series[T]{desc, prometheus.GaugeValue, get}
}

func counter[T any](desc *prometheus.Desc, get func(T) int64) series[T] {
	return series[T]{desc, prometheus.CounterValue, func(t T) float64 { return float64(get(t)) }}
}

type (
	database = *stats.Database
	queue    = *stats.Queue
)

var ofDatabase = []series[database]{
	gauge(describe("read_only", "1 if the database refuses writes, as it does after one has failed."),
		func(db database) float64 { return float64(min(len(db.ReadOnly), 1)) }),
	gauge(describe("open_time_seconds", "When the database was opened, in Unix time."),
		func(db database) float64 { return float64(db.Opened.Unix()) }),
	gauge(describe("sessions", "Sessions of users."),
		func(db database) float64 { return float64(db.Sessions) }),
	gauge(describe("sessions_waiting", "Sessions that are waiting for a message."),
		func(db database) float64 { return float64(db.Waiting) }),
	gauge(describe("sessions_blocked", "Sessions that are waiting for another session."),
		func(db database) float64 { return float64(db.Blocked) }),
	counter(describe("syncs_total", "Writes to the store, each shared by one or more commits."),
		func(db database) int64 { return db.Syncs }),
	counter(describe("callback_failures_total", "Failed attempts at a PL/SQL, HTTP or mail notification."),
		func(db database) int64 { return db.CallbackFailures }),
	counter(describe("propagation_failures_total", "Failed runs of a propagation schedule."),
		func(db database) int64 { return db.PropagationFailures }),
}

var ofQueue = []series[queue]{
	gauge(describe("queue_oldest_age_seconds", "The age of the oldest message that has yet to be consumed, or 0.", "owner", "queue"),
		func(q queue) float64 { return q.OldestAge.Seconds() }),
	counter(describe("queue_enqueued_total", "Messages enqueued.", "owner", "queue"),
		func(q queue) int64 { return q.Enqueued }),
	counter(describe("queue_dequeued_total", "Messages dequeued.", "owner", "queue"),
		func(q queue) int64 { return q.Dequeued }),
	counter(describe("queue_failed_total", "Messages that ran out of time or of retries.", "owner", "queue"),
		func(q queue) int64 { return q.Failed }),
}

// Collector is a prometheus.Collector that calls itself at each scrape. If that
// fails it reports aqsh_up 0, which leaves the rest of the scrape whole.
type Collector func(context.Context) (stats.Database, error)

// Describe implements prometheus.Collector.
func (Collector) Describe(out chan<- *prometheus.Desc) {
	out <- up
	out <- commits
	out <- depth
	for _, s := range ofDatabase {
		out <- s.desc
	}
	for _, s := range ofQueue {
		out <- s.desc
	}
}

// Collect implements prometheus.Collector.
func (read Collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), readLimit)
	defer cancel()
	db, err := read(ctx)
	if err != nil {
		out <- prometheus.MustNewConstMetric(up, prometheus.GaugeValue, 0)
		return
	}
	out <- prometheus.MustNewConstMetric(up, prometheus.GaugeValue, 1)
	out <- histogram(commits, db.Commits)
	for _, s := range ofDatabase {
		out <- prometheus.MustNewConstMetric(s.desc, s.kind, s.get(&db))
	}
	for _, q := range db.Queues {
		collectQueue(out, &q)
	}
}

func collectQueue(out chan<- prometheus.Metric, q queue) {
	for state, n := range map[string]int64{"ready": q.Ready, "waiting": q.Waiting, "expired": q.Expired, "processed": q.Processed} {
		out <- prometheus.MustNewConstMetric(depth, prometheus.GaugeValue, float64(n), q.Owner, q.Name, state)
	}
	for _, s := range ofQueue {
		out <- prometheus.MustNewConstMetric(s.desc, s.kind, s.get(q), q.Owner, q.Name)
	}
}

func histogram(desc *prometheus.Desc, h stats.Histogram) prometheus.Metric {
	buckets := map[float64]uint64{}
	for _, b := range h.Buckets {
		buckets[b.Limit.Seconds()] = uint64(b.Count)
	}
	return prometheus.MustNewConstHistogram(desc, uint64(h.Count), h.Sum.Seconds(), buckets)
}
