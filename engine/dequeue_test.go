package engine

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
)

func TestPropertiesSurviveReopening(t *testing.T) {
	for _, size := range []int{0, maxInlinePayload, maxInlinePayload + 1, 3 << 20} {
		db := newDatabase(t)
		q := db.create(TableSpec{}, QueueSpec{})
		s := db.session()
		want := Message{
			Payload: bytes.Repeat([]byte{7}, size), Priority: -4, Expires: true, Expiration: time.Hour,
			Correlation: "naïve", ExceptionQueue: name("LATE"), Sender: Agent{Name: "ME", Address: "HERE"},
			OriginalID: MsgID{1, 2}, UserProperty: []byte("extra"), User: "SCOTT",
		}
		id, err := s.enqueue(q, want, EnqueueOptions{})
		check(t, err)
		want.ID, want.Transaction = id, s.tx.ID()
		s.commit()
		db.reopen()

		s = db.session()
		got := s.get(q, first, string(want.Payload))
		if age := db.clock.Now().Sub(got.EnqueueTime); age < 0 || age > time.Hour {
			t.Errorf("enqueued %v ago", age)
		}
		got.Payload, want.Payload, got.EnqueueTime = nil, nil, time.Time{}
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("got  %+v\nwant %+v", *got, want)
		}
		s.commit()
		equal(t, db.storedKeys(), 0)
	}
}

func TestEnqueueCopiesThePayload(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	for _, size := range []int{1, 2 * maxInlinePayload} {
		payload := bytes.Repeat([]byte("a"), size)
		check(t, errOf(s.enqueue(q, Message{Payload: payload}, EnqueueOptions{})))
		clear(payload)
		s.commit()
		s.get(q, first, strings.Repeat("a", size))
	}
}

func TestOrders(t *testing.T) {
	for order, want := range map[Order]string{
		EnqueueTime:         "a b c d",
		EnqueueTimePriority: "a b c d",
		Priority:            "c a d b",
		PriorityEnqueueTime: "c a d b",
		CommitTime:          "b d a c",
		PriorityCommitTime:  "c d a b",
	} {
		db := newDatabase(t)
		q, slow, quick := db.create(TableSpec{Order: order}, QueueSpec{}), db.session(), db.session()
		slow.put(q, "a", Message{Priority: 1})
		quick.put(q, "b", Message{Priority: 2})
		slow.put(q, "c", Message{Priority: -1})
		quick.put(q, "d", Message{Priority: 1})
		quick.commit()
		slow.commit()
		equal(t, slow.all(q, browse), want)
		db.reopen()
		equal(t, db.session().all(q, first), want)
	}
}

func TestOwnMessagesAreVisibleAndOthersAreNot(t *testing.T) {
	db := newDatabase(t)
	q, own, other := db.create(TableSpec{}, QueueSpec{}), db.session(), db.session()
	own.send(q, "old")
	id := own.put(q, "a", Message{})
	own.put(q, "b", Message{})
	equal(t, other.all(q, browse), "old")
	other.miss(q, DequeueOptions{ID: id}, 25263)
	own.miss(q, DequeueOptions{ID: id, Immediate: true}, 25263)

	own.get(q, first, "old")
	own.get(q, next, "a")
	equal(t, own.all(q, browse), "b")
	own.commit()
	equal(t, other.all(q, first), "b")
}

func TestBrowsingOwnMessagesGoesOnAfterCommit(t *testing.T) {
	for _, order := range []Order{EnqueueTime, CommitTime} {
		db := newDatabase(t)
		q, s := db.create(TableSpec{Order: order}, QueueSpec{}), db.session()
		s.put(q, "a", Message{})
		s.put(q, "b", Message{})
		s.get(q, browse, "a")
		s.commit()
		s.get(q, DequeueOptions{Mode: Browse}, "b")
	}
}

func TestImmediateStandsApart(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{MaxRetries: 5}), db.session()
	s.put(q, "undone", Message{})
	for _, text := range []string{"a", "b"} {
		check(t, errOf(s.enqueue(q, Message{Payload: []byte(text)}, EnqueueOptions{Immediate: true})))
	}
	s.get(q, DequeueOptions{Immediate: true}, "a")
	s.rollback()
	equal(t, s.all(q, first), "b")
}

