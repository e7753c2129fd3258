package driver

import (
	"context"

	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/stats"
)

// ReadStats returns the database's figures, with the queues that the user has a
// right on. It reads no message. Package metrics gives the same to Prometheus.
func ReadStats(ctx context.Context, db Executor) (figures stats.Database, err error) {
	err = on(ctx, db, "-- read the statistics", func(c *conn) (err error) {
		figures, err = session.ReadStats(ctx, c.sess)
		return c.check(ctx, err)
	})
	return figures, err
}
