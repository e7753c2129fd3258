package remote

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"storj.io/drpc/drpcmux"
	"storj.io/drpc/drpcserver"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
)

const (
	// DefaultMaxMessageBytes has room for the largest statement and the largest payload.
	DefaultMaxMessageBytes = 96 << 20

	// LargestMessage is the limit between processes that trust each other, and on replies.
	LargestMessage = 1 << 30
)

// Served is a database that a [Server] offers.
type Served struct {
	session.Database

	// Compatible is what it was opened with.
	Compatible string

	// Scratch says that it keeps nothing, so a client on the network may move its clock.
	Scratch bool

	// Away is set, in place of the rest, by a node that does not have it.
	Away *Away
}

// ServerConfig says what a [Server] offers, and on what terms.
type ServerConfig struct {
	// Find returns the database that a client has named.
	Find func(name string) (Served, bool)

	// Local says that only the database's owner can reach the listener. Without
	// it every login needs a password and is marked as session.Login.Remote.
	Local bool

	TLS    *tls.Config  // nil for none
	Logger *slog.Logger // nil for none

	MaxSessions     int           // 0 for no limit
	MaxMessageBytes int           // 0 for DefaultMaxMessageBytes
	IdleTransaction time.Duration // how long one may go without a call; 0 for no limit

	silenceLimit time.Duration // for tests
}

// Server runs the sessions of clients. The databases stay its caller's to close.
type Server struct {
	// Mux routes the server's requests. Other handlers can be added before Serve.
	Mux *http.ServeMux

	cfg      ServerConfig
	http     *http.Server
	throttle *throttle

	draining, stopping, unplugging context.Context // each ends as that stage of Shutdown begins
	drain, stop, unplug            context.CancelFunc

	links sync.WaitGroup // grows under mu, and not once stopping has ended

	mu       sync.Mutex
	sessions int
	idle     chan struct{} // closed when sessions next falls to 0
}

// NewServer returns a Server that is not yet listening.
func NewServer(cfg ServerConfig) *Server {
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	cfg.MaxMessageBytes = cmp.Or(cfg.MaxMessageBytes, DefaultMaxMessageBytes)
	if !cfg.Local {
		cfg.silenceLimit = cmp.Or(cfg.silenceLimit, silenceLimit)
	}
	s := &Server{Mux: http.NewServeMux(), cfg: cfg, throttle: newThrottle(), idle: make(chan struct{})}
	close(s.idle)
	s.unplugging, s.unplug = context.WithCancel(context.Background())
	s.stopping, s.stop = context.WithCancel(s.unplugging)
	s.draining, s.drain = context.WithCancel(s.stopping)
	s.Mux.HandleFunc("GET "+sessionPath, s.serveLink)
	s.http = &http.Server{
		Handler: s.Mux, TLSConfig: cfg.TLS,
		ReadHeaderTimeout: greetingLimit, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: greetingBytes,
		ErrorLog: slog.NewLogLogger(cfg.Logger.Handler(), slog.LevelInfo),
	}
	return s
}

// Serve accepts clients until Shutdown, and then returns nil.
func (s *Server) Serve(l net.Listener) (err error) {
	if s.cfg.TLS != nil {
		err = s.http.ServeTLS(l, "", "")
	} else {
		err = s.http.Serve(l)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// Sessions returns how many sessions there are.
func (s *Server) Sessions() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions
}

// CloseIfIdle admits nobody more if there are no sessions. Otherwise it returns
// how many there are, and a channel that is closed when they have all ended.
func (s *Server) CloseIfIdle() (sessions int, idle <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == 0 {
		s.drain()
	}
	return s.sessions, s.idle
}

// Shutdown admits nobody more, and ends each session as soon as it has no open
// transaction. When ctx is done it ends the rest: their work is rolled back, and
// their messages are not charged a retry.
func (s *Server) Shutdown(ctx context.Context) {
	s.mu.Lock()
	s.drain()
	idle := s.idle
	s.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
	}
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()

	// A client that has stopped reading must not hold the server up.
	defer time.AfterFunc(cancelLimit, s.unplug).Stop()
	<-idle
	defer time.AfterFunc(lastWords, s.unplug).Stop()
	if s.http.Shutdown(s.unplugging) != nil {
		_ = s.http.Close() // it can only complain of listeners that are closed already
	}
	s.links.Wait()
}

