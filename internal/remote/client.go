package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"time"

	"storj.io/drpc/drpcconn"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
)

const dialLimit = 20 * time.Second

var errClientClosed = ora.Errorf(codeNotConnected, "not connected: the database is closed")

// ClientConfig says where a server is. It needs an Address or a Socket.
type ClientConfig struct {
	Address  string      // HOST:PORT
	TLS      *tls.Config // nil for none
	Database string

	Socket string // the path of a socket made by [ListenSocket]

	// Compatible, if it is set, must be what the database was opened with.
	Compatible string

	// Login is used by the calls that belong to no session.
	Login session.Login

	silenceLimit time.Duration // 0 for the usual
}

// Client is a database in another process. It implements session.Database.
type Client struct {
	cfg ClientConfig

	mu       sync.Mutex
	sessions map[*clientSession]struct{} // nil once closed
}

// NewClient returns a Client, which dials for each session.
func NewClient(cfg ClientConfig) *Client {
	// On a Unix socket the kernel tells of a peer that has gone, and one that is
	// merely suspended keeps its sessions.
	if cfg.Socket == "" {
		cfg.silenceLimit = cmp.Or(cfg.silenceLimit, silenceLimit)
	}
	return &Client{cfg: cfg, sessions: map[*clientSession]struct{}{}}
}

func (c *Client) dial(parent context.Context) (net.Conn, error) {
	// Given a deadline, a dialer can fail before the context has ended, and the
	// caller's haste would pass for a server's absence.
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	defer cancel()
	defer context.AfterFunc(parent, cancel)()
	dialer := &net.Dialer{Timeout: dialLimit}
	switch {
	case c.cfg.Socket != "":
		return dialSocket(ctx, c.cfg.Socket)
	case c.cfg.TLS != nil:
		return (&tls.Dialer{NetDialer: dialer, Config: c.cfg.TLS}).DialContext(ctx, "tcp", c.cfg.Address)
	}
	return dialer.DialContext(ctx, "tcp", c.cfg.Address)
}

// IsAbsent reports whether an error of Connect means that no server is there, or
// that the one there is leaving.
func IsAbsent(err error) bool {
	code := ora.Code(err)
	return code == codeNoListener || code == codeShuttingDown
}

// Connect starts a session.
func (c *Client) Connect(ctx context.Context, login session.Login) (session.Session, error) {
	s, err := c.connect(ctx, login)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (c *Client) connect(ctx context.Context, login session.Login) (*clientSession, error) {
	if c.isClosed() {
		return nil, errClientClosed
	}
	s, err := c.open(ctx)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	heartbeat := c.cfg.silenceLimit / beatsToSilence
	s.send(&wire.Call{Call: &wire.Call_Login{Login: &wire.Login{
		Database: valid(c.cfg.Database), Compatible: c.cfg.Compatible, Heartbeat: int64(heartbeat),
		User: []byte(login.User), Password: []byte(login.Password), Sysdba: login.SysDBA, Owner: login.Owner, Remote: login.Remote,
		Client: encodeClient(cmp.Or(login.Client, session.ThisProgram())),
	}}})
	go s.receive()
	beat(heartbeat, s.gone, func() { s.send(&wire.Call{Call: &wire.Call_Heartbeat{}}) })
	if err = errClientClosed; c.track(s) {
		err = s.awaitWelcome(ctx)
	}
	if err != nil {
		s.hangUp()
		return nil, err
	}
	return s, nil
}

// open returns a session that has yet to log in.
func (c *Client) open(ctx context.Context) (*clientSession, error) {
	conn, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	l := &link{Conn: conn, silenceLimit: c.cfg.silenceLimit}
	if err := l.requestUpgrade(ctx, cmp.Or(c.cfg.Address, "localhost"), protocol); err != nil {
		_ = l.Close() // the first failure is the one to report
		return nil, err
	}
	rpc := drpcconn.NewWithOptions(l, drpcconn.Options{Manager: rpcOptions(LargestMessage)})
	s := &clientSession{client: c, cancel: func() { _ = rpc.Close() }, replies: make(chan *wire.Reply, 1), gone: make(chan struct{})}
	if s.stream, err = wire.NewDRPCDatabaseClient(rpc).Session(context.Background()); err != nil {
		s.cancel()
		return nil, err
	}
	return s, nil
}

// unreachable explains a connection that ended before the server had answered the login.
func (c *Client) unreachable(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ora.Cancelled(context.Cause(ctx))
	}
	if ora.Code(cause) == codeVersion {
		return cause
	}
	err := ora.Errorf(codeNoListener, "cannot connect to %s: %w", cmp.Or(c.cfg.Address, c.cfg.Socket), cause)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](cause)
	switch op, ok := errors.AsType[*net.OpError](cause); {
	case c.cfg.Socket != "":
		return err
	case untrusted:
		return err.WithHint("name the file of the server's certificate authority in the DSN, as tls_ca=FILE")
	case ok && op.Op == "dial":
		return err.WithHint("is aqsh serve running there?")
	case c.cfg.TLS != nil:
		return err.WithHint("if the server does not use TLS, add tls=false to the DSN")
	}
	return err.WithHint("if the server uses TLS, add tls=true to the DSN")
}

func (c *Client) isClosed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions == nil
}

func (c *Client) track(s *clientSession) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions != nil {
		c.sessions[s] = struct{}{}
	}
	return c.sessions != nil
}

func (c *Client) forget(s *clientSession) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, s)
}

// Advance moves the database's clock forward.
func (c *Client) Advance(ctx context.Context, d time.Duration) error {
	s, err := c.connect(ctx, c.cfg.Login)
	if err != nil {
		return err
	}
	return s.advanceAndClose(ctx, d)
}

func (s *clientSession) advanceAndClose(ctx context.Context, d time.Duration) error {
	_, err := s.call(ctx, &wire.Call{Call: &wire.Call_Advance{Advance: int64(d)}}, false)
	return cmp.Or(err, s.Close())
}

// Close ends the sessions that remain, as if they had been killed.
func (c *Client) Close() error {
	c.mu.Lock()
	open := c.sessions
	c.sessions = nil
	c.mu.Unlock()
	var ending sync.WaitGroup
	for s := range open {
		ending.Go(func() { _ = s.Abandon() }) // hanging up ends it in any case
	}
	ending.Wait()
	return nil
}
