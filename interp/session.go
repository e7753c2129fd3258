package interp

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/builtin/dbmsoutput"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/state"
)

var errNotConnected = ora.Errorf(1012, "not logged on")

// conn is a session. It implements session.Session.
type conn struct {
	state.Session
	db *DB

	// busy is held for the length of a call, so that the database can end the
	// session from another goroutine.
	busy  sync.Mutex
	ended bool

	interrupt struct {
		sync.Mutex
		call   *callContext // the one in progress, or else the last
		reason error        // why the session may run no more
		onKill func(reason error)
	}

	running                   // what changes as PL/SQL calls begin and end
	implicit   implicitCursor // SQL%ROWCOUNT and its kin
	program    *program       // the stored units compiled so far
	compiling  int            // how many compilations are in progress
	statements *simplelru.LRU[statementKey, *cachedStatement]
	instances  map[catalog.ID]*instance // the state of stored packages
	borrowed   []*instance              // the serially reusable ones that this statement started
	cursors    map[*openQuery]struct{}
	opened     int  // how many queries have been opened
	resetting  bool // package state is to be discarded when the call ends
	outs       []session.Out
}

// call runs work as one call from a front end.
func (s *conn) call(ctx context.Context, work func() error) (err error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	call := &callContext{Context: ctx}
	defer call.end()
	if err := s.admit(call); err != nil {
		return err
	}
	s.Ctx, s.Auth = s.DB.Clock.Enter(call), s.Own
	defer s.DB.Clock.Leave(s.Ctx)
	s.SetActive(true)
	defer s.SetActive(false)

	before, mark := s.saveContext(), s.Tx.Savepoint()
	defer func() {
		if p := recover(); p != nil {
			err = s.recoverFrom(p, before)
			_ = s.Tx.RollbackTo(mark) // the panic is the error to report
		}
		if ora.Code(err) == ora.CodeCancelled && errors.Is(context.Cause(call), errKilled) {
			err = s.admit(nil)
		}
	}()
	if err := s.Interrupted(); err != nil {
		return err
	}
	return work()
}

// admit lets a call begin, unless the session is over.
func (s *conn) admit(call *callContext) error {
	s.interrupt.Lock()
	defer s.interrupt.Unlock()
	s.interrupt.call = call
	reason := s.interrupt.reason
	if errors.Is(reason, errKilled) { // as in Oracle, it is said once
		s.interrupt.reason = errNotConnected
	}
	return reason
}

// doom interrupts the call in progress and refuses later ones. Any goroutine
// may call it.
func (s *conn) doom(reason error) {
	s.interrupt.Lock()
	defer s.interrupt.Unlock()
	if s.interrupt.reason == nil {
		s.interrupt.reason = reason
	}
	if s.interrupt.call != nil {
		s.interrupt.call.interrupt(reason)
	}
}

// recoverFrom turns a bug in one statement into an error, so that it does not
// take the host program down.
func (s *conn) recoverFrom(p any, before savedContext) error {
	for tx := s.Tx; tx != before.tx && tx != nil; tx = tx.Parent() {
		tx.Abandon()
	}
	s.restoreContext(before)
	s.compiling = 0
	s.forgetCompiled()
	s.DB.Log.Error("internal error", "session", s.ID, "panic", p, "stack", string(debug.Stack()))
	return ora.Errorf(ora.CodeInternal, "internal error: %v", p).WithHint("this is a bug in aqsh\n%s", debug.Stack())
}

func (s *conn) Commit(ctx context.Context) error { return s.call(ctx, s.commit) }

// Rollback must work when its context has ended, which is often the reason for it.
func (s *conn) Rollback(ctx context.Context) error {
	return s.call(context.WithoutCancel(ctx), s.rollback)
}

func (s *conn) Reset(context.Context) error {
	s.busy.Lock()
	defer s.busy.Unlock()
	if err := s.admit(nil); err != nil {
		return err
	}
	err := s.rollback()
	s.DidReset()
	s.SetActive(false)
	return err
}

func (s *conn) Output(context.Context) ([]string, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	return dbmsoutput.Drain(&s.Session), nil
}

func (s *conn) Status() session.Status {
	s.busy.Lock()
	defer s.busy.Unlock()
	return session.Status{User: s.User, InTransaction: s.Tx.Active(), NLS: &s.NLS}
}

func (s *conn) Close() error { return s.end(s.rollback) }

func (s *conn) Abandon() error {
	return s.end(func() error {
		s.Tx.Abandon()
		return nil
	})
}

func (s *conn) end(undo func() error) error {
	s.doom(errNotConnected)
	s.busy.Lock()
	defer s.busy.Unlock()
	if s.ended {
		return nil
	}
	s.ended = true
	for q := range s.cursors {
		q.Close()
	}
	err := undo()
	s.DidClose()
	s.db.unregister(s)
	return err
}
