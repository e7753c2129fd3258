package remote

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
)

const (
	// ownerLimit is how long a client waits for some node to take its database.
	ownerLimit = 30 * time.Second

	// askAgain is how long a client waits before it asks every node, or asks again.
	askAgain = 100 * time.Millisecond

	// clusterSilenceLimit gives a node up at about the time that another replaces it.
	clusterSilenceLimit = 8 * time.Second
)

// Away says why a node of a cluster does not serve a database.
type Away struct {
	Owner  string // the address of the node that does, if there is one
	Reason string // shown to whoever asks, before any login
}

// redirect is the cause of a refusal that names the owner.
type redirect string

func (r redirect) Error() string { return "the database is at " + string(r) }

func ownerIn(err error) string {
	owner, _ := errors.AsType[redirect](err)
	return string(owner)
}

// Router is a database on whichever of some servers has it. It implements
// session.Database. A session stays with the server that it began on.
type Router struct {
	cfg     ClientConfig
	listed  []string
	allowed func(address string) error

	mu      sync.Mutex
	last    string             // who had the database
	clients map[string]*Client // nil once closed
}

// NewRouter returns a Router that asks cfg.Address and the others. If a server
// names another as the owner, allowed may forbid going there.
func NewRouter(cfg ClientConfig, others []string, allowed func(address string) error) *Router {
	if len(others) > 0 {
		cfg.silenceLimit = clusterSilenceLimit
	}
	return &Router{
		cfg: cfg, listed: append([]string{cfg.Address}, others...), allowed: allowed,
		last: cfg.Address, clients: map[string]*Client{},
	}
}

// Connect starts a session on the owner. While a cluster is between owners, it waits.
func (r *Router) Connect(ctx context.Context, login session.Login) (session.Session, error) {
	s, err := r.connect(ctx, login)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Advance moves the database's clock forward.
func (r *Router) Advance(ctx context.Context, d time.Duration) error {
	s, err := r.connect(ctx, r.cfg.Login)
	if err != nil {
		return err
	}
	return s.advanceAndClose(ctx, d)
}

// Close ends the sessions that remain, as if they had been killed.
func (r *Router) Close() (err error) {
	r.mu.Lock()
	clients := r.clients
	r.clients = nil
	r.mu.Unlock()
	for _, c := range clients {
		err = cmp.Or(err, c.Close())
	}
	return err
}

// dial tries one server.
func (r *Router) dial(ctx context.Context, address string, login session.Login) (*clientSession, error) {
	if err := r.allowed(address); err != nil {
		return nil, err
	}
	r.mu.Lock()
	c := r.clients[address]
	if c == nil && r.clients != nil {
		cfg := r.cfg
		cfg.Address = address
		c = NewClient(cfg)
		r.clients[address] = c
	}
	r.mu.Unlock()
	if c == nil {
		return nil, errClientClosed
	}
	return c.connect(ctx, login)
}

func (r *Router) connect(ctx context.Context, login session.Login) (*clientSession, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &search{router: r, login: login, answers: make(chan answer), asking: map[string]bool{}, failed: map[string]error{}}
	r.mu.Lock()
	s.known = []string{r.last}
	r.mu.Unlock()
	found := s.run(ctx)
	if found.err == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.last = found.address
	}
	return found.session, found.err
}

// search is one attempt to reach the owner. It asks servers side by side, since
// one that hangs cannot be told from one that is slow to check a password.
type search struct {
	router  *Router
	login   session.Login
	answers chan answer

	known   []string
	asking  map[string]bool
	failed  map[string]error
	waiting error            // what a server last said, if that promises an owner
	giveUp  <-chan time.Time // set with it
}

type answer struct {
	address string
	session *clientSession
	err     error
}

func (s *search) run(ctx context.Context) answer {
	again := time.NewTicker(askAgain)
	defer again.Stop()
	s.ask(ctx, s.known[0])
	for {
		select {
		case a := <-s.answers:
			if delete(s.asking, a.address); !IsAbsent(a.err) && ora.Code(a.err) != codeAway {
				return a
			}
			if err := s.note(ctx, a); err != nil {
				return answer{err: err}
			}
		case <-again.C:
			s.learn(ctx, s.router.listed...)
			for _, address := range s.known {
				s.ask(ctx, address)
			}
		case <-s.giveUp:
			return answer{err: ora.From(s.waiting).WithHint("no node that can be reached has served the database for %s; their logs say why", ownerLimit)}
		case <-ctx.Done():
			return answer{err: ora.Cancelled(context.Cause(ctx))}
		}
	}
}

// note acts on a refusal, and returns an error if nobody is left to ask.
func (s *search) note(ctx context.Context, a answer) error {
	s.failed[a.address] = a.err
	if code := ora.Code(a.err); code == codeAway || code == codeShuttingDown && len(s.router.listed) > 1 {
		if s.waiting = a.err; s.giveUp == nil {
			s.giveUp = time.After(ownerLimit)
		}
	}
	if owner := ownerIn(a.err); owner != "" {
		s.learn(ctx, owner)
	} else {
		s.learn(ctx, s.router.listed...)
	}
	if s.waiting == nil && len(s.failed) == len(s.known) {
		return s.failed[s.router.listed[0]]
	}
	return nil
}

// learn asks those of the servers that are new to the search.
func (s *search) learn(ctx context.Context, addresses ...string) {
	for _, address := range addresses {
		if !slices.Contains(s.known, address) {
			s.known = append(s.known, address)
			s.ask(ctx, address)
		}
	}
}

func (s *search) ask(ctx context.Context, address string) {
	if s.asking[address] {
		return
	}
	s.asking[address] = true
	go func() {
		sess, err := s.router.dial(ctx, address, s.login)
		select {
		case s.answers <- answer{address, sess, err}:
		case <-ctx.Done():
			if err == nil {
				_ = sess.Close() // it has done nothing
			}
		}
	}()
}
