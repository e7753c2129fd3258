// Package metrics gives Prometheus the figures of a database that a program has
// opened with package driver. They are the ones that aqsh serve has at /metrics.
//
//	prometheus.MustRegister(metrics.NewCollector(db))
//
// A program that does not import this package does not link Prometheus.
package metrics

import (
	"context"
	"database/sql"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/aqsh-db/aqsh/driver"
	"github.com/aqsh-db/aqsh/internal/exporter"
	"github.com/aqsh-db/aqsh/stats"
)

// NewCollector returns a collector that calls [driver.ReadStats] at each scrape,
// for which it needs one of db's connections. If that fails, or takes more than
// five seconds, it reports only aqsh_up 0.
//
// To register several, label each with [prometheus.WrapRegistererWith].
func NewCollector(db *sql.DB) prometheus.Collector {
	return exporter.Collector(func(ctx context.Context) (stats.Database, error) { return driver.ReadStats(ctx, db) })
}