func TestModes(t *testing.T) {
	db := newDatabase(t)
	q, s, other := db.create(TableSpec{}, QueueSpec{}), db.session(), db.session()
	s.tx.SetLabel("session 7")
	ids := s.send(q, "a", "b", "c")
	locked := DequeueOptions{Navigation: FirstMessage, Mode: Locked}
	s.get(q, locked, "a")
	s.get(q, locked, "a")
	equal(t, s.get(q, DequeueOptions{Mode: RemoveNoData}, "").ID, ids[1])

	equal(t, other.all(q, browse), "a b c")
	equal(t, s.all(q, browse), "a c")
	other.get(q, DequeueOptions{ID: ids[1], Mode: Browse}, "b")
	_, err := other.dequeue(q, DequeueOptions{ID: ids[0]})
	fails(t, err, 25263)
	equal(t, ora.From(err).Hint(), "It is locked by session 7.")
	other.get(q, locked, "c")
	other.rollback()

	s.get(q, DequeueOptions{ID: ids[0]}, "a")
	s.commit()
	equal(t, other.get(q, first, "c").Attempts, 0)
}

func TestNextMessageKeepsItsSnapshot(t *testing.T) {
	db := newDatabase(t)
	q, s, producer := db.create(TableSpec{Order: Priority}, QueueSpec{MaxRetries: 5}), db.session(), db.session()
	s.put(q, "a", Message{Priority: 1})
	s.put(q, "c", Message{Priority: 3})
	s.commit()
	s.get(q, next, "a")
	s.commit()
	producer.put(q, "urgent", Message{Priority: 0})
	producer.put(q, "b", Message{Priority: 2})
	producer.commit()
	s.get(q, next, "c")
	s.get(q, next, "urgent")
	s.rollback()
	equal(t, s.get(q, next, "urgent").Attempts, 1)
}

func TestEndOfSnapshot(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	s.send(q, "a")
	s.get(q, browse, "a")
	s.send(q, "b")
	s.miss(q, DequeueOptions{Mode: Browse}, 25228)
	for _, want := range []string{"a", "b", "a"} { // with a wait, browsing goes round
		s.get(q, DequeueOptions{Mode: Browse, Wait: Forever}, want)
	}
	s.positions.Reset()
	s.get(q, next, "a")
}

func TestCorrelation(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	for _, c := range []string{"", "N-1", "S-1", "N-22", "N_1", "S-1"} {
		s.put(q, "<"+c+">", Message{Correlation: c})
	}
	s.put(q, strings.Repeat("x", 1000), Message{Correlation: "long"})
	s.commit()
	for pattern, want := range map[string]string{
		"S-1": "<S-1> <S-1>", "N%": "<N-1> <N-22> <N_1>", "N_1": "<N-1> <N_1>", "_-__": "<N-22>", "n%": "", "none": "",
		"%1": "<N-1> <S-1> <N_1> <S-1>", "long": strings.Repeat("x", 1000),
	} {
		equal(t, s.all(q, DequeueOptions{Mode: Browse, Correlation: pattern}), want)
	}
	equal(t, s.all(q, DequeueOptions{Correlation: "N_1"}), "<N_1> <N-1>")

	s.get(q, DequeueOptions{Correlation: "S-1"}, "<S-1>")
	s.miss(q, DequeueOptions{Correlation: "N%"}, 25241)
	s.get(q, DequeueOptions{Correlation: "N%", Navigation: FirstMessage}, "<N-22>")
	s.get(q, next, "<>")
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"%", "a", true}, {"a%c", "abcbc", true}, {"a%c", "abcb", false}, {"_", "é", true}, {"__", "é", false},
		{"%_é", "xéé", true}, {"a%%", "a", true}, {"a_", "a", false}, {"%a%", "b%", false},
		{strings.Repeat("%a", 60) + "b", strings.Repeat("a", 128), false},
	} {
		if got := parsePattern(c.pattern).matches(c.text); got != c.want {
			t.Errorf("%q LIKE %q is %v", c.text, c.pattern, got)
		}
	}
}

func TestCondition(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	s.send(q, "a", "bb", "c", "dd")
	length := func(n int) DequeueOptions {
		return DequeueOptions{Condition: Condition{strings.Repeat("?", n), func(_ context.Context, m *Message) (bool, error) {
			db.Stats(q) // would deadlock if the table were locked
			return len(m.Payload) == n, nil
		}}}
	}
	s.get(q, length(2), "bb")
	s.get(q, length(1), "a")
	s.miss(q, length(3), 25228)
	s.miss(q, DequeueOptions{Condition: Condition{"1/0", func(context.Context, *Message) (bool, error) {
		return false, ora.Errorf(1476, "divisor is equal to zero")
	}}}, 1476)
	equal(t, s.all(q, first), "c dd")
}

func TestMessageTakenWhileItsConditionRuns(t *testing.T) {
	db := newDatabase(t)
	q, s, rival := db.create(TableSpec{}, QueueSpec{}), db.session(), db.session()
	s.send(q, "a", "b")
	s.get(q, DequeueOptions{Condition: Condition{Match: func(_ context.Context, m *Message) (bool, error) {
		if string(m.Payload) == "a" {
			rival.get(q, first, "a")
		}
		return true, nil
	}}}, "b")
}

