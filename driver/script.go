package driver

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/script/source"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/parser"
)

// ScriptOptions configure [RunScript] and [RunScriptFile].
type ScriptOptions struct {
	// Output gets what SQL*Plus would print. The default discards it.
	Output io.Writer

	// Defines has the substitution variables. Arguments are named 1, 2 and so on.
	Defines map[string]string

	// Encoding is that of scripts without a byte order mark; the default is UTF-8.
	Encoding string

	// Ignore lists the ORA codes that the script is allowed to raise.
	Ignore []int
}

// RunScript is like [RunScriptFile] for a script that starts no others.
func RunScript(ctx context.Context, db Executor, r io.Reader, opts ScriptOptions) error {
	const name = "script"
	return runScript(ctx, db, name, opts, func(wanted string) (io.ReadCloser, error) {
		if wanted != name || r == nil {
			return nil, ora.Unsupportedf("@ in RunScript; use RunScriptFile")
		}
		only := io.NopCloser(r)
		r = nil
		return only, nil
	})
}

// RunScriptFile runs a SQL*Plus script from fsys, where it also finds those
// that the script starts with @.
//
// It stops at the first failure, rolls back, and returns an [*Error] wrapped
// with the file, line and column. It goes on only if the script said WHENEVER
// SQLERROR CONTINUE, if opts ignores the code, or if the statement was dropping
// something that is not there, as installers begin by doing.
//
// On a *sql.DB the script has a session of its own, and a normal end commits.
// On a *sql.Conn or *sql.Tx it runs in theirs, and leaves ending a Tx to its owner.
func RunScriptFile(ctx context.Context, db Executor, fsys fs.FS, name string, opts ScriptOptions) error {
	return runScript(ctx, db, name, opts, func(name string) (io.ReadCloser, error) {
		return fsys.Open(path.Clean(filepath.ToSlash(name)))
	})
}

func runScript(ctx context.Context, db Executor, name string, opts ScriptOptions, open func(string) (io.ReadCloser, error)) error {
	encoding, err := source.Encoding(cmp.Or(opts.Encoding, "utf-8"))
	if err != nil {
		return err
	}
	_, pooled := db.(interface{ Stats() sql.DBStats })
	return on(ctx, db, "-- run "+name, func(c *conn) error {
		own := c
		if pooled { // what a script leaves in a session must not reach one connection of many
			var err error
			if own, err = c.connector.connect(ctx); err != nil {
				return err
			}
			defer own.Close()
		}
		return own.runScript(ctx, name, opts.Ignore, script.Config{
			Stdout: cmp.Or(opts.Output, io.Discard), Stderr: io.Discard,
			Defines: opts.Defines, Encoding: encoding, Open: open,
		})
	})
}

func (c *conn) runScript(parent context.Context, name string, ignore []int, cfg script.Config) error {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	var failure error
	var statement string
	cfg.Database = &lender{Database: c.db, first: &borrowed{c.sess, c.inTx}}
	cfg.OnStatement = func(text *source.Text) { statement = text.String() }
	cfg.OnFailure = func(f *script.Failure) {
		code := f.Err.Code()
		if failure != nil || f.Expected || slices.Contains(ignore, code) || dropsNothing(statement, code) {
			return
		}
		if failure = wrap(f.Err); f.Place.Line > 0 {
			failure = fmt.Errorf("%s: %w", f.Place, failure)
		}
		stop()
	}
	runner := script.New(cfg)
	runner.Connect(ctx, script.Logon{})
	runner.RunFile(ctx, name)
	runner.ForgetFailures()
	status := runner.Finish(ctx)
	switch {
	case failure != nil:
		return failure
	case parent.Err() != nil:
		return wrap(ora.Cancelled(parent.Err()))
	case status != 0:
		return fmt.Errorf("%s exited with status %d", name, status)
	}
	return nil
}

// absent has the codes that say there is no such table, type, queue and so on.
var absent = [...]int{942, 1418, 1432, 1434, 1918, 1919, 2024, 2289, 4043, 4080, 24002, 24010, 27475}

// dropsNothing reports whether a statement that drops things, and creates none,
// failed for want of something to drop.
func dropsNothing(statement string, code int) (drops bool) {
	if !slices.Contains(absent[:], code) {
		return false
	}
	for token := range parser.Tokens(strings.ToUpper(statement)) {
		word := strings.TrimLeft(token.Text, "' ") // EXECUTE IMMEDIATE's text counts
		if strings.HasPrefix(word, "CREATE") {
			return false
		}
		drops = drops || word == "DROP" || word == "STOP_QUEUE" || strings.HasPrefix(word, "DROP_") || strings.HasPrefix(word, "DROP ")
	}
	return drops
}

// lender is a database whose first session is one that is open already.
type lender struct {
	session.Database
	first session.Session
}

func (l *lender) Connect(ctx context.Context, login session.Login) (session.Session, error) {
	if first := l.first; first != nil {
		l.first = nil
		return first, nil
	}
	return l.Database.Connect(ctx, login)
}

// borrowed is a connection's session, which a script can use but not end.
type borrowed struct {
	session.Session
	inTx bool
}

func (b *borrowed) Commit(ctx context.Context) error {
	if b.inTx {
		return nil
	}
	return b.Session.Commit(ctx)
}

func (b *borrowed) Close() error {
	if b.inTx {
		return nil
	}
	return b.Rollback(context.Background())
}
