package engine

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// entry is everything that the store says of one message, but a long payload.
type entry struct {
	seq       int64
	record    record
	agents    []Agent     // by slot
	states    []slotState // by slot
	stored    bool        // some state has a key
	exception slotState   // its queue is zero unless the message was moved
}

// reset sets the entry to a message that nothing has happened to.
func (en *entry) reset(seq int64, data []byte) (ok bool) {
	en.seq, en.stored, en.exception = seq, false, slotState{}
	if !en.record.decode(data) {
		return false
	}
	en.agents, ok = en.record.agents(en.agents[:0])
	var initial slotState
	if en.record.delay > 0 {
		initial = slotState{state: Waiting, at: en.record.ready}
	}
	en.states = en.states[:0]
	for range en.agents {
		en.states = append(en.states, initial)
	}
	return ok && len(en.agents) <= maxRecipients
}

// state returns the state in a slot, or nil if the message has no such slot.
func (en *entry) state(slot uint16) *slotState {
	switch {
	case slot == exceptionSlot:
		return &en.exception
	case int(slot) < len(en.states):
		return &en.states[slot]
	}
	return nil
}

func (en *entry) moved() bool { return en.exception.queue != 0 }

// entries yields the stored messages whose keys start with prefix. It reuses the
// entry, and ends after an error.
func (t *table) entries(v *txn.View, prefix []byte) iter.Seq2[*entry, error] {
	return func(yield func(*entry, error) bool) {
		it := v.Scan(prefix, store.PrefixEnd(prefix))
		defer it.Close()
		var en entry
		for it.Next() {
			if len(it.Key()) == recordKeyLen && en.seq != 0 && !yield(&en, nil) {
				return
			}
			if err := t.readKey(it, &en); err != nil {
				yield(nil, err)
				return
			}
		}
		if err := it.Err(); err != nil {
			yield(nil, err)
		} else if en.seq != 0 {
			yield(&en, nil)
		}
	}
}

// readKey starts en anew if it is at a record, and adds to en if at a state.
func (t *table) readKey(it store.Iterator, en *entry) error {
	key := it.Key()
	if len(key) != recordKeyLen && len(key) != stateKeyLen {
		return ora.Corruptf("queue table %s has a key of %d bytes", t.name, len(key))
	}
	seq := int64(binary.BigEndian.Uint64(key[store.PrefixLen:]))
	value, err := it.Value()
	switch {
	case err != nil:
		return err
	case len(key) == recordKeyLen:
		if seq <= 0 || !en.reset(seq, value) {
			return t.errDamaged(seq, "cannot be decoded")
		}
		return nil
	case seq != en.seq:
		return t.errDamaged(seq, "has a delivery and no record")
	}
	if s := en.state(binary.BigEndian.Uint16(key[recordKeyLen:])); s == nil || !s.decode(value) {
		return t.errDamaged(seq, "has a delivery that cannot be decoded")
	}
	en.stored = true
	return nil
}

// placed is a delivery that is not yet in a lane.
type placed struct {
	delivery
	queue catalog.ID
	agent Agent
}

// deliveries appends what the index should have for the entry to dst.
func (en *entry) deliveries(dst []placed, spec *TableSpec) []placed {
	r := &en.record
	model := placed{delivery: r.delivery(spec, en.seq, len(en.agents)), queue: r.queue}
	model.correlation = hashCorrelation(string(r.correlation))
	if en.stored {
		model.flags |= stateStored
	}
	if en.moved() || !slices.ContainsFunc(en.states, func(s slotState) bool { return s.state <= Waiting }) {
		return append(dst, en.heir(model))
	}
	for slot, s := range en.states {
		p := model
		p.slot, p.agent, p.attempts, p.at = uint16(slot), en.agents[slot], s.attempts, s.at
		switch s.state {
		case Ready:
			p.phase = ready
		case Waiting:
			p.phase = waiting
		case Expired:
			p.phase = failed
		default:
			continue
		}
		dst = append(dst, p)
	}
	return dst
}

// heir returns the delivery that stands for a message whose recipients have all
// finished.
func (en *entry) heir(p placed) placed {
	p.flags &^= buffered
	p.expiry = never
	if en.moved() {
		p.phase, p.slot, p.queue, p.attempts = ready, exceptionSlot, en.exception.queue, en.exception.attempts
		return p
	}
	p.phase, p.at = retained, 0
	for slot, s := range en.states {
		if s.at >= p.at {
			p.slot, p.agent, p.attempts, p.at = uint16(slot), en.agents[slot], s.attempts, s.at
		}
	}
	if slices.ContainsFunc(en.states, func(s slotState) bool { return s.state == Expired }) {
		p.at = later(p.at, strandedRetention)
	}
	return p
}

// load builds the index.
func (e *Engine) load() error {
	defs, v := e.catalog.View(nil), e.txns.View()
	defer v.Release()
	for def := range Tables.All(defs) {
		t := e.addTable(def)
		for def := range Queues.Children(defs, def.ID) {
			started, err := readStarted(v, def)
			if err != nil {
				return err
			}
			t.addQueue(def).started = started
		}
		if err := t.load(v); err != nil {
			return err
		}
	}
	return nil
}

func readStarted(v *txn.View, def Queue) (Directions, error) {
	data, found, err := v.Get(startedKey(def.ID))
	if !found {
		return Directions{}, err
	}
	started, ok := decodeDirections(data)
	if !ok {
		return started, ora.Corruptf("cannot tell whether queue %s is started", def.Name)
	}
	return started, nil
}

func (t *table) load(v *txn.View) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	spec, last := t.spec.Load(), t.e.lastSeq.Load()
	var family []placed
	var labelled []unhashed
	for en, err := range t.entries(v, store.Messages.Prefix(uint64(t.id))) {
		if err != nil {
			return err
		}
		last = max(last, en.seq, en.record.order)
		family = en.deliveries(family[:0], spec)
		q, shared := t.queueOf(family[0].queue), family[0].extra
		if family[0].is(buffered) {
			shared = &extra{flow: q.startFlow(en.record.sender())}
		}
		for _, p := range family {
			d := new(p.delivery)
			d.lane, d.extra = q.laneOf(p.agent), shared
			if d.correlation != 0 {
				labelled, d.correlation = append(labelled, unhashed{d, d.correlation}), 0
			}
			t.add(d)
		}
	}
	correlate(labelled)
	t.e.lastSeq.Store(last)
	return nil
}

// unhashed is a delivery that has been listed as if it had no correlation.
type unhashed struct {
	*delivery
	hash uint32
}

// correlate gives deliveries their correlations. It sorts them first, because
// inserting by hash in the order of the store misses the cache at every comparison.
func correlate(all []unhashed) {
	slices.SortFunc(all, func(a, b unhashed) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return byRank{}.compare(a.delivery, b.delivery)
	})
	for _, c := range all {
		c.correlation = c.hash
		if s := c.shelf(); s != nil {
			s.byCorrelation.insert(c.delivery)
		}
	}
}
