package engine

import (
	"context"
	"slices"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// cursor is one pass over a lane, in order. It holds a place and not a delivery,
// so the lane can change while the pass reads the store.
type cursor struct {
	after delivery

	// The pass sees what became ready after the tick since and up to the tick upTo.
	// If fresh is set, upTo is the tick when it begins.
	since, upTo int64
	fresh       bool

	hash    uint32    // only this correlation
	inGroup bool      // only the group of after
	leaving *delivery // not this group, nor one that the transaction has locked
}

// candidate is a delivery as it was when a search came upon it.
type candidate struct {
	d       *delivery
	was     delivery
	own     content // its bytes, if the store does not have them or they were read ahead
	claimed bool
	busy    *txn.Hold // background work that has it for a moment
}

// pass returns the first message that the cursor sees and the search wants, or nil.
func (s *search) pass(ctx context.Context, c *cursor) (*Message, error) {
	if s.want.literal {
		c.hash = hashCorrelation(s.want.text)
	}
	for {
		found, err := s.advance(c)
		if found.d == nil {
			return nil, err
		}
		m, err := s.take(ctx, &found, !c.inGroup)
		if err != nil {
			return nil, err
		}
		c.after = delivery{seq: found.was.seq, order: found.was.order, priority: found.was.priority, extra: found.was.extra}
		if m != nil {
			if s.pos.valid, s.pos.last = true, c.after; !c.inGroup {
				s.pos.snapshot = c.upTo
			}
			return m, nil
		}
		if err := ctx.Err(); err != nil {
			return nil, ora.Cancelled(err)
		}
	}
}

// advance returns the next delivery that the cursor sees. If nothing about it
// needs testing, it claims it at once, so that consumers never race for the head.
func (s *search) advance(c *cursor) (candidate, error) {
	t := s.q.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := s.errClosed(); err != nil {
		return candidate{}, err
	}
	if c.fresh {
		c.fresh, c.upTo, s.began = false, t.tick, t.tick
	}
	l := s.q.lanes[s.opts.Consumer]
	if l == nil {
		return candidate{}, nil
	}
	if l.restored > c.since {
		c.since = 0
	}
	d := s.next(l, c)
	if d == nil {
		return candidate{}, nil
	}
	return s.pick(d, !c.inGroup), nil
}

func (s *search) pick(d *delivery, entering bool) candidate {
	found := candidate{d: d, was: *d, own: s.w.unstored(d)}
	if found.claimed = s.opts.Mode != Browse && !s.filtered() && !d.is(inMemory); found.claimed {
		s.claim(d, entering)
	}
	return found
}

// next returns the least delivery that the cursor sees on any shelf that is open
// to the search.
func (s *search) next(l *lane, c *cursor) (best *delivery) {
	for _, h := range l.holds {
		switch {
		case h.work == s.w:
			if h.fresh.byRank.size > 0 && s.opts.Positions != nil && !slices.Contains(s.w.readers, s.pos) {
				s.w.readers = append(s.w.readers, s.pos)
			}
			if best = s.scan(&h.fresh, c, best); c.leaving == nil {
				best = s.scan(&h.locked, c, best)
			}
		case s.opts.Mode == Browse:
			best = s.scan(&h.taken, c, s.scan(&h.locked, c, best))
		}
	}
	for kind := range l.free {
		if s.opts.Delivery.admits(DeliveryMode(kind)) {
			best = s.scan(&l.free[kind], c, best)
		}
	}
	return best
}

// scan returns the first delivery on a shelf that the cursor sees, if that comes
// before best, and otherwise best.
func (s *search) scan(from *shelf, c *cursor, best *delivery) *delivery {
	if from.byRank.size == 0 {
		return best
	}
	probe := &s.q.table.probe
	*probe = c.after
	probe.correlation = c.hash
	leaves, i := from.tail(probe)
	for _, leaf := range leaves {
		for _, d := range leaf[i:] {
			switch {
			case c.hash != 0 && d.correlation != c.hash,
				c.inGroup && compareRanks(d, probe) != 0,
				best != nil && byRank{}.compare(d, best) > 0:
				return best
			case s.sees(d, c):
				return d
			}
		}
		i = 0
	}
	return best
}

// tail is like sorted.tail, in the index by correlation if the pivot has one.
func (s *shelf) tail(pivot *delivery) (leaves [][]*delivery, i int) {
	if pivot.correlation != 0 {
		return s.byCorrelation.tail(pivot)
	}
	return s.byRank.tail(pivot)
}

func (s *search) sees(d *delivery, c *cursor) bool {
	switch {
	case d.seq == c.after.seq, d.at > c.upTo, d.at <= c.since:
	case !s.opts.Delivery.admits(d.kind()):
	case d.correlation == 0 && s.opts.Correlation != "":
	case c.leaving != nil && (d.action == lock || compareRanks(d, c.leaving) == 0):
	case d.expiry <= s.now && d.holder == nil && s.e.timeManager.running.Load(): // about to be moved
	default:
		return true
	}
	return false
}

// claim takes d for the search's mode. On entering a group it locks the rest.
func (s *search) claim(d *delivery, entering bool) {
	a := lock
	if s.opts.Mode.consumes() {
		a = remove
	}
	if d.action != a {
		c := s.w.claim(d, a)
		c.user, c.position = s.opts.User, s.pos
	}
	if !s.grouped || !entering || s.opts.Immediate && s.limit == 1 {
		return
	}
	t := s.q.table
	t.probe = delivery{priority: d.priority, order: d.order, extra: d.extra}
	var members []*delivery
	for _, from := range []*shelf{&d.lane.free[Persistent], &d.holder.fresh} {
		for member := range from.byRank.from(&t.probe) {
			if compareRanks(member, d) != 0 {
				break
			}
			if member.action == none {
				members = append(members, member)
			}
		}
	}
	for _, member := range members {
		s.w.claim(member, lock)
	}
}

// take reads a candidate, tests it and claims it. It returns nil if the search
// does not want it, or another transaction got there first.
func (s *search) take(ctx context.Context, c *candidate, entering bool) (*Message, error) {
	m, err := s.examine(ctx, c)
	if m == nil {
		return nil, err
	}
	if s.opts.Mode == Browse {
		s.q.counters.browsed.Add(1)
	}
	if c.was.is(inMemory) { // taking it cannot be undone, so Accept comes first
		if err := s.accept(ctx, m); err != nil || !s.claimLate(c, entering) {
			return nil, err
		}
		return m, nil
	}
	if !s.claimLate(c, entering) {
		return nil, nil
	}
	m.Attempts = int(c.was.attempts)
	return m, s.accept(ctx, m)
}

// examine returns a candidate's message, or nil if it does not match or has gone.
func (s *search) examine(ctx context.Context, c *candidate) (*Message, error) {
	t, o, m := s.q.table, &s.opts, new(Message)
	needsPayload := o.Mode != RemoveNoData || o.Condition.Match != nil
	postponed := needsPayload && o.Correlation != "" && c.was.is(payloadApart)
	withPayload := needsPayload && !postponed
	if c.own.record == nil && (withPayload || !c.was.is(payloadApart)) {
		c.own = s.ahead.content(t, &c.was)
	}
	found, err := t.read(c.was.seq, c.own, withPayload, m)
	if found && o.Correlation != "" && !s.want.matches(m.Correlation) {
		return nil, nil
	}
	if found && postponed {
		found, err = t.read(c.was.seq, c.own, true, m)
	}
	if err != nil {
		return nil, err
	} else if !found {
		return nil, t.checkGone(c.d)
	}
	m.State, m.Attempts, m.Buffered = c.was.state(), int(c.was.attempts), c.was.is(buffered)
	if o.Condition.Match != nil {
		defer s.rejoin()
		if ok, err := o.Condition.Match(ctx, m); !ok || err != nil {
			return nil, err
		}
	}
	if o.Mode == RemoveNoData {
		m.Payload = nil
	}
	return m, nil
}

func (s *search) accept(ctx context.Context, m *Message) error {
	if s.opts.Accept == nil {
		return nil
	}
	defer s.rejoin()
	return s.opts.Accept(ctx, m)
}

// rejoin follows a call of the user's code, which may have ended the transaction.
func (s *search) rejoin() { s.w = s.w.owner.in(s.q.table) }

// claimLate claims a candidate that has passed its tests, if it still can.
func (s *search) claimLate(c *candidate, entering bool) bool {
	if c.claimed || s.opts.Mode == Browse {
		return true
	}
	t, d := s.q.table, c.d
	if c.was.is(inMemory) {
		t.buffer.spilling.RLock()
		defer t.buffer.spilling.RUnlock()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case !d.availableTo(s.w) || d.phase != c.was.phase || s.errClosed() != nil:
		return false
	case !d.is(inMemory):
		c.was.attempts = d.attempts
		s.claim(d, entering)
	case s.opts.Mode.consumes():
		s.q.counters.countDequeue(d, s.now)
		t.discard(d)
	}
	return true
}
