// Package interp opens a database and runs Oracle SQL and PL/SQL in it.
//
// A statement is parsed once for the database and compiled, to closures, once
// for each session. Names are settled by then, so a misspelt one fails before
// anything has happened. A statement that fails is undone. Most programs use
// package driver rather than this one.
//
// Read db.go, session.go and exec.go for the way in; compile.go, block.go and
// subprogram.go for PL/SQL; and program.go for stored units.
package interp

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/alert"
	"github.com/aqsh-db/aqsh/internal/background"
	"github.com/aqsh-db/aqsh/internal/backup"
	"github.com/aqsh-db/aqsh/internal/builtin"
	"github.com/aqsh-db/aqsh/internal/builtin/supplied"
	"github.com/aqsh-db/aqsh/internal/clock"
	"github.com/aqsh-db/aqsh/internal/security"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/table"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// closeGrace is how long Close lets background work that is due run.
const closeGrace = 5 * time.Second

// DB is an open database. It is safe for concurrent use.
type DB struct {
	parts        state.Database
	store        store.Store
	supplied     *builtin.Index
	started      []builtin.Library
	parsed       *parseCache
	sessionBytes int

	mu       sync.Mutex
	sessions map[int]*conn
	lastID   int
	closed   bool

	closeOnce sync.Once
	closeErr  error
}

// Open opens a database, and creates it if there is none.
func Open(cfg Config) (*DB, error) {
	cfg, err := cfg.checked()
	if err != nil {
		return nil, err
	}
	db := &DB{
		supplied:     supplied.Index(),
		parsed:       newParseCache(),
		sessionBytes: int(cfg.MaxSessionBytes),
		sessions:     map[int]*conn{},
	}
	if db.store, err = openStore(cfg); err != nil {
		return nil, err
	}
	if err := db.assemble(cfg); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func openStore(cfg Config) (store.Store, error) {
	switch {
	case cfg.Store != nil:
		return cfg.Store, nil
	case cfg.Dir == "":
		return store.OpenMemory()
	}
	return store.OpenDir(cfg.Dir, store.Options{Log: cfg.Logger})
}

// assemble builds the layers above the store, from the bottom up.
func (db *DB) assemble(cfg Config) (err error) {
	p := &db.parts
	p.Clock = clock.Real()
	if cfg.VirtualTime {
		p.Clock = clock.Virtual()
	}
	p.Dir, p.Compatible, p.AllowOutbound, p.Dial = cfg.Dir, cfg.Compatible, cfg.AllowOutbound, cfg.Dial
	p.Started, p.RunAs, p.Connected = p.Clock.Now(), db.runAs, db.connected
	p.Sessions, p.Kill = db.present, db.kill
	p.Alerts = alert.New(p.Clock.Now)
	p.Log = p.Alerts.Tee(cfg.Logger)
	p.Background = background.New(p.Clock, p.Log)
	release := p.Background.Hold()

	if err := backup.Recover(db.store); err != nil {
		return err
	}
	p.Txns, err = txn.Open(db.store, txn.Options{Clock: p.Clock, Background: p.Background, MaxBytes: cfg.MaxTransactionBytes})
	if err != nil {
		return err
	}
	if p.Catalog, err = catalog.Open(p.Txns, p.Clock); err != nil {
		return err
	}
	p.Tables = table.Open(p.Txns, p.Catalog)
	p.Engine, err = engine.Open(p.Txns, p.Catalog, engine.Options{Background: p.Background, Logger: p.Log, MaxIndexBytes: cfg.MaxIndexBytes})
	if err != nil {
		return err
	}
	db.supplied.Install(p)
	if err := security.Start(p); err != nil {
		return err
	}
	if err := db.startLibraries(); err != nil {
		return err
	}
	release()
	return nil
}

func (db *DB) startLibraries() error {
	for _, lib := range db.supplied.Libraries {
		if lib.Start != nil {
			if err := lib.Start(&db.parts); err != nil {
				return err
			}
		}
		db.started = append(db.started, lib)
	}
	return nil
}

// Advance moves the database's clock forward by d. It returns when the
// background work that fell due has run.
func (db *DB) Advance(ctx context.Context, d time.Duration) error {
	return db.parts.Clock.Advance(ctx, d)
}

// Close ends the sessions that remain, undoing their work, gives background
// work that is already due a few seconds to run, and releases the database.
func (db *DB) Close() error {
	db.closeOnce.Do(func() {
		db.endSessions()
		db.closeErr = db.release()
	})
	return db.closeErr
}

// grace returns how long jobs may still run. Those of a database that has been lost
// can commit nothing, and would only keep it from its next owner.
func (db *DB) grace() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.Background(), closeGrace)
	if leased, ok := db.store.(store.Leased); ok {
		go func() {
			defer cancel()
			select {
			case <-leased.Done():
			case <-ctx.Done():
			}
		}()
	}
	return ctx, cancel
}

// release takes down whatever assemble built.
func (db *DB) release() (err error) {
	p := &db.parts
	ctx, cancel := db.grace()
	defer cancel()
	p.Background.Close(ctx)
	for _, lib := range db.started {
		if lib.Stop != nil {
			lib.Stop(p)
		}
	}
	if p.Tables != nil {
		err = p.Tables.Close()
	}
	if p.Txns != nil {
		p.Txns.Close()
	}
	return errors.Join(err, db.store.Close())
}
