package engine

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// The order of delivery runs with the store's, jumps ahead of it and goes back.
func TestAnArrayReadsTheRightBytesInAnyOrder(t *testing.T) {
	for seed := range uint64(8) {
		r, db := rand.New(rand.NewPCG(seed, 0)), newDatabase(t)
		q, s := db.create(TableSpec{Order: PriorityEnqueueTime}, QueueSpec{}), db.session()
		var sent []Message
		for i := range 300 {
			m := Message{Payload: fmt.Appendf(nil, "%d%s", i, strings.Repeat("x", r.IntN(2*maxInlinePayload)))}
			if r.IntN(8) < int(seed) {
				m.Priority = r.Int32N(20)
			}
			s.put(q, string(m.Payload), m)
			sent = append(sent, m)
		}
		s.commit()
		slices.SortStableFunc(sent, func(a, b Message) int { return cmp.Compare(a.Priority, b.Priority) })
		got, err := db.DequeueArray(t.Context(), s.tx, q, DequeueOptions{}, 1000)
		check(t, err)
		equal(t, slices.EqualFunc(got, sent, func(a *Message, b Message) bool { return slices.Equal(a.Payload, b.Payload) }), true)
		s.commit()
	}
}

func TestAnArrayHeedsCommitsMadeWhileItReads(t *testing.T) {
	db := newDatabase(t)
	q, s, other := db.create(TableSpec{}, QueueSpec{}), db.session(), db.session()
	ids := s.send(q, strings.Fields("a b c d e f g h")...)
	meddle := func(_ context.Context, m *Message) error {
		if string(m.Payload) == "f" {
			other.get(q, DequeueOptions{ID: ids[6]}, "g")
			other.send(q, "i", "j")
		}
		return nil
	}
	equal(t, s.array(q, DequeueOptions{Accept: meddle}, 100), "a b c d e f h i j")
	s.commit()
}
