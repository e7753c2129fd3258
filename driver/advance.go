package driver

import (
	"context"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Advance moves the database's clock forward, and returns when the delays,
// expirations, jobs and notifications that fell due have been dealt with. It
// lets a test cover an hour without sleeping. The clock stays ahead until the
// database closes, so use it only on one that will be thrown away.
func Advance(ctx context.Context, db Executor, d time.Duration) error {
	if d < 0 {
		return wrap(ora.Errorf(1428, "argument '%v' is out of range: the clock cannot go back", d))
	}
	return on(ctx, db, "-- advance the clock", func(c *conn) error { return c.check(ctx, c.db.Advance(ctx, d)) })
}
