// Package storetest checks an implementation of [store.Store] against its
// contract.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/aqsh-db/aqsh/internal/store"
)

// Run checks what every store promises. Each call of open returns an empty one.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for name, check := range map[string]func(*testing.T, store.Store){
		"RandomBatchesMatchAModel":  randomBatches,
		"RowsThatComeAndGo":         comeAndGo,
		"LongKeys":                  longKeys,
		"LargeBatchAppearsAtOnce":   largeBatchAppearsAtOnce,
		"SnapshotOutlivesRewrites":  snapshotOutlivesRewrites,
		"ClosedStoreFailsCleanly":   closedStore,
		"ScanBoundsAndEmptyBatches": scanBounds,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			defer Close(t, s)
			check(t, s)
		})
	}
}

// Model is what a store should hold.
type Model map[string][]byte

// Apply applies b to both s and the model.
func (m Model) Apply(t testing.TB, s store.Store, b *store.Batch) {
	t.Helper()
	if err := s.Apply(b); err != nil {
		t.Fatalf("Apply: %v", err)
	}
	m.Record(b)
}

// Record applies b to the model alone.
func (m Model) Record(b *store.Batch) {
	for _, w := range b.Writes() {
		if w.Delete {
			delete(m, string(w.Key))
		} else {
			m[string(w.Key)] = w.Value
		}
	}
}

// Check fails the test unless s holds exactly what the model does.
func (m Model) Check(t testing.TB, s store.Store) {
	t.Helper()
	snap := s.Snapshot()
	defer snap.Release()
	m.checkRange(t, snap, nil, nil)
}

func (m Model) checkRange(t testing.TB, snap store.Snapshot, lo, hi []byte) {
	t.Helper()
	want := maps.Clone(m)
	maps.DeleteFunc(want, func(k string, _ []byte) bool { return k < string(lo) || (hi != nil && k >= string(hi)) })
	if got := read(t, snap, lo, hi); !got.equal(want) {
		t.Fatalf("scan of [%q, %q) differs from the model: got %d keys, want %d", lo, hi, len(got), len(want))
	}
}

func (m Model) equal(o Model) bool { return maps.EqualFunc(m, o, bytes.Equal) }

func read(t testing.TB, snap store.Snapshot, lo, hi []byte) Model {
	t.Helper()
	m, last := Model{}, ""
	it := snap.Scan(lo, hi)
	defer it.Close()
	for it.Next() {
		key := string(it.Key())
		value, err := it.Value()
		if err != nil || key <= last {
			t.Fatalf("scan gave %q after %q, with error %v", key, last, err)
		}
		m[key], last = value, key
	}
	if err := it.Err(); err != nil {
		t.Fatalf("scan: %v", err)
	}
	return m
}

// Close closes s and fails the test if that fails.
func Close(t testing.TB, s store.Store) {
	t.Helper()
	if err := s.Close(); err != nil {
		t.Errorf("Close: %v", err)
	}
}

// Key returns the nth of a series of keys in order.
func Key(n int) []byte { return fmt.Appendf([]byte{byte(store.Rows)}, "%08d", n) }

// Fill returns a batch that sets keys 0 to n-1 to size copies of a byte.
func Fill(n, size int, fill byte) *store.Batch {
	b, value := new(store.Batch), bytes.Repeat([]byte{fill}, size)
	for i := range n {
		b.Put(Key(i), value)
	}
	return b
}

func randomValue(r *rand.Rand) []byte {
	size := r.IntN(40)
	if r.IntN(150) == 0 {
		size = 1<<(17+r.IntN(4)) + r.IntN(3) - 1 // on either side of any likely limit
	}
	value := make([]byte, size)
	for i := 0; i < size; i += 1 + size/64 {
		value[i] = byte(r.Uint32())
	}
	return value
}

func randomBatches(t *testing.T, s store.Store) {
	type past struct {
		snap store.Snapshot
		want Model
	}
	const keys = 200
	r, model := rand.New(rand.NewPCG(1, 2)), Model{}
	var held []past
	for range 150 {
		var b store.Batch
		if key := Key(r.IntN(keys)); model[string(key)] == nil {
			b.Insert(key, randomValue(r))
		}
		for range r.IntN(20) {
			b.Put(Key(r.IntN(keys)), randomValue(r))
		}
		for k, n := r.IntN(keys), r.IntN(60); n > 0; n-- {
			b.Delete(Key(k + n))
		}
		b.Put(Key(r.IntN(keys)), randomValue(r))
		model.Apply(t, s, &b)

		held = append(held, past{s.Snapshot(), maps.Clone(model)})
		for _, p := range []past{held[len(held)-1], held[r.IntN(len(held))]} {
			p.want.checkRange(t, p.snap, Key(r.IntN(keys/2)), Key(r.IntN(2*keys)))
			key := Key(r.IntN(keys))
			want, exists := p.want[string(key)]
			if got, found, err := p.snap.Get(key); err != nil || found != exists || !bytes.Equal(got, want) {
				t.Fatalf("Get(%q) = %d bytes, %v, %v; want %d bytes, %v", key, len(got), found, err, len(want), exists)
			}
		}
		if len(held) > 8 {
			i := r.IntN(len(held))
			held[i].snap.Release()
			held = slices.Delete(held, i, i+1)
		}
	}
	model.Check(t, s)
}

