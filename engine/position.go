package engine

import (
	"context"
	"maps"
	"math"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
)

// Positions remembers where one session stands in each queue. Positions outlast
// a commit and pin nothing. The zero value is ready for use.
type Positions struct {
	byQueue map[catalog.ID]*position
}

// Reset forgets every position.
func (p *Positions) Reset() {
	if len(p.byQueue) > 1 { // a pooled session mostly goes back to one queue, and keeps its memory
		clear(p.byQueue)
	}
	for _, pos := range p.byQueue {
		*pos = position{}
	}
}

// position is the last message that a session got from a queue, and the search
// that found it.
type position struct {
	valid    bool
	last     delivery // only its rank and seq
	snapshot int64    // the table's tick; what became ready after it has to wait

	consumer    Agent
	correlation string
	condition   string
	delivery    DeliveryMode
}

func (p *Positions) in(e *Engine, queue catalog.ID) *position {
	if p == nil {
		return new(position)
	}
	pos := p.byQueue[queue]
	if pos == nil {
		if p.byQueue == nil {
			p.byQueue = make(map[catalog.ID]*position)
		}
		maps.DeleteFunc(p.byQueue, func(id catalog.ID, _ *position) bool { return e.queue(id) == nil })
		pos = new(position)
		p.byQueue[queue] = pos
	}
	return pos
}

// takePosition finds the session's position, and discards it unless this search
// goes on from it.
func (s *search) takePosition() error {
	o := &s.opts
	p := o.Positions.in(s.e, s.q.id)
	s.pos = p
	switch {
	case o.ID != MsgID{}:
		return nil
	case !p.valid:
	case o.Navigation == FirstMessage || o.Navigation == FirstMessageMultiGroup:
		p.valid = false
	case p.consumer != o.Consumer:
		return ora.Errorf(25242, "cannot change subscriber name from %s to %s without FIRST_MESSAGE option", p.consumer, o.Consumer)
	case p.correlation != o.Correlation && p.correlation != "" && o.Correlation != "":
		return ora.Errorf(25241, "cannot change correlation ID from %s to %s without FIRST_MESSAGE option", p.correlation, o.Correlation)
	case p.correlation != o.Correlation || p.condition != o.Condition.Text || p.delivery != o.Delivery:
		p.valid = false
	}
	p.consumer, p.correlation, p.condition, p.delivery = o.Consumer, o.Correlation, o.Condition.Text, o.Delivery
	return nil
}

// find returns the message that the navigation leads to, or nil.
func (s *search) find(ctx context.Context) (*Message, error) {
	o, p := &s.opts, s.pos
	switch {
	case o.ID != MsgID{}:
		return s.findByID(ctx)
	case !p.valid:
		return s.fromHead(ctx, nil)
	case s.grouped && o.Navigation == NextTransaction:
		return s.nextGroup(ctx)
	case s.grouped && o.Navigation == NextMessage:
		m, err := s.pass(ctx, &cursor{after: p.last, upTo: never, inGroup: true})
		if m == nil && err == nil {
			err = ora.Errorf(25235, "fetched all messages in current transaction from %s", s.def.Name)
		}
		return m, err
	}
	if !s.resumed {
		m, err := s.pass(ctx, &cursor{after: p.last, upTo: p.snapshot})
		if m != nil || err != nil || o.Wait == 0 && !o.Mode.consumes() {
			return m, err
		}
	}
	return s.fromHead(ctx, nil)
}

// findMore returns the next message of an array, or nil.
func (s *search) findMore(ctx context.Context) (*Message, error) {
	o, p := &s.opts, s.pos
	if s.grouped && o.Navigation != FirstMessageMultiGroup && o.Navigation != NextMessageMultiGroup {
		return s.pass(ctx, &cursor{after: p.last, upTo: never, inGroup: true})
	}
	m, err := s.pass(ctx, &cursor{after: p.last, upTo: p.snapshot})
	if m != nil || err != nil || !o.Mode.consumes() {
		return m, err
	}
	return s.fromHead(ctx, nil)
}

// nextGroup returns the first message of another group. A consumer also finds
// groups that arrived ahead of its position, but not those that it has skipped.
func (s *search) nextGroup(ctx context.Context) (*Message, error) {
	beyond := s.pos.last
	beyond.seq = math.MaxInt64
	m, err := s.pass(ctx, &cursor{after: beyond, upTo: s.pos.snapshot})
	switch {
	case m != nil || err != nil:
		return m, err
	case s.opts.Mode.consumes():
		return s.fromHead(ctx, &beyond)
	}
	return s.pass(ctx, &cursor{after: beyond, fresh: true})
}

// beforeAll sorts ahead of every delivery.
var beforeAll = delivery{priority: math.MinInt32, order: math.MinInt64}

// fromHead takes a new snapshot and returns its first message. If it is given a
// group to leave, it passes over that and any that the transaction has locked.
func (s *search) fromHead(ctx context.Context, leaving *delivery) (*Message, error) {
	if s.want.nearlyLiteral && s.opts.Mode.consumes() {
		// A correlation such as ORDER_17 is a pattern only by accident, and Oracle
		// promises no order among matches. Spare it a walk through the backlog.
		c := cursor{after: beforeAll, fresh: true, hash: hashCorrelation(s.want.text)}
		if m, err := s.pass(ctx, &c); m != nil || err != nil {
			return m, err
		}
	}
	m, err := s.pass(ctx, &cursor{after: beforeAll, fresh: true, leaving: leaving, since: s.missed})
	if m == nil {
		s.missed = s.began
	}
	return m, err
}
