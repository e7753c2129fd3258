package storetest

import (
	"errors"
	"maps"
	"testing"

	"github.com/aqsh-db/aqsh/internal/store"
)

// Opener opens the same durable store each time it is called. The store calls
// fault before and after each of its writes, and fails as that does.
type Opener func(fault func() error) (store.Store, error)

// RunDurable checks what a store promises across restarts and crashes. Each
// call of create makes a new place for a store.
func RunDurable(t *testing.T, create func(*testing.T) Opener) {
	t.Run("ReopenKeepsEverything", func(t *testing.T) { reopen(t, create(t)) })
	t.Run("CrashInSmallBatch", func(t *testing.T) { crashAtEachStep(t, create(t), 10) })
	t.Run("CrashInLargeBatch", func(t *testing.T) { crashAtEachStep(t, create(t), 300) })
}

var errCrash = errors.New("simulated crash")

func noFault() error { return nil }

func (open Opener) must(t *testing.T, fault func() error) store.Store {
	t.Helper()
	s, err := open(fault)
	if err != nil {
		t.Fatalf("open: %v", err)
	}
	return s
}

func reopen(t *testing.T, open Opener) {
	model := Model{}
	for _, size := range []int{700_000, 300_000, 0, 1 << 20} {
		s := open.must(t, noFault)
		model.Check(t, s)
		b := Fill(3, size, byte(size>>16))
		b.Delete(Key(size % 3))
		model.Apply(t, s, b)
		Close(t, s)
	}
	s := open.must(t, noFault)
	defer Close(t, s)
	model.Check(t, s)
}

// failAt returns a fault that strikes at its nth call, counted from 0.
func failAt(n int) func() error {
	return func() error {
		if n--; n == -1 {
			return errCrash
		}
		return nil
	}
}

// crashAtEachStep fails a batch at its first step, another at its second, and
// so on until one gets through. Each must turn out whole or absent.
func crashAtEachStep(t *testing.T, open Opener, keys int) {
	before := Model{}
	for step := 0; ; step++ {
		b := Fill(keys, 10_000, byte(step))
		b.Delete(Key(step % keys))
		after := maps.Clone(before)
		after.Record(b)

		s := open.must(t, failAt(step))
		err := s.Apply(b)
		if err == nil {
			after.Check(t, s)
			_ = s.Close() // the fault may strike here instead
			s = open.must(t, noFault)
			after.Check(t, s)
			Close(t, s)
			return
		}
		if !errors.Is(err, errCrash) {
			t.Fatalf("step %d: Apply = %v, want the crash", step, err)
		}
		before.Check(t, s)
		if s.Apply(Fill(1, 1, 'x')) == nil {
			t.Fatalf("step %d: a write was accepted after a failed one", step)
		}
		Close(t, s)
		before = recoverAndCheck(t, open, step, before, after)
	}
}

// recoverAndCheck reopens a crashed store, through crashes during recovery,
// and returns what it holds after one more write.
func recoverAndCheck(t *testing.T, open Opener, step int, before, after Model) Model {
	if s, err := open(failAt(step % 4)); err == nil {
		_ = s.Close() // the fault may strike here instead
	} else if !errors.Is(err, errCrash) {
		t.Fatalf("step %d: open = %v, want the crash", step, err)
	}
	s := open.must(t, noFault)
	defer Close(t, s)
	snap := s.Snapshot()
	got := read(t, snap, nil, nil)
	snap.Release()
	if !got.equal(before) && !got.equal(after) {
		t.Fatalf("step %d: the batch is neither whole nor absent", step)
	}
	got.Apply(t, s, Fill(1, 1, 'y')) // must neither expose nor be undone by the rest
	got.Check(t, s)
	return got
}
