package engine

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/background"
	"github.com/aqsh-db/aqsh/internal/clock"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// database is an engine with all that it stands on. It is verified when it is
// reopened and when its test ends.
type database struct {
	*Engine
	t        testing.TB
	store    *faultyStore
	opts     Options
	maxBytes int64
	watcher  Observer
	log      syncBuffer
}

// faultyStore lets a test interfere with writes.
type faultyStore struct {
	store.Store
	mu    sync.Mutex
	fault func(b *store.Batch, apply func() error) error
}

func (s *faultyStore) Apply(b *store.Batch) error {
	s.mu.Lock()
	fault := s.fault
	s.mu.Unlock()
	if fault == nil {
		return s.Store.Apply(b)
	}
	return fault(b, func() error { return s.Store.Apply(b) })
}

func (s *faultyStore) inject(fault func(b *store.Batch, apply func() error) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func newDatabase(t testing.TB, configure ...func(*database)) *database {
	t.Helper()
	s, err := store.OpenMemory()
	check(t, err)
	return openDatabase(t, s, configure...)
}

func openDatabase(t testing.TB, s store.Store, configure ...func(*database)) *database {
	t.Helper()
	db := &database{t: t, store: &faultyStore{Store: s}}
	for _, f := range configure {
		f(db)
	}
	db.open(clock.Real())
	t.Cleanup(func() {
		if !t.Failed() {
			check(t, db.Verify())
		}
		db.close()
		check(t, s.Close())
	})
	return db
}

func (db *database) open(clk *clock.Clock) {
	db.t.Helper()
	db.opts.Logger = slog.New(slog.NewTextHandler(&db.log, nil))
	db.opts.Background = background.New(clk, db.opts.Logger)
	m, err := txn.Open(db.store, txn.Options{Clock: clk, Background: db.opts.Background, MaxBytes: db.maxBytes})
	check(db.t, err)
	cat, err := catalog.Open(m, clk)
	check(db.t, err)
	db.Engine, err = Open(m, cat, db.opts)
	check(db.t, err)
	db.Start(db.watcher)
}

func (db *database) close() {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	db.opts.Background.Close(ctx)
	db.txns.Close()
}

// reopen acts as a crash: open transactions and all of memory are lost.
func (db *database) reopen() {
	db.t.Helper()
	db.close()
	db.open(db.clock)
	check(db.t, db.Verify())
}

func (db *database) advance(d time.Duration) {
	db.t.Helper()
	check(db.t, db.clock.Advance(db.t.Context(), d))
}

func name(s string) catalog.Name { return catalog.Name{Schema: "AQ", Name: s} }

var both = Directions{Enqueue: true, Dequeue: true}

// admin runs a change to definitions in a transaction of its own.
func (db *database) admin(change func(context.Context, *catalog.Editor) error) error {
	tx := db.txns.Begin(nil)
	defer tx.Abandon()
	if err := change(db.t.Context(), db.catalog.Edit(tx, catalog.Forever)); err != nil {
		return err
	}
	return tx.Commit()
}

// create makes the table QT and the queue Q, and starts Q and the exception queue.
func (db *database) create(table TableSpec, queue QueueSpec, subscribers ...string) Queue {
	db.t.Helper()
	check(db.t, db.admin(func(ctx context.Context, ed *catalog.Editor) error {
		_, err := db.CreateTable(ctx, ed, name("QT"), table)
		return err
	}))
	if !table.Sharded {
		check(db.t, db.StartQueue(db.t.Context(), db.txns.Begin(nil), name("AQ$_QT_E"), Directions{Dequeue: true}))
	}
	db.addQueue("Q", queue)
	for _, s := range subscribers {
		db.subscribe(Subscriber{Agent: Agent{Name: s}})
	}
	return db.find("Q")
}

func (db *database) addQueue(queue string, spec QueueSpec) Queue {
	db.t.Helper()
	check(db.t, db.admin(func(ctx context.Context, ed *catalog.Editor) error {
		_, err := db.CreateQueue(ctx, ed, name(queue), name("QT"), spec)
		return err
	}))
	check(db.t, db.StartQueue(db.t.Context(), db.txns.Begin(nil), name(queue), Directions{spec.Kind == Normal, true}))
	return db.find(queue)
}

func (db *database) subscribe(s Subscriber) {
	db.t.Helper()
	check(db.t, db.admin(func(ctx context.Context, ed *catalog.Editor) error { return db.AddSubscriber(ctx, ed, name("Q"), s) }))
}

func (db *database) unsubscribe(subscriber string) error {
	return db.admin(func(ctx context.Context, ed *catalog.Editor) error {
		return db.RemoveSubscriber(ctx, ed, name("Q"), Agent{Name: subscriber})
	})
}

func (db *database) find(queue string) Queue {
	db.t.Helper()
	q, err := FindQueue(db.catalog.View(nil), name(queue))
	check(db.t, err)
	return q
}

func (db *database) exceptions() Queue { return db.find("AQ$_QT_E") }

func (db *database) queueTable() Table {
	db.t.Helper()
	t, ok := Tables.Get(db.catalog.View(nil), name("QT"))
	equal(db.t, ok, true)
	return t
}

// storedKeys counts the keys of messages and payloads.
func (db *database) storedKeys() (n int) {
	v := db.txns.View()
	defer v.Release()
	it := v.Scan([]byte{byte(store.Messages)}, []byte{byte(store.Payloads) + 1})
	defer it.Close()
	for it.Next() {
		n++
	}
	return n
}

// waiters counts those who are asleep on a queue.
func (db *database) waiters(q Queue) (n int) {
	for l := range db.lanes(q) {
		n += len(l.waiters.takers)
		for _, list := range l.waiters.others {
			n += len(list)
		}
	}
	return n
}

// eventually waits for another goroutine to reach a state that it does not signal.
func eventually(t testing.TB, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !reached(); time.Sleep(100 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

type session struct {
	*database
	tx        *txn.Tx
	positions Positions
}

func (db *database) session() *session { return &session{database: db, tx: db.txns.Begin(nil)} }

func (s *session) commit()   { s.t.Helper(); check(s.t, s.tx.Commit()) }
func (s *session) rollback() { s.t.Helper(); check(s.t, s.tx.Rollback()) }

func (s *session) enqueue(q Queue, m Message, opts EnqueueOptions) (MsgID, error) {
	return s.Enqueue(s.t.Context(), s.tx, q, &m, opts)
}

// put enqueues m with a text as its payload.
func (s *session) put(q Queue, text string, m Message) MsgID {
	s.t.Helper()
	m.Payload = []byte(text)
	id, err := s.enqueue(q, m, EnqueueOptions{})
	check(s.t, err)
	return id
}

// send enqueues plain messages and commits.
func (s *session) send(q Queue, texts ...string) (ids []MsgID) {
	s.t.Helper()
	for _, text := range texts {
		ids = append(ids, s.put(q, text, Message{}))
	}
	s.commit()
	return ids
}

func (s *session) dequeue(q Queue, opts DequeueOptions) (*Message, error) {
	opts.Positions = &s.positions
	return s.Dequeue(s.t.Context(), s.tx, q, opts)
}

// get dequeues a message, which must have the given payload.
func (s *session) get(q Queue, opts DequeueOptions, want string) *Message {
	s.t.Helper()
	m, err := s.dequeue(q, opts)
	check(s.t, err)
	equal(s.t, string(m.Payload), want)
	return m
}

// miss checks that a dequeue fails with an Oracle code.
func (s *session) miss(q Queue, opts DequeueOptions, code int) {
	s.t.Helper()
	m, err := s.dequeue(q, opts)
	if err == nil {
		s.t.Fatalf("dequeued %q, want ORA-%05d", m.Payload, code)
	}
	fails(s.t, err, code)
}

// all dequeues from the head to the end, and returns the payloads.
func (s *session) all(q Queue, opts DequeueOptions) string {
	s.t.Helper()
	var texts []string
	for opts.Navigation = FirstMessageMultiGroup; ; opts.Navigation = NextMessageMultiGroup {
		m, err := s.dequeue(q, opts)
		if err != nil {
			fails(s.t, err, 25228)
			return strings.Join(texts, " ")
		}
		texts = append(texts, string(m.Payload))
	}
}

// rows returns what the session's view of QT shows.
func (s *session) rows() (rows []*Row) {
	s.t.Helper()
	v := s.tx.View()
	defer v.Release()
	for row, err := range s.Scan(s.tx, v, s.queueTable(), ScanOptions{}) {
		check(s.t, err)
		row.Payload, err = row.ReadPayload()
		check(s.t, err)
		rows = append(rows, row)
	}
	return rows
}

var stateNames = []string{"ready", "waiting", "processed", "expired"}

// shown sums up rows as payload:CONSUMER=state, in order of payload.
func (s *session) shown() string {
	s.t.Helper()
	var parts []string
	for _, row := range s.rows() {
		for _, d := range row.Deliveries {
			parts = append(parts, string(row.Payload)+":"+d.Consumer.Name+"="+stateNames[d.State])
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// async runs f in the background, and returns a function that waits for it.
func async(f func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- f() }()
	return func() error { return <-done }
}

var (
	first  = DequeueOptions{Navigation: FirstMessage}
	next   = DequeueOptions{}
	browse = DequeueOptions{Navigation: FirstMessage, Mode: Browse}
)

func as(consumer string) DequeueOptions {
	return DequeueOptions{Navigation: FirstMessage, Consumer: Agent{Name: consumer}}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t testing.TB, err error, code int) {
	t.Helper()
	if ora.Code(err) != code {
		t.Fatalf("got error %v, want ORA-%05d", err, code)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// errOf drops the first of two results.
func errOf[T any](_ T, err error) error { return err }
