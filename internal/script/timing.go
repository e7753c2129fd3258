package script

import (
	"context"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/internal/script/words"
)

// timer is one that TIMING START started.
type timer struct {
	name  string
	began time.Time
}

func (r *Runner) timingCommand(_ context.Context, c call) error {
	action, _ := c.args.Next()
	switch {
	case action.Is("START"):
		r.timers = append(r.timers, timer{words.Unquote(c.args.Rest()), time.Now()})
	case !action.Is("SHOW") && !action.Is("STOP"):
		return c.usage()
	case len(r.timers) == 0:
		return usageError(325, "no timing elements to %s", strings.ToLower(action.Text))
	default:
		r.showTimer(r.timers[len(r.timers)-1])
		if action.Is("STOP") {
			r.timers = r.timers[:len(r.timers)-1]
		}
	}
	return nil
}

func (r *Runner) showTimer(t timer) {
	if t.name != "" {
		r.chat("timing for: " + t.name + "\n")
	}
	r.chat(elapsed(time.Since(t.began)))
}
