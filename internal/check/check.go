// Package check says what in a series of scripts would not run, without
// running them and without touching any database of the user's.
//
// The scripts are read by the script runner, against a scratch database in
// memory. Definitions are applied to it, so that names resolve; queries, DML and
// PL/SQL are only compiled. Queues are defined by calls, so blocks are also
// traced: a call of DBMS_AQADM whose arguments can be worked out from the text
// is applied too. What cannot be worked out is never guessed. It makes later
// complaints about missing objects into warnings.
//
// Read statement.go first, then trace.go and call.go.
package check

import (
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/script/source"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/session/rehearsal"
	"github.com/aqsh-db/aqsh/interp"
)

// Config says how the scripts would be run.
type Config struct {
	Login      session.Login     // its User defaults to AQ
	Compatible string            // as for a database
	Encoding   encoding.Encoding // nil means UTF-8
	Defines    map[string]string // substitution variables
	AllowHost  bool              // HOST would be allowed; it is never run

	// Start, unless empty, is a script to run first as @ would, and its arguments.
	Start []string

	// Open opens a script. The default is os.Open.
	Open func(name string) (io.ReadCloser, error)
}

// checker is one examination of a series of scripts.
type checker struct {
	cfg      Config
	db       *interp.DB
	runner   *script.Runner
	findings findings

	current *source.Text   // the statement that the runner is about to send
	refused *session.Login // the last login, if it failed

	// The first places where objects may have been created or dropped unseen.
	unseenCreate, unseenDrop *source.Place

	units    map[unitKey]*storedUnit
	invalid  []*invalidUnit
	assigned map[string]bool // names of package variables that some code assigns to
	queues   queueLog
}

// Run examines the files in order, as if they were run on a new database. An
// EXIT ends its file, and the next one starts a new session. The error is the
// checker's own failure; what is wrong with the scripts is in the report.
func Run(ctx context.Context, cfg Config, files ...string) (Report, error) {
	db, err := interp.Open(interp.Config{VirtualTime: true, Compatible: cfg.Compatible})
	if err != nil {
		return nil, err
	}
	c := &checker{cfg: cfg, db: db, units: map[unitKey]*storedUnit{}, assigned: map[string]bool{}}
	c.queues = queueLog{latest: map[catalog.Name]*queue{}, mayStart: map[catalog.Name]bool{}}
	c.cfg.Login = session.Login{User: cfg.Login.User, SysDBA: cfg.Login.SysDBA, Owner: true}
	for start := cfg.Start; len(start)+len(files) > 0 && ctx.Err() == nil; start = nil {
		files = c.visit(ctx, start, files)
	}
	if err := errors.Join(c.conclude(ctx), db.Close()); err != nil {
		return nil, err
	}
	return c.findings.report(), nil
}

// visit reads files until one exits, and returns the rest.
func (c *checker) visit(ctx context.Context, start, files []string) (rest []string) {
	c.runner = script.New(script.Config{
		Database: scratch{c.db, c}, Stdout: io.Discard, Stderr: io.Discard, Silent: true, DryRun: true,
		Encoding: c.cfg.Encoding, Defines: c.cfg.Defines, AllowHost: c.cfg.AllowHost, Open: c.cfg.Open,
		OnStatement: func(text *source.Text) { c.expect(ctx, text) },
		OnFailure:   c.commandFailed,
	})
	defer c.runner.Finish(ctx)
	if c.runner.Connect(ctx, script.Logon{Login: c.cfg.Login}); c.runner.Done() {
		return nil
	}
	if len(start) > 0 {
		c.runner.Start(ctx, start[0], start[1:])
	}
	for ; len(files) > 0 && !c.runner.Done(); files = files[1:] {
		c.findings.enter(files[0])
		c.runner.RunFile(ctx, files[0])
	}
	return files
}

// expect gets ready for a statement. If the script has lost its session, it
// gives it another, so that one bad CONNECT does not hide all that follows.
func (c *checker) expect(ctx context.Context, text *source.Text) {
	c.current = text
	c.findings.enter(text.Place(0).File)
	if c.runner.Session() != nil {
		return
	}
	login := c.cfg.Login
	if c.refused != nil {
		login.User, login.SysDBA = c.refused.User, c.refused.SysDBA
	} else if c.unseenCreate == nil {
		c.findings.add(Error, text.Place(0), ora.Errorf(3114, "not connected").WithHint("use CONNECT user/password"))
	}
	if probe, err := c.db.Connect(ctx, login); err != nil {
		login = session.Login{SysDBA: true} // the user is there, and locked out
	} else {
		_ = probe.Close() // it has done nothing
	}
	c.runner.Connect(ctx, script.Logon{Login: login})
}

// commandFailed takes what the runner itself finds wrong.
func (c *checker) commandFailed(f *script.Failure) {
	c.judge(f.Place, f.Err, certain)
	switch f.Err.Code() {
	case codeUnbound, codeNoFile, codeBadLogon, ora.CodeUnsupported:
		c.missCreation(f.Place) // a statement, a script or a user is not what the author had
	}
}

func (c *checker) missCreation(at source.Place) {
	if c.unseenCreate == nil {
		c.unseenCreate = &at
	}
}

func (c *checker) missDrop(at source.Place) {
	if c.unseenDrop == nil {
		c.unseenDrop = &at
	}
}

// conclude adds what can be known only when all has been read.
func (c *checker) conclude(ctx context.Context) error {
	sess, err := c.db.Connect(ctx, session.Login{SysDBA: true})
	if err != nil {
		return err
	}
	c.reviewQueues()
	return sess.(rehearsal.Session).Rehearse(ctx, func(stage rehearsal.Stage) error {
		c.reviewUnits(stage, func(*catalog.Object) bool { return true })
		return nil
	})
}

// scratch is the database that the runner is given.
type scratch struct {
	session.Database
	c *checker
}

func (db scratch) Connect(ctx context.Context, login session.Login) (session.Session, error) {
	sess, err := db.Database.Connect(ctx, login)
	if err != nil {
		db.c.refused = &login
		return nil, err
	}
	db.c.refused = nil
	return drySession{sess.(rehearsal.Session), db.c}, nil
}

// drySession examines the statements that it is asked to run.
type drySession struct {
	rehearsal.Session
	c *checker
}

func (s drySession) Exec(ctx context.Context, req session.Request) (res session.Result, err error) {
	text := s.c.current
	if s.c.current = nil; text == nil {
		return res, nil // one of the runner's own
	}
	err = s.Rehearse(ctx, func(stage rehearsal.Stage) (err error) {
		res, err = s.c.newTracer(stage, text).script(req)
		return err
	})
	return res, err
}