// comeAndGo uses a range as a queue, and now and then puts a key back among
// the deleted ones, where a store that skips them might miss it.
func comeAndGo(t *testing.T, s store.Store) {
	model := Model{}
	for i := range 200 {
		var b store.Batch
		for k := range model {
			b.Delete([]byte(k))
		}
		b.Insert(Key(i), nil)
		if i%37 == 36 {
			b.Put(Key(i/2), nil)
		}
		model.Apply(t, s, &b)
		model.Check(t, s)
	}
}

func longKeys(t *testing.T, s store.Store) {
	longest := append(Key(0), make([]byte, store.MaxKeyLen-len(Key(0)))...)
	var b store.Batch
	b.Put(longest, make([]byte, 1<<20))
	b.Put(longest[:len(longest)-1], []byte("shorter"))
	model := Model{}
	model.Apply(t, s, &b)

	b.Reset()
	b.Put(Key(1), nil)
	b.Put(append(slices.Clip(longest), 0), nil)
	if err := s.Apply(&b); !errors.Is(err, store.ErrKeyTooLong) {
		t.Fatalf("Apply of a key over the limit = %v, want ErrKeyTooLong", err)
	}
	model.Check(t, s)
	model.Apply(t, s, Fill(1, 1, 'a'))
}

func largeBatchAppearsAtOnce(t *testing.T, s store.Store) {
	const n = 60_000
	done := make(chan struct{})
	var reader sync.WaitGroup
	reader.Go(func() {
		for {
			snap := s.Snapshot()
			_, first, err1 := snap.Get(Key(0))
			_, last, err2 := snap.Get(Key(n - 1))
			snap.Release()
			if first != last || err1 != nil || err2 != nil {
				t.Errorf("a snapshot saw the first key: %v (%v), and the last: %v (%v)", first, err1, last, err2)
				return
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	defer reader.Wait()
	defer close(done)
	model := Model{}
	model.Apply(t, s, Fill(n, 20, 'a'))
	model.Check(t, s)
}

func snapshotOutlivesRewrites(t *testing.T, s store.Store) {
	old, model := Model{}, Model{}
	old.Apply(t, s, Fill(20, 100_000, 0))
	snap := s.Snapshot()
	defer snap.Release()
	for round := range byte(15) {
		model.Apply(t, s, Fill(20, 100_000, round+1))
	}
	old.checkRange(t, snap, nil, nil)
	model.Check(t, s)
}

func closedStore(t *testing.T, s store.Store) {
	Model{}.Apply(t, s, Fill(10, 10, 'a'))
	snap := s.Snapshot()
	defer snap.Release()
	it := snap.Scan(nil, nil)
	defer it.Close()
	it.Next()
	Close(t, s)

	_, _, getErr := snap.Get(Key(0))
	it.Next()
	for op, err := range map[string]error{"Get": getErr, "Next": it.Err(), "Apply": s.Apply(Fill(1, 1, 'b'))} {
		if !errors.Is(err, store.ErrClosed) {
			t.Errorf("%s after Close = %v, want ErrClosed", op, err)
		}
	}
}

func scanBounds(t *testing.T, s store.Store) {
	keys := []string{"\x01", "\x01\x00", "\x01\xff", "\x01\xff\xff", "\x02", "\x02a", "\x02a\x00", "\x02b", "\x03"}
	model := Model{}
	var b store.Batch
	model.Apply(t, s, &b)
	for _, k := range keys {
		b.Put([]byte(k), []byte(k))
	}
	model.Apply(t, s, &b)
	snap := s.Snapshot()
	defer snap.Release()
	for _, lo := range keys {
		model.checkRange(t, snap, []byte(lo), nil)
		model.checkRange(t, snap, []byte(lo), store.PrefixEnd([]byte(lo)))
		for _, hi := range keys {
			model.checkRange(t, snap, []byte(lo), []byte(hi))
		}
	}
}
