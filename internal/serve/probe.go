package serve

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/aqsh-db/aqsh/internal/exporter"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/stats"
)

// probes is the server's own login. Its sessions run only what is in this file.
var probes = session.Login{SysDBA: true}

const (
	healthLimit = 5 * time.Second
	maxScrapes  = 4 // at once, since anybody may ask for one
)

func metrics(databases Databases) http.Handler {
	gather := prometheus.GathererFunc(func() ([]*dto.MetricFamily, error) { return registryOf(databases).Gather() })
	return promhttp.HandlerFor(gather, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes})
}

func registryOf(databases Databases) *prometheus.Registry {
	open, _ := databases.Open() // /healthz tells why there are none
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for name, db := range open {
		labels := prometheus.Labels{}
		if name != "" {
			labels["database"] = name
		}
		prometheus.WrapRegistererWith(labels, registry).MustRegister(exporter.Collector(func(ctx context.Context) (stats.Database, error) {
			return session.ReadStatsAs(ctx, db, probes)
		}))
	}
	return registry
}

// health answers 200 while every database takes writes, until running ends.
func health(running context.Context, databases Databases) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if running.Err() != nil {
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), healthLimit)
		defer cancel()
		if ills := examine(ctx, databases); len(ills) > 0 {
			http.Error(w, strings.Join(ills, "\n"), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// examine gives no more than an error's code, since whoever asks has not logged in.
func examine(ctx context.Context, databases Databases) (ills []string) {
	open, err := databases.Open()
	if err != nil {
		return []string{fmt.Sprintf("the node can hold no database: ORA-%05d", ora.From(err).Code())}
	}
	for _, name := range slices.Sorted(maps.Keys(open)) {
		shown := cmp.Or(name, "the database")
		if writable, err := isWritable(ctx, open[name]); err != nil {
			ills = append(ills, fmt.Sprintf("%s does not answer: ORA-%05d", shown, ora.From(err).Code()))
		} else if !writable {
			ills = append(ills, shown+" refuses writes")
		}
	}
	return ills
}

func isWritable(ctx context.Context, db session.Database) (bool, error) {
	sess, err := db.Connect(ctx, probes)
	if err != nil {
		return false, err
	}
	defer sess.Close()
	result, err := sess.Exec(ctx, session.Request{Text: "SELECT 1 FROM v$database WHERE open_mode = 'READ WRITE'"})
	if err != nil {
		return false, err
	}
	row, err := result.Rows.Next(ctx)
	return row != nil, err
}