var errShuttingDown = ora.Errorf(codeShuttingDown, "shutdown in progress: the database is closing")

// enter counts a session in, if there is room for it.
func (s *Server) enter() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.draining.Err() != nil:
		return errShuttingDown
	case s.sessions == 0:
		s.idle = make(chan struct{})
	case s.sessions == s.cfg.MaxSessions:
		return ora.Errorf(codeTooManySessions, "maximum number of sessions exceeded: the server allows %d", s.cfg.MaxSessions)
	}
	s.sessions++
	return nil
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions--; s.sessions == 0 {
		close(s.idle)
	}
}

// serveLink takes a connection over from HTTP, and runs a session on it.
func (s *Server) serveLink(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if s.stopping.Err() != nil {
		s.mu.Unlock()
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
		return
	}
	s.links.Add(1)
	s.mu.Unlock()
	defer s.links.Done()

	l := acceptUpgrade(w, r, s.cfg.silenceLimit)
	if l == nil {
		return
	}
	ctx, hangUp := context.WithCancel(s.unplugging)
	defer hangUp()
	sess := &serverSession{server: s, link: l, hangUp: hangUp, overdue: time.AfterFunc(greetingLimit, hangUp), in: decoder{loose: true}}
	defer sess.overdue.Stop()
	mux := drpcmux.New()
	_ = wire.DRPCRegisterDatabase(mux, sess) // generated code is well formed
	rpc := drpcserver.NewWithOptions(mux, drpcserver.Options{Manager: rpcOptions(s.cfg.MaxMessageBytes)})
	_ = rpc.ServeOne(ctx, l) // it closes the link, and says only that
}

// admit logs a client in and counts its session.
func (s *Server) admit(ctx context.Context, w *wire.Login, peer net.Addr) (Served, session.Session, error) {
	db, sess, err := s.login(ctx, w, peer)
	if err == nil {
		if err = s.enter(); err != nil {
			_ = sess.Close() // it has done nothing
		}
	}
	return db, sess, err
}

func (s *Server) login(ctx context.Context, w *wire.Login, peer net.Addr) (Served, session.Session, error) {
	db, found := s.cfg.Find(w.Database)
	switch {
	case s.draining.Err() != nil:
		return db, nil, errShuttingDown
	case !found:
		return db, nil, ora.Errorf(codeUnknownDatabase, "the server has no database named %q", w.Database)
	case db.Away != nil:
		return db, nil, ora.Errorf(codeAway, "initialization or shutdown in progress: %s", db.Away.Reason)
	case w.Compatible != "" && w.Compatible != db.Compatible:
		return db, nil, ora.Errorf(1102, "another process has the database open without compatible=%s", w.Compatible)
	}
	// A client can lower its trust, but only the transport can raise it.
	login := session.Login{User: string(w.User), Password: string(w.Password), SysDBA: w.Sysdba, Remote: w.Remote || !s.cfg.Local}
	login.Owner, login.Client = w.Owner && !login.Remote, decodeClient(w.Client)
	if s.cfg.Local {
		sess, err := db.Connect(ctx, login)
		return db, sess, err
	}
	host, _, _ := net.SplitHostPort(peer.String())
	login.Client.Machine = host
	sess, err := s.throttle.attempt(ctx, host, login.User, func() (session.Session, error) { return db.Connect(ctx, login) })
	if err != nil {
		// The name is left out: what fails as a name is often a password.
		s.cfg.Logger.WarnContext(ctx, "login refused", "client", host, "code", ora.Code(err))
	}
	if ora.Code(err) == codeBadLogin {
		err = ora.From(err).WithHint("over the network every user needs a password, which a local ALTER USER ... IDENTIFIED BY sets")
	}
	return db, sess, err
}
