package notify

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/aqsh-db/aqsh/internal/background"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/aqtype"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// What a registration's events may take in memory.
const (
	spillBytes = 4 << 20  // past it, an event that comes with a commit is stored
	maxBytes   = 64 << 20 // past it, any other is lost
)

// A failed notification is tried again after a second, and then after twice as
// long each time. Another machine gets longer to recover than a procedure does.
const (
	firstRetryDelay = time.Second
	localRetries    = 5
	outboundRetries = 10
)

// courier delivers the notifications of one registration, one at a time.
type courier struct {
	*hub
	job *background.Job

	mu         sync.Mutex // never held during a callback
	backlog    backlog
	batch      txn.CommitNumber // the last one prepared
	batchBytes int              // of its events, which are not in the backlog until it commits
	losing     bool             // the last event was lost, and the log has said so
}

func newCourier(h *hub, b backlog) *courier {
	c := &courier{hub: h, backlog: b}
	c.job = h.master.NewJob("notify "+b.def.Body.Subscription.String(), c.run)
	return c
}

func (c *courier) definition() definition {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.backlog.def
}

func (c *courier) log() *slog.Logger { return logOf(c.db, c.definition()) }

func logOf(db *state.Database, def definition) *slog.Logger {
	return db.Log.With("user", def.Name.Schema, "subscription", def.Body.Subscription.String(), "callback", def.Body.Callback.String())
}

// update changes the backlog, and has the job run when that next has something due.
func (c *courier) update(change func(*backlog)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.backlog)
	if at := c.backlog.due(c.db.Clock.Now()); !at.IsZero() {
		c.job.RunAt(at)
	}
}

// admit returns the notice to add once an event has happened, if the registration
// is to hear of it. If the event must be stored, it goes in b, which may be nil.
func (c *courier) admit(b *txn.Batch, e *event) (notice, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	def := c.backlog.def
	if def.Body.expired(e.At) {
		return notice{}, false
	}
	if b == nil {
		wasLosing := c.losing
		if c.losing = c.backlog.bytes+e.size() > maxBytes; c.losing && !wasLosing {
			logOf(c.db, def).Error("notifications are being lost, since too many await their callback")
		}
		return notice{event: e}, !c.losing
	}
	if c.batch != b.Number {
		c.batch, c.batchBytes = b.Number, 0
	}
	if c.batchBytes += e.size(); !def.Body.has(aqtype.QoSReliable) && c.backlog.bytes+c.batchBytes <= spillBytes {
		return notice{event: e}, true
	}
	number := c.db.Txns.NextID()
	b.Put(eventKey(def.ID, number), e.encode())
	return notice{stored: number}, true
}

// add dates a notice by when it was committed. Dated any sooner, it could belong
// to an interval whose group has been sent.
func (c *courier) add(n notice) {
	c.update(func(b *backlog) {
		n.at = c.db.Clock.Now()
		b.add(n)
	})
}

// run makes as many deliveries as were waiting when it began. To go on while there
// are more would let a callback that feeds itself keep a worker for ever.
func (c *courier) run(ctx context.Context) {
	c.mu.Lock()
	quota := len(c.backlog.pending) + len(c.backlog.retries) + 1 // the last is for a timeout
	c.mu.Unlock()
	take := func() *delivery {
		c.mu.Lock()
		defer c.mu.Unlock()
		if quota--; quota < 0 || ctx.Err() != nil {
			return nil
		}
		return c.backlog.next(c.db.Clock.Now())
	}
	for d := take(); d != nil; d = take() {
		// One session serves until a failure, so the callback is compiled once.
		err := c.db.RunAs(ctx, d.to.Name.Schema, func(s *state.Session) error {
			for ; d != nil; d = take() {
				if err := c.deliver(s, d); err != nil {
					return err
				}
			}
			return nil
		})
		if d != nil {
			c.failed(ctx, d, err)
		}
	}
	c.update(func(*backlog) {})
}

// deliver makes one attempt, and commits what a procedure left uncommitted
// together with the end of the delivery.
func (c *courier) deliver(s *state.Session, d *delivery) error {
	n, err := compose(s, d)
	if err != nil {
		return err
	}
	switch d.to.Body.Callback.Protocol {
	case byHTTP:
		err = n.postTo(c.client, s)
	case byMail:
		err = n.mail(s)
	default:
		if err = n.call(s); ora.Code(err) == codeNoSuchMessage {
			err = n.unlessGone(s, d, err)
		}
	}
	if err != nil {
		return err
	}
	if err := d.settle(s.Ctx, s.DB.Catalog, s.Tx); err != nil {
		return err
	}
	return s.Host.Commit()
}

// failed decides what becomes of a delivery whose attempt failed.
func (c *courier) failed(ctx context.Context, d *delivery, err error) {
	log := logOf(c.db, d.to).With("error", err)
	c.db.Failures.Callbacks.Add(1)
	switch retries := d.retries(); {
	case ctx.Err() != nil && retries > 0: // the database is closing, and stop will store it
		c.update(func(b *backlog) { b.retry(d) })
	case ctx.Err() != nil:
	case ora.Code(err) == codeNotAllowed && d.reason != timedOut:
		// No retry can succeed in this process. If it is stored, it awaits another.
		log.Error("notification not sent")
	case d.failures < retries:
		if d.failures == 0 {
			log.Warn("notification failed, and will be retried")
		}
		d.due = c.db.Clock.Now().Add(firstRetryDelay << d.failures)
		d.failures++
		c.update(func(b *backlog) { b.retry(d) })
	default:
		log.Error("notification failed, and is given up", "attempts", d.failures+1)
		if err := c.giveUp(ctx, d); err != nil {
			logOf(c.db, d.to).Error("cannot record the end of a notification", "error", err)
		}
	}
}

// retries returns how often a delivery may be tried again.
func (d *delivery) retries() int {
	switch r := d.to.Body; {
	case r.Subscription.isAnonymous() || d.reason == timedOut:
		return 0
	case r.Callback.Protocol == byPLSQL:
		return localRetries
	}
	return outboundRetries
}

func (c *courier) giveUp(ctx context.Context, d *delivery) error {
	tx := c.db.Txns.Begin(nil)
	defer tx.Abandon()
	if err := d.settle(ctx, c.db.Catalog, tx); err != nil {
		return err
	}
	return tx.Commit()
}
