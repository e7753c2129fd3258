package driver

import (
	"cmp"
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/script/words"
	"github.com/aqsh-db/aqsh/internal/session"
)

// conn is a session. database/sql makes one call on it at a time.
//
// Invariant: a method returns ErrBadConn only if it has sent nothing to the
// session. database/sql retries on that error, and could enqueue twice.
type conn struct {
	connector     *Connector
	ownsConnector bool
	db            session.Database

	sess session.Session
	home session.Session // the DSN's user's, while CONNECT has replaced it

	inTx        bool
	objectQueue string         // one that this Tx has enqueued objects on, and so holds the definition of
	broken      bool           // the session has ended
	binds       []session.Bind // reused from call to call
	typed       typedCalls
}

var (
	_ sqldriver.ConnBeginTx        = (*conn)(nil)
	_ sqldriver.ConnPrepareContext = (*conn)(nil)
	_ sqldriver.ExecerContext      = (*conn)(nil)
	_ sqldriver.QueryerContext     = (*conn)(nil)
	_ sqldriver.NamedValueChecker  = (*conn)(nil)
	_ sqldriver.Pinger             = (*conn)(nil)
	_ sqldriver.SessionResetter    = (*conn)(nil)
	_ sqldriver.Validator          = (*conn)(nil)
)

// CheckNamedValue lets every argument through, to be converted when it is bound.
func (c *conn) CheckNamedValue(arg *sqldriver.NamedValue) error {
	if out, ok := arg.Value.(*sql.Out); ok && out != nil { // go-ora takes either
		arg.Value = *out
	}
	return nil
}

// native is an argument that stands in for a whole call. It lets this package
// reach the connection behind any Executor, however that is wrapped.
type native func(c *conn) error

func (c *conn) ExecContext(ctx context.Context, query string, args []sqldriver.NamedValue) (sqldriver.Result, error) {
	if c.broken {
		return nil, sqldriver.ErrBadConn
	}
	if len(args) == 1 {
		if call, ok := args[0].Value.(native); ok {
			return sqldriver.RowsAffected(0), call(c)
		}
	}
	if len(args) == 0 {
		if logon := words.New(query); logon.Take("CONNect") {
			return sqldriver.RowsAffected(0), c.check(ctx, c.connectAs(ctx, logon.Rest()))
		}
	}
	query = numberPlaceholders(query, len(args))
	result, err := c.execute(ctx, query, args)
	if ora.Code(err) == codeInconsistent && isBulk(query, args) {
		result.RowsAffected, err = c.executeBulk(ctx, query, args)
	}
	if err == nil && result.Rows != nil {
		err = c.settle(drain(ctx, result.Rows))
	}
	if err != nil {
		return nil, c.check(ctx, err)
	}
	return sqldriver.RowsAffected(result.RowsAffected), nil
}

func (c *conn) QueryContext(ctx context.Context, query string, args []sqldriver.NamedValue) (sqldriver.Rows, error) {
	if c.broken {
		return nil, sqldriver.ErrBadConn
	}
	if len(args) == 1 {
		if cursor, ok := args[0].Value.(*rows); ok { // from WrapRows
			return cursor, nil
		}
	}
	result, err := c.execute(ctx, numberPlaceholders(query, len(args)), args)
	if err != nil {
		return nil, c.check(ctx, err)
	}
	rows := c.newRows(ctx, result.Rows)
	rows.conn = c
	return rows, nil
}

// execute binds a statement's arguments, runs it and fills in its outputs.
func (c *conn) execute(ctx context.Context, query string, args []sqldriver.NamedValue) (session.Result, error) {
	binds, hasOut, err := appendBinds(c.binds[:0], args)
	if err != nil {
		return session.Result{}, err
	}
	var collect func([]session.Out) error
	if hasOut {
		collect = func(outs []session.Out) error { return c.assignOuts(ctx, args, outs) }
	}
	result, err := c.run(ctx, query, binds, collect)
	err = explainMissingOut(err)
	if c.binds = nil; result.Rows == nil { // a query may read its binds as it goes
		clear(binds)
		c.binds = binds
	}
	return result, err
}

// run runs a statement, gives its outputs to collect, and commits unless a Tx
// is open. The commit comes last, so that a message which cannot be handed to
// the caller goes back to its queue.
func (c *conn) run(ctx context.Context, text string, binds []session.Bind, collect func([]session.Out) error) (session.Result, error) {
	result, err := c.sess.Exec(ctx, session.Request{Text: text, Binds: binds, AutoCommit: !c.inTx && collect == nil})
	if result.Unit != nil && len(result.Unit.Errors) > 0 && c.connector.target.Logger != nil {
		// Like Oracle's drivers, this one does not count it as a failure.
		c.connector.target.Logger.WarnContext(ctx, "created with compilation errors",
			"type", result.Unit.Type, "name", result.Unit.Schema+"."+result.Unit.Name, "error", result.Unit.Errors[0])
	}
	if collect == nil {
		return result, err
	}
	if err == nil {
		err = collect(result.Outs)
	}
	return result, c.settle(err)
}

// settle ends the transaction of a call made outside a Tx, as its outcome says.
// It is too late to cancel: the work is done.
func (c *conn) settle(outcome error) error {
	switch {
	case c.inTx || !c.sess.Status().InTransaction:
		return outcome
	case outcome == nil:
		return c.sess.Commit(context.Background())
	}
	return cmp.Or(outcome, c.sess.Rollback(context.Background()))
}

// check returns a session's error as an *Error, noting if it ended the session.
func (c *conn) check(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	c.broken = c.broken || endsSession(ora.Code(err))
	return wrapIn(ctx, err)
}

// connectAs runs SQL*Plus's CONNECT, which lasts until the connection goes back
// to the pool.
func (c *conn) connectAs(ctx context.Context, text string) error {
	logon, err := script.ParseLogon(strings.TrimSuffix(text, ";"))
	switch {
	case err != nil:
		return err
	case c.inTx:
		return ora.Unsupportedf("CONNECT inside a Tx")
	case logon.Remote():
		return ora.Unsupportedf("CONNECT to another database on an open connection")
	}
	sess, err := c.db.Connect(ctx, logon.Login)
	if err != nil {
		return err
	}
	err = c.goHome()
	c.home, c.sess = c.sess, sess
	return err
}

// goHome undoes connectAs.
func (c *conn) goHome() error {
	if c.home == nil {
		return nil
	}
	guest := c.sess
	c.sess, c.home = c.home, nil
	return guest.Close()
}

func (c *conn) Ping(ctx context.Context) error {
	_, err := c.ExecContext(ctx, "BEGIN NULL; END;", nil)
	if c.broken {
		return sqldriver.ErrBadConn // nothing that matters ran
	}
	return err
}

// IsValid is called as the connection goes back to the pool, where it may lie for
// long, so it also ends the session of a CONNECT.
func (c *conn) IsValid() bool { return !c.broken && c.goHome() == nil }

func (c *conn) ResetSession(ctx context.Context) error {
	if c.broken || c.goHome() != nil || c.sess.Reset(ctx) != nil {
		return sqldriver.ErrBadConn
	}
	return nil
}

// abandon ends the session without charging a retry to the messages it holds.
func abandon(c *conn) error {
	c.broken = true
	return wrap(c.sess.Abandon())
}

func (c *conn) Close() error {
	err := wrap(cmp.Or(c.goHome(), c.sess.Close()))
	if c.ownsConnector {
		return cmp.Or(err, c.connector.Close())
	}
	return err
}
