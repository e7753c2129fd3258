package table

import (
	"context"
	"math/big"
	"sync"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Sequences is the kind of sequences. Write one only through
// [Manager.CreateSequence] and [Manager.AlterSequence].
var Sequences = catalog.Kind[Sequence]{Type: catalog.TypeSequence}

// Sequence is the stored definition of a sequence.
type Sequence struct {
	Start, Increment, Min, Max *big.Int

	Cache int  `json:",omitempty"` // 0 is NOCACHE
	Cycle bool `json:",omitempty"`
	Order bool `json:",omitempty"` // only reported: the numbers always come in order

	Segment uint64 // names its counter; kept by this package
}

// maxReservation bounds how many numbers a crash can skip.
const maxReservation = 10_000

// counter is the state of a sequence, which no transaction can roll back.
//
// Invariant: a number is handed out only after one at least as far along is on
// disk. After a crash the sequence goes on from there, so it never repeats.
type counter struct {
	mu     sync.Mutex // held across the commit of a reservation
	loaded bool
	last   *big.Int // handed out; nil before the first

	def      *Sequence // under which the reservation was made
	reserved int       // how many numbers after last it still covers
	size     int       // how many it covered at first
	madeAt   time.Time
}

// CreateSequence adds a sequence, which is dropped with parent unless that is zero.
func (m *Manager) CreateSequence(ctx context.Context, ed *catalog.Editor, name catalog.Name, parent catalog.ID, s Sequence) (catalog.ID, error) {
	s.Segment = m.txns.NextID()
	def, err := Sequences.Create(ctx, ed, name, parent, s)
	if err != nil {
		return 0, err
	}
	return def.ID, nil
}

// AlterSequence lets change edit a sequence's definition; last is the number
// that it gave last, or nil. With restart, the sequence begins again at Start.
func (m *Manager) AlterSequence(ctx context.Context, ed *catalog.Editor, id catalog.ID, restart bool, change func(s *Sequence, last *big.Int) error) error {
	_, err := Sequences.Update(ctx, ed, id, func(s *Sequence) error {
		if restart {
			if err := m.retireCounter(ed.Tx(), s.Segment); err != nil {
				return err
			}
			s.Segment = m.txns.NextID()
			return change(s, nil)
		}
		c, err := m.lockCounter(s)
		if err != nil {
			return err
		}
		last := c.last
		c.mu.Unlock()
		return change(s, last)
	})
	return err
}

func (m *Manager) dropSequence(_ context.Context, ed *catalog.Editor, s catalog.Def[Sequence]) error {
	return m.retireCounter(ed.Tx(), s.Body.Segment)
}

func (m *Manager) retireCounter(tx *txn.Tx, segment uint64) error {
	tx.Defer(txn.Hook{Committed: func() { m.counters.Delete(segment) }})
	return tx.Delete(store.Sequences.Prefix(segment))
}

// NextVal advances a sequence and returns its number.
func (s *Session) NextVal(tx *txn.Tx, id catalog.ID) (value.Value, error) {
	def, ok := Sequences.ByID(s.m.catalog.View(tx), id)
	if !ok {
		return value.Null, errNoSequence()
	}
	n, err := s.m.advance(def)
	if err != nil {
		return value.Null, err
	}
	v := value.Int(n.Int64())
	if !n.IsInt64() {
		if v, err = value.ParseNumber(n.String()); err != nil {
			return value.Null, err
		}
	}
	s.current[id] = v
	return v, nil
}

// CurrVal returns the number that a sequence last gave this session.
func (s *Session) CurrVal(tx *txn.Tx, id catalog.ID) (value.Value, error) {
	obj := s.m.catalog.View(tx).ByID(id)
	if obj == nil {
		return value.Null, errNoSequence()
	}
	v, ok := s.current[id]
	if !ok {
		return v, ora.Errorf(8002, "sequence %s.CURRVAL is not yet defined in this session", obj.Name.Name).
			WithHint("Use %s.NEXTVAL first.", obj.Name.Name)
	}
	return v, nil
}

func errNoSequence() error { return ora.Errorf(2289, "sequence does not exist") }

// LastNumber returns the first number that a sequence has not reserved, which
// is what USER_SEQUENCES calls LAST_NUMBER.
func (m *Manager) LastNumber(def catalog.Def[Sequence]) (*big.Int, error) {
	c, err := m.lockCounter(def.Body)
	if err != nil {
		return nil, err
	}
	defer c.mu.Unlock()
	switch {
	case c.last == nil:
		return def.Body.Start, nil
	case c.def != def.Body:
		return def.Body.ahead(c.last, 1), nil
	}
	return def.Body.ahead(c.last, c.reserved+1), nil
}

// lockCounter returns a sequence's counter, loaded and locked.
func (m *Manager) lockCounter(s *Sequence) (*counter, error) {
	found, ok := m.counters.Load(s.Segment)
	if !ok {
		found, _ = m.counters.LoadOrStore(s.Segment, new(counter))
	}
	c, _ := found.(*counter)
	if err := c.load(m.txns, s.Segment); err != nil {
		return nil, err
	}
	c.mu.Lock()
	return c, nil
}

// load reads the counter from the store, unless it has been read.
func (c *counter) load(txns *txn.Manager, segment uint64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loaded {
		return nil
	}
	text, ok, err := txns.Latest(store.Sequences.Prefix(segment))
	if ok {
		if c.last, ok = new(big.Int).SetString(string(text), 10); !ok {
			return ora.Corruptf("a sequence's counter is %.40q", text)
		}
	}
	c.loaded = err == nil
	return err
}

func (m *Manager) advance(def catalog.Def[Sequence]) (*big.Int, error) {
	s := def.Body
	c, err := m.lockCounter(s)
	if err != nil {
		return nil, err
	}
	defer c.mu.Unlock()
	if c.def == s && c.reserved > 0 {
		c.reserved--
		c.last = new(big.Int).Add(c.last, s.Increment)
		return c.last, nil
	}
	next, err := s.after(c.last, def.Name)
	if err != nil {
		return nil, err
	}
	// A reservation costs a sync, so a busy sequence takes ever larger ones.
	now, size := m.txns.Clock().Now(), max(s.Cache, 1)
	if c.def == s && s.Cache > 0 && now.Sub(c.madeAt) < time.Second {
		size = max(size, min(2*c.size, maxReservation))
	}
	more := s.room(next, size-1)
	tx := m.txns.Begin(nil)
	if err := saveCounter(tx, s, s.ahead(next, more)); err != nil {
		return nil, err
	}
	if err := tx.Commit(); err != nil {
		return nil, err
	}
	c.last, c.def, c.reserved, c.size, c.madeAt = next, s, more, size, now
	return next, nil
}

// after returns the number that follows last.
func (s *Sequence) after(last *big.Int, name catalog.Name) (*big.Int, error) {
	if last == nil {
		return s.Start, nil
	}
	switch next := s.ahead(last, 1); {
	case next.Cmp(s.Max) > 0 && s.Cycle:
		return s.Min, nil
	case next.Cmp(s.Min) < 0 && s.Cycle:
		return s.Max, nil
	case next.Cmp(s.Max) > 0:
		return nil, ora.Errorf(8004, "sequence %s.NEXTVAL exceeds MAXVALUE and cannot be instantiated", name.Name)
	case next.Cmp(s.Min) < 0:
		return nil, ora.Errorf(8004, "sequence %s.NEXTVAL goes below MINVALUE and cannot be instantiated", name.Name)
	default:
		return next, nil
	}
}

// ahead returns the number that is some steps on from n, limits aside.
func (s *Sequence) ahead(n *big.Int, steps int) *big.Int {
	sum := big.NewInt(int64(steps))
	return sum.Add(n, sum.Mul(sum, s.Increment))
}

// room returns how many steps, up to most, fit between n and the limit.
func (s *Sequence) room(n *big.Int, most int) int {
	limit := s.Max
	if s.Increment.Sign() < 0 {
		limit = s.Min
	}
	steps := new(big.Int).Sub(limit, n)
	if steps.Quo(steps, s.Increment); steps.IsInt64() {
		return int(max(min(steps.Int64(), int64(most)), 0))
	}
	return most
}

func saveCounter(tx *txn.Tx, s *Sequence, n *big.Int) error {
	return tx.Put(store.Sequences.Prefix(s.Segment), n.Append(nil, 10))
}

// saveCounters writes each sequence's last number over its reservation.
func (m *Manager) saveCounters() error {
	if m.txns.Err() != nil {
		return nil // the reservations stand, as after a crash
	}
	tx := m.txns.Begin(nil)
	for def := range Sequences.All(m.catalog.View(nil)) {
		if _, used := m.counters.Load(def.Body.Segment); !used {
			continue
		}
		c, err := m.lockCounter(def.Body)
		if err != nil {
			return err
		}
		if c.reserved > 0 {
			err = saveCounter(tx, def.Body, c.last)
		}
		c.reserved = 0
		defer c.mu.Unlock() // a later reservation must not be overwritten by this commit
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