func TestRefusalByAcceptCountsNoRetry(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	s.send(q, "a", "b", "c")
	s.get(q, first, "a")
	errNo := errors.New("no")
	for _, immediate := range []bool{false, true} {
		opts := DequeueOptions{Immediate: immediate, Accept: func(_ context.Context, m *Message) error {
			if string(m.Payload) == "c" {
				return errNo
			}
			return nil
		}}
		equal(t, errOf(db.DequeueArray(t.Context(), s.tx, q, opts, 5)), errNo)
	}
	s.commit()
	equal(t, s.get(q, first, "b").Attempts, 0)
}

func TestByID(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{Retention: time.Hour}), db.session()
	elsewhere := s.send(db.addQueue("OTHER", QueueSpec{}), "elsewhere")[0]
	id := s.put(q, "late", Message{Delay: time.Hour})
	s.commit()
	forged := id
	forged[15]++
	for _, id := range []MsgID{elsewhere, forged} {
		s.miss(q, DequeueOptions{ID: id, Wait: Forever}, 25263)
	}
	s.miss(q, DequeueOptions{ID: id, Correlation: "x"}, 25240)
	equal(t, s.get(q, DequeueOptions{ID: id}, "late").State, Waiting)
	s.miss(q, DequeueOptions{ID: id}, 25263)
	s.commit()
	s.miss(q, DequeueOptions{ID: id}, 25263)
	equal(t, s.get(q, DequeueOptions{ID: id, Mode: Browse}, "late").State, Processed)
}

func TestDeviation(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{Order: Priority}, QueueSpec{}), db.session()
	jump := func(text string, m Message, opts EnqueueOptions) (MsgID, error) {
		m.Payload = []byte(text)
		return s.enqueue(q, m, opts)
	}
	ids := s.send(q, "c", "g", "h")
	e, err := jump("e", Message{}, EnqueueOptions{Before: ids[1]})
	check(t, err)
	check(t, errOf(jump("f", Message{}, EnqueueOptions{Before: ids[1]})))
	check(t, errOf(jump("d", Message{}, EnqueueOptions{Before: e})))
	check(t, errOf(jump("b", Message{}, EnqueueOptions{Top: true})))
	check(t, errOf(jump("a", Message{}, EnqueueOptions{Top: true})))
	check(t, errOf(jump("0", Message{Priority: -1}, EnqueueOptions{Before: ids[2]})))

	fails(t, errOf(jump("", Message{}, EnqueueOptions{Before: MsgID{1}})), 25210)
	fails(t, errOf(jump("", Message{Delay: time.Second}, EnqueueOptions{Before: e})), 25211)
	fails(t, errOf(jump("", Message{Priority: 1}, EnqueueOptions{Before: e})), 25212)
	fails(t, errOf(jump("", Message{}, EnqueueOptions{Top: true})), 25212)
	s.get(q, DequeueOptions{ID: ids[2]}, "h")
	fails(t, errOf(jump("", Message{}, EnqueueOptions{Before: ids[2]})), 25213)
	s.commit()
	equal(t, s.all(q, browse), "0 a b c d e f g")
	db.reopen()
	equal(t, db.session().all(q, first), "0 a b c d e f g")
}

func TestArrays(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	messages := []Message{{Payload: []byte("a")}, {Payload: []byte("b")}, {Payload: []byte("c")}, {Delay: -1}, {}}
	syncs := db.txns.Stats().Syncs
	ids, err := db.EnqueueArray(t.Context(), s.tx, q, messages, EnqueueOptions{Immediate: true})
	fails(t, err, 25203)
	equal(t, len(ids), 3)
	equal(t, db.txns.Stats().Syncs, syncs+1)

	equal(t, s.array(q, browse, 2), "a b")
	equal(t, s.array(q, DequeueOptions{Mode: Browse}, 2), "c")
	equal(t, s.array(q, DequeueOptions{Mode: Browse}, 2), "ORA-25228")
	equal(t, s.array(q, DequeueOptions{Wait: Forever}, 1<<30), "a b c")
	equal(t, s.array(q, next, 0), "ORA-25327")
	equal(t, s.array(q, DequeueOptions{ID: ids[0]}, 2), "ORA-25326")
}

// array returns the payloads of an array dequeue, or its error's code.
func (s *session) array(q Queue, opts DequeueOptions, n int) string {
	opts.Positions = &s.positions
	messages, err := s.DequeueArray(s.t.Context(), s.tx, q, opts, n)
	if err != nil {
		return err.Error()[:len("ORA-00000")]
	}
	var texts []string
	for _, m := range messages {
		texts = append(texts, string(m.Payload))
	}
	return strings.Join(texts, " ")
}

