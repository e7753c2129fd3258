package remote

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/interp"
)

const (
	enqueue = `DECLARE o DBMS_AQ.ENQUEUE_OPTIONS_T; p DBMS_AQ.MESSAGE_PROPERTIES_T; id RAW(16);
		BEGIN DBMS_AQ.ENQUEUE('jobs', o, p, HEXTORAW('01'), id); END;`
	dequeue = `DECLARE o DBMS_AQ.DEQUEUE_OPTIONS_T; p DBMS_AQ.MESSAGE_PROPERTIES_T; id RAW(16); payload RAW(9);
		BEGIN DBMS_AQ.DEQUEUE('jobs', o, p, payload, id); END;`
	messages = "SELECT msg_state, retry_count FROM aq$jobs_qt"
)

var aq = session.Login{User: "aq", Password: "secret"}

// fixture is a database with a queue, behind a server on loopback.
type fixture struct {
	*testing.T
	ctx      context.Context
	db       *interp.DB
	owner    session.Session // in the server's process
	server   *Server
	listener *cuttable
	client   *Client
}

func newFixture(t *testing.T, cfg ServerConfig) *fixture {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	f := &fixture{T: t, ctx: ctx}
	var err error
	f.db, err = interp.Open(interp.Config{})
	f.ok(err)
	f.owner, err = f.db.Connect(ctx, session.Login{Owner: true})
	f.ok(err)
	f.ok(f.run(f.owner, "ALTER USER aq IDENTIFIED BY secret"))
	f.ok(f.run(f.owner, `BEGIN DBMS_AQADM.CREATE_QUEUE_TABLE('jobs_qt', 'RAW');
		DBMS_AQADM.CREATE_QUEUE('jobs', 'jobs_qt'); DBMS_AQADM.START_QUEUE('jobs'); END;`))

	cfg.Find = func(name string) (Served, bool) { return Served{Database: f.db}, name == "main" }
	f.server = NewServer(cfg)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	f.ok(err)
	f.listener = &cuttable{Listener: l}
	served := make(chan error, 1)
	go func() { served <- f.server.Serve(f.listener) }()
	f.client = f.newClient(ClientConfig{silenceLimit: cfg.silenceLimit})
	t.Cleanup(func() {
		cancel()
		f.server.Shutdown(ctx)
		f.ok(errors.Join(<-served, f.db.Close()))
	})
	return f
}

func (f *fixture) newClient(cfg ClientConfig) *Client {
	cfg.Address, cfg.Database, cfg.Login = f.listener.Addr().String(), cmp.Or(cfg.Database, "main"), aq
	c := NewClient(cfg)
	f.Cleanup(func() { f.ok(c.Close()) })
	return c
}

func (f *fixture) ok(err error) {
	if err != nil {
		f.Helper()
		f.Fatal(err)
	}
}

func (f *fixture) raises(err error, code int) {
	if ora.Code(err) != code {
		f.Helper()
		f.Errorf("got %v, want ORA-%05d", err, code)
	}
}

func (f *fixture) connect() session.Session {
	f.Helper()
	s, err := f.client.Connect(f.ctx, aq)
	f.ok(err)
	return s
}

func (f *fixture) run(s session.Session, text string) error {
	_, err := s.Exec(f.ctx, session.Request{Text: text})
	return err
}

// start runs a statement in the background.
func (f *fixture) start(s session.Session, text string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- f.run(s, text) }()
	return done
}

// holdMessage returns a session that has dequeued a message and not committed.
func (f *fixture) holdMessage() session.Session {
	f.Helper()
	s := f.connect()
	f.ok(errors.Join(f.run(s, enqueue), s.Commit(f.ctx), f.run(s, dequeue)))
	return s
}

// expect compares the rows that the owner sees, with | between columns.
func (f *fixture) expect(query, want string) {
	f.Helper()
	result, err := f.owner.Exec(f.ctx, session.Request{Text: query})
	f.ok(err)
	var cells []string
	for {
		row, err := result.Rows.Next(f.ctx)
		if f.ok(err); row == nil {
			break
		}
		cells = append(cells, mapped(row, value.Value.String)...)
	}
	if got := strings.Join(cells, "|"); got != want {
		f.Errorf("%s: got %q, want %q", query, got, want)
	}
}

// awaitSessions returns when so many are waiting for a message, and for a lock.
func (f *fixture) awaitSessions(waiting, blocked int) {
	for ; ; time.Sleep(time.Millisecond) { // nothing announces a wait
		db, err := session.ReadStats(f.ctx, f.owner)
		if f.ok(err); db.Waiting == waiting && db.Blocked == blocked {
			return
		}
	}
}

func (f *fixture) awaitNoSessions() {
	f.server.mu.Lock()
	idle := f.server.idle
	f.server.mu.Unlock()
	select {
	case <-idle:
	case <-f.ctx.Done():
		f.Fatal("a session is still there")
	}
}

// cuttable is a listener whose connections can be cut, or can fall silent.
type cuttable struct {
	net.Listener
	mu    sync.Mutex
	conns []net.Conn

	deaf, dumb atomic.Bool
	received   atomic.Int64
}

func (l *cuttable) Accept() (net.Conn, error) {
	c, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conns = append(l.conns, c)
	return cuttableConn{c, l}, nil
}

func (l *cuttable) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.conns {
		c.Close()
	}
}

type cuttableConn struct {
	net.Conn
	l *cuttable
}

func (c cuttableConn) Read(p []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(p); err != nil || !c.l.deaf.Load() {
			c.l.received.Add(int64(n))
			return n, err
		}
	}
}

func (c cuttableConn) Write(p []byte) (int, error) {
	if c.l.dumb.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}
