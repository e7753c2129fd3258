// Package driver is aqsh's database/sql driver, registered as "aq", and a small
// typed API on top of it.
//
//	import _ "github.com/aqsh-db/aqsh/driver"
//
//	db, err := sql.Open("aq", "./data")
//
// A DSN is a directory, file:DIR?user=NAME, aq://user:password@host:port/database
// for a server, or :memory:, which makes one database for each [sql.DB]. Any
// number of programs and shells can use one directory at once.
//
// Statements are Oracle's, with :1 and :name placeholders and [sql.Out].
// Outside a [sql.Tx] each statement commits, and when a commit returns its
// messages and rows are on disk together.
//
// [Queue] enqueues, dequeues and consumes without any PL/SQL. For tests,
// [RunScriptFile] installs a schema and [Advance] moves the clock. Every
// database error is an [*Error].
//
// # Arguments
//
// Beside the usual types, an argument can be a struct or a map, which becomes
// an object or a record, or a slice, which becomes a collection. A struct's
// fields are matched to attributes by their udt tags or, if it has none, by
// their names, without regard to case or underscores:
//
//	type Order struct {
//		ID   int     `udt:"ORDER_ID"`
//		Note *string `udt:"NOTE"`           // nil leaves the attribute's default
//		Rank int     `udt:"RANK,omitempty"` // and so does 0
//	}
//
// The same types can be the Dest of a [sql.Out], which needs no size. So can a
// [database/sql/driver.Rows], for a ref cursor: see [WrapRows].
//
// # Results
//
// A NUMBER is an int64 if it is whole and fits, and otherwise a string with all
// its digits, which scans into a float64 or any decimal type. A DATE or
// TIMESTAMP is a [time.Time] in the session's time zone, and an INTERVAL DAY TO
// SECOND is a [time.Duration]. An object is a map and a collection is a slice;
// [Into] scans them into structs.
package driver

import (
	"cmp"
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"log/slog"
	"slices"
	"sync"

	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
)

func init() { sql.Register("aq", aqDriver{}) }

type aqDriver struct{}

func (aqDriver) OpenConnector(dsn string) (sqldriver.Connector, error) {
	c, err := NewConnector(Config{DSN: dsn})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Open is for callers that know nothing of connectors. The connection holds the
// database open by itself.
func (aqDriver) Open(dsn string) (sqldriver.Conn, error) {
	connector, err := NewConnector(Config{DSN: dsn})
	if err != nil {
		return nil, err
	}
	c, err := connector.connect(context.Background())
	if err != nil {
		return nil, errors.Join(err, connector.Close())
	}
	c.ownsConnector = true
	return c, nil
}

// Config describes a database and how to connect to it. A field that is set
// overrides the DSN's option of the same name.
//
// If this process has the directory open already, the database is shared: it
// keeps its first Logger, and other settings must agree with those it has.
type Config struct {
	// DSN is what [sql.Open] would be given.
	DSN string

	// User defaults to AQ. Except on a server, it is created if need be.
	User, Password string

	// OnConnect lists statements to run on each new connection, such as ALTER SESSION.
	OnConnect []string

	// Logger gets what Oracle would write to its alert log, such as a failed
	// callback or a unit stored with compilation errors. The default discards it.
	Logger *slog.Logger

	// VirtualTime gives an in-memory database a clock that jumps to the next
	// deadline whenever every running statement is waiting. A wait that nothing
	// in the database can end is then an error. To move the clock by hand, leave
	// this off and call [Advance].
	VirtualTime bool

	// NoAttach keeps the directory to this process: it serves no other, and is
	// refused if another has it. In a DSN it is attach=false.
	NoAttach bool

	// Compatible "8.0" makes Oracle8's rules the default for new queue tables.
	Compatible string

	// AllowOutbound lists, as HOST:PORT, where HTTP and mail callbacks and
	// database links may connect. The default is nowhere.
	AllowOutbound []string

	// MaxTransactionBytes limits a transaction's writes, and MaxSessionBytes a
	// session's variables. Each defaults to 256 MiB.
	MaxTransactionBytes, MaxSessionBytes int64

	// MaxIndexBytes limits the memory that keeps messages in order. Past it,
	// enqueues are refused and dequeues go on. The default is 2 GiB.
	MaxIndexBytes int64
}

// Connector connects to one database, which it opens on first use. Pass it to
// [sql.OpenDB]; closing that closes the Connector.
type Connector struct {
	target    connect.Target
	onConnect []string

	mu     sync.Mutex
	db     session.Database // nil until first used
	closed bool
}

// NewConnector checks cfg and returns its Connector.
func NewConnector(cfg Config) (*Connector, error) {
	t, err := connect.Parse(cfg.DSN)
	if err != nil {
		return nil, wrap(err)
	}
	t.Logger = cfg.Logger
	t.Login.User = cmp.Or(cfg.User, t.Login.User)
	t.Login.Password = cmp.Or(cfg.Password, t.Login.Password)
	t.VirtualTime = cfg.VirtualTime || t.VirtualTime
	t.NoAttach = cfg.NoAttach || t.NoAttach
	t.Compatible = cmp.Or(cfg.Compatible, t.Compatible)
	t.MaxTransactionBytes = cmp.Or(cfg.MaxTransactionBytes, t.MaxTransactionBytes)
	t.MaxSessionBytes = cmp.Or(cfg.MaxSessionBytes, t.MaxSessionBytes)
	t.MaxIndexBytes = cmp.Or(cfg.MaxIndexBytes, t.MaxIndexBytes)
	if cfg.AllowOutbound != nil {
		t.AllowOutbound = slices.Clone(cfg.AllowOutbound)
	}
	if err := t.Validate(); err != nil {
		return nil, wrap(err)
	}
	return &Connector{target: t, onConnect: slices.Clone(cfg.OnConnect)}, nil
}

// Driver returns the driver that is registered as "aq".
func (c *Connector) Driver() sqldriver.Driver { return aqDriver{} }

// Connect starts a session.
func (c *Connector) Connect(ctx context.Context) (sqldriver.Conn, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	return conn, nil
}

func (c *Connector) connect(ctx context.Context) (*conn, error) {
	db, err := c.database()
	if err != nil {
		return nil, wrap(err)
	}
	sess, err := db.Connect(ctx, c.target.Login)
	if err != nil {
		return nil, wrapIn(ctx, err)
	}
	conn := &conn{connector: c, db: db, sess: sess}
	for _, statement := range c.onConnect {
		if _, err := conn.ExecContext(ctx, statement, nil); err != nil {
			return nil, errors.Join(err, conn.Close())
		}
	}
	return conn, nil
}

func (c *Connector) database() (db session.Database, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return nil, ora.Errorf(codeNotConnected, "not connected: the connector is closed")
	case c.db == nil:
		c.db, err = connect.Open(c.target)
	}
	return c.db, err
}

// Close releases the database, after giving background work that is already
// due a few seconds to run.
func (c *Connector) Close() error {
	c.mu.Lock()
	db := c.db
	c.db, c.closed = nil, true
	c.mu.Unlock()
	if db == nil {
		return nil
	}
	return wrap(db.Close())
}