func TestGroups(t *testing.T) {
	db := newDatabase(t)
	q := db.create(TableSpec{Grouped: true, Order: Priority}, QueueSpec{MaxRetries: 5})
	s, other := db.session(), db.session()
	s.put(q, "a1", Message{Priority: 1})
	other.put(q, "b1", Message{Priority: 1})
	s.put(q, "a2", Message{Priority: 9, Delay: time.Hour})
	other.put(q, "b2", Message{Priority: -9})
	s.commit()
	other.commit()
	s.send(q) // an empty transaction makes no group
	s.put(q, "c1", Message{Priority: 2})
	s.commit()
	db.reopen()
	s, other = db.session(), db.session()
	nextGroup := DequeueOptions{Navigation: NextTransaction}

	s.get(q, first, "a1")
	other.get(q, first, "b1")
	equal(t, s.get(q, next, "a2").Priority, 1)
	s.miss(q, DequeueOptions{Wait: Forever}, 25235)
	s.commit()
	s.get(q, nextGroup, "c1")
	s.miss(q, next, 25235)
	s.rollback()
	other.get(q, nextGroup, "c1") // skips b2, and does not come back to it
	other.miss(q, nextGroup, 25228)
	other.rollback()

	equal(t, s.array(q, browse, 9), "b1 b2")
	equal(t, s.array(q, DequeueOptions{Mode: Browse}, 9), "ORA-25235")
	equal(t, s.array(q, DequeueOptions{Mode: Browse, Navigation: NextTransaction}, 9), "c1")
	equal(t, s.array(q, DequeueOptions{Navigation: FirstMessageMultiGroup}, 9), "b1 b2 c1")
}

func TestGroupingIsLost(t *testing.T) {
	db := newDatabase(t)
	q, s, other := db.create(TableSpec{Grouped: true}, QueueSpec{}), db.session(), db.session()
	ids := s.send(q, "a", "b", "c")
	s.get(q, DequeueOptions{ID: ids[0]}, "a")
	other.get(q, first, "b")
	s.miss(q, first, 25228)
	other.commit()
	s.get(q, first, "c")
}

func TestGroupStartsAgainAfterASavepoint(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{Grouped: true}, QueueSpec{}), db.session()
	sp := s.tx.Savepoint()
	s.put(q, "undone", Message{Delay: time.Hour})
	check(t, s.tx.RollbackTo(sp))
	s.send(q, "a")
	s.get(q, first, "a")
}

func TestDequeueRefusals(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	s.miss(q, as("X"), 24039)
	s.miss(q, DequeueOptions{Navigation: NextTransaction}, 25234)
	s.miss(q, DequeueOptions{Wait: -time.Second}, 25230)
	s.miss(db.exceptions(), as("X"), 25243)
	s.miss(q, first, 25228)
	equal(t, s.tx.Active(), false)
	check(t, s.tx.SetReadOnly())
	s.miss(q, first, 1456)
	fails(t, errOf(s.enqueue(q, Message{}, EnqueueOptions{})), 1456)
}

func TestEnqueueRefusals(t *testing.T) {
	db := newDatabase(t)
	q, s := db.create(TableSpec{Secure: true, Order: CommitTime}, QueueSpec{}), db.session()
	me := Agent{Name: "ME"}
	for code, m := range map[int]Message{
		25203: {Delay: -1},
		25209: {Expires: true, Expiration: -1},
		25224: {},
		25236: {Payload: make([]byte, maxPayload+1)},
		25312: {Sender: Agent{Name: "ME", Protocol: 1}},
		24039: {Sender: me, Recipients: []Agent{me}},
	} {
		fails(t, errOf(s.enqueue(q, m, EnqueueOptions{})), code)
	}
	fails(t, errOf(s.enqueue(q, Message{Sender: me}, EnqueueOptions{Top: true})), 25219)
	fails(t, errOf(s.enqueue(db.exceptions(), Message{}, EnqueueOptions{})), 25206)
	equal(t, s.tx.Active(), false)
}

func TestLimits(t *testing.T) {
	db := newDatabase(t, func(db *database) { db.opts.MaxIndexBytes, db.maxBytes = 3*deliveryCost, 4096 })
	q, s := db.create(TableSpec{}, QueueSpec{}), db.session()
	s.put(q, "a", Message{})
	fails(t, errOf(s.enqueue(q, Message{Payload: make([]byte, 4096)}, EnqueueOptions{})), 30036)
	s.send(q, "b", "c")
	fails(t, errOf(s.enqueue(q, Message{}, EnqueueOptions{})), 4031)
	s.get(q, first, "a")
	s.commit()
	s.send(q, "d")
	equal(t, s.all(q, first), "b c d")
}
