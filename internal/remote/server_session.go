package remote

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
)

// drainLimit is how long a call that began outside a transaction can go on once
// the server is shutting down. Most such calls are waiting for a message.
const drainLimit = time.Second

// lastWords is how long a client has to read that its session is over.
const lastWords = time.Second

var (
	errClientGone = ora.Errorf(codeLost, "end-of-file on communication channel: the client has gone")
	errEnded      = ora.Errorf(codeNotConnected, "not connected: the session has ended")
	errServerGone = ora.Errorf(codeLost, "end-of-file on communication channel: the process that had the database has closed it, and uncommitted work is rolled back").
			WithHint("connect again")
)

// serverSession is the server's end of a stream.
type serverSession struct {
	server  *Server
	link    *link
	hangUp  func()
	overdue *time.Timer // hangs up on a client that sends no login
	stream  wire.DRPCDatabase_SessionStream
	calls   chan received
	hungUp  chan struct{} // closed when no more calls will come

	db   Served
	sess session.Session
	out  encoder
	in   decoder

	// life ends, with the reason as its cause, when the session must.
	life    context.Context
	finish  context.CancelCauseFunc
	abandon atomic.Bool // the client has asked not to be charged retries

	inTransaction atomic.Bool // as of the last reply
	user          string      // as last sent
	settings      settings    // likewise
	cursors       map[uint64]*cursor
	lastCursor    uint64
}

// received is a call and the context that a cancellation of it ends.
type received struct {
	*wire.Call
	ctx context.Context
}

// Session serves the one stream that a connection may have.
func (s *serverSession) Session(stream wire.DRPCDatabase_SessionStream) error {
	defer s.hangUp()
	first, err := stream.Recv()
	login := first.GetLogin()
	if login == nil {
		return err
	}
	s.overdue.Stop()
	s.stream, s.calls, s.hungUp = stream, make(chan received, 1), make(chan struct{})
	s.life, s.finish = context.WithCancelCause(context.Background())
	defer s.finish(nil)
	go s.receive()
	beat(time.Duration(login.Heartbeat), s.hungUp, func() { s.send(&wire.Reply{Result: &wire.Reply_Heartbeat{}}) })

	if s.db, s.sess, err = s.server.admit(s.life, login, s.link.RemoteAddr()); err == nil {
		err = s.serve()
	}
	s.takeLeave(err)
	return nil
}

// takeLeave tells the client why it has no session, and lets it hang up first.
// Closing a socket that a call then arrives at can destroy what was last written.
func (s *serverSession) takeLeave(reason error) {
	s.finish(reason)
	last := &wire.Reply{Error: encodeError(reason), Last: true}
	if s.db.Away != nil {
		last.Result = &wire.Reply_Owner{Owner: valid(s.db.Away.Owner)}
	}
	defer time.AfterFunc(lastWords, s.hangUp).Stop()
	s.send(last)
	<-s.hungUp
}

// serve runs the session, ends it, and returns why.
func (s *serverSession) serve() error {
	defer s.server.leave()
	defer s.sess.Close() // in case of a panic
	defer context.AfterFunc(s.server.stopping, func() { s.finish(errServerGone) })()
	defer context.AfterFunc(s.server.draining, s.hurry)()
	if mortal, ok := s.sess.(session.Mortal); ok {
		mortal.OnKill(s.finish)
	}

	s.link.stranger.Store(false)
	welcome := &wire.Welcome{MaxMessageBytes: int64(s.server.cfg.MaxMessageBytes)}
	s.reply(&wire.Reply{Result: &wire.Reply_Welcome{Welcome: welcome}})
	for s.life.Err() == nil {
		if call, ok := s.await(); ok {
			s.answer(call)
		}
	}

	// A client that dies may have been killed by its message, so that counts as
	// a retry. The server's going is no fault of the message.
	reason := context.Cause(s.life)
	end := s.sess.Close
	if s.abandon.Load() || errors.Is(reason, errServerGone) {
		end = s.sess.Abandon
	}
	if err := end(); err != nil {
		s.server.cfg.Logger.Error("a session could not be rolled back cleanly", "error", err)
	}
	return reason
}

// hurry ends a call that has no transaction to see through.
func (s *serverSession) hurry() {
	select {
	case <-s.life.Done():
	case <-time.After(drainLimit):
		if !s.inTransaction.Load() {
			s.finish(errServerGone)
		}
	}
}

// receive reads the stream while calls run, since it is how they are cancelled.
func (s *serverSession) receive() {
	defer close(s.hungUp)
	for s.receiveUntilCancel() { // each turn has a context of its own
	}
}

// receiveUntilCancel reports whether there is more to receive.
func (s *serverSession) receiveUntilCancel() bool {
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	for {
		call, err := s.stream.Recv()
		if err != nil || proto.Size(call) > s.server.cfg.MaxMessageBytes {
			s.finish(errClientGone) // before cancel, so that the call knows why
			return false
		}
		switch c := call.Call.(type) {
		case *wire.Call_Heartbeat:
		case *wire.Call_Cancel:
			return true
		case *wire.Call_End:
			s.abandon.Store(c.End.GetAbandon())
			s.finish(errEnded)
		default:
			select {
			case s.calls <- received{call, ctx}:
			case <-ctx.Done():
			}
		}
	}
}

// await returns the next call, unless the session is to end first.
func (s *serverSession) await() (call received, ok bool) {
	var draining <-chan struct{}
	var idle <-chan time.Time
	calls := s.calls
	if s.inTransaction.Load() {
		idle = s.idleLimit()
	} else if draining = s.server.draining.Done(); s.server.draining.Err() != nil {
		calls = nil // one that has come already must not start another transaction
	}
	select {
	case call = <-calls:
		return call, true
	case <-s.life.Done():
	case <-draining:
		s.finish(errServerGone)
	case <-idle:
		s.finish(s.errIdle())
	}
	return call, false
}

// idleLimit returns a channel that delivers when a transaction has waited too
// long for its client.
func (s *serverSession) idleLimit() <-chan time.Time {
	if s.server.cfg.IdleTransaction == 0 {
		return nil
	}
	return time.After(s.server.cfg.IdleTransaction)
}

func (s *serverSession) errIdle() error {
	return ora.Errorf(codeIdle, "exceeded maximum idle time: a transaction was left open for %s, and is rolled back", s.server.cfg.IdleTransaction).
		WithHint("connect again")
}

func (s *serverSession) answer(call received) {
	switch c := call.Call.Call.(type) {
	case *wire.Call_CloseCursor:
		s.closeCursor(c.CloseCursor)
		return
	case *wire.Call_Input: // for an operation that was cancelled after asking
		return
	}
	s.out.begin()
	reply := new(wire.Reply)
	err := s.run(call.ctx, call.Call, reply)
	if ora.Code(err) == ora.CodeCancelled && s.life.Err() != nil {
		return // the last reply will give the real reason
	}
	definitions, encodingErr := s.out.end()
	if err = cmp.Or(err, encodingErr); err != nil {
		reply = &wire.Reply{Error: encodeError(err)}
	}
	reply.Definitions = definitions
	s.reply(reply)
}

func (s *serverSession) reply(reply *wire.Reply) {
	status := s.sess.Status()
	s.inTransaction.Store(status.InTransaction)
	reply.InTransaction = status.InTransaction
	if now := settingsOf(status.NLS); now != s.settings || status.User != s.user {
		s.user, s.settings = status.User, now
		reply.Status = &wire.Status{User: valid(status.User), Settings: now.encode()}
	}
	s.send(reply)
}

// send may be called from any goroutine.
func (s *serverSession) send(reply *wire.Reply) {
	if s.stream.Send(reply) != nil {
		s.finish(errClientGone)
	}
}

func (s *serverSession) run(ctx context.Context, call *wire.Call, reply *wire.Reply) error {
	s.in.learn(call.GetExec().GetDefinitions()) // whatever becomes of the call
	if call.ResetFirst {
		if err := s.sess.Reset(ctx); err != nil {
			return err
		}
	}
	switch c := call.Call.(type) {
	case *wire.Call_Exec:
		result, err := s.exec(ctx, c.Exec)
		reply.Result = &wire.Reply_Exec{Exec: result}
		return err
	case *wire.Call_Fetch:
		reply.Result = &wire.Reply_Batch{Batch: s.fetch(ctx, c.Fetch)}
		return nil
	case *wire.Call_Commit:
		return s.sess.Commit(ctx)
	case *wire.Call_Rollback:
		return s.sess.Rollback(ctx)
	case *wire.Call_Output:
		lines, err := s.sess.Output(ctx)
		reply.Result = &wire.Reply_Output{Output: &wire.Lines{Lines: mapped(lines, func(line string) []byte { return []byte(line) })}}
		return err
	case *wire.Call_Describe:
		description, err := s.sess.Describe(ctx, string(c.Describe))
		reply.Result = &wire.Reply_Description{Description: encodeDescription(description)}
		return err
	case *wire.Call_Advance:
		if !s.server.cfg.Local && !s.db.Scratch {
			return ora.Errorf(ora.CodePrivileges, "insufficient privileges: over the network, only the clock of a :memory: database can be moved")
		}
		return s.db.Advance(ctx, time.Duration(c.Advance))
	case *wire.Call_Operate:
		summary, err := s.operate(ctx, c.Operate)
		reply.Result = &wire.Reply_Summary{Summary: summary}
		return err
	case *wire.Call_Ping:
		return nil
	}
	return errProtocol(errors.New("the server does not know the call"))
}

func (s *serverSession) exec(ctx context.Context, w *wire.Exec) (*wire.Result, error) {
	req, err := s.in.request(w)
	if err != nil {
		return nil, err
	}
	result, err := s.sess.Exec(ctx, req)
	if err != nil {
		return nil, err
	}
	r := &wire.Result{Command: result.Command, RowsAffected: result.RowsAffected, Rows: s.openCursor(result.Rows)}
	if result.Outs != nil {
		s.addOuts(r, req.Binds, result.Outs)
	}
	if u := result.Unit; u != nil {
		r.Unit = &wire.Unit{Type: u.Type, Schema: valid(u.Schema), Name: valid(u.Name), Errors: encodeErrors(u.Errors)}
	}
	if r.Rows != nil {
		r.Rows.First = s.fetch(ctx, r.Rows.Id)
	}
	return r, nil
}

func (s *serverSession) addOuts(r *wire.Result, binds []session.Bind, outs []session.Out) {
	r.Outs = newValues()
	for i, out := range outs {
		if binds[i].Out { // the client has the others already
			s.out.add(r.Outs, out.Value)
		}
		if out.Rows == nil {
			continue
		}
		if r.OutRows == nil {
			r.OutRows = map[uint32]*wire.Cursor{}
		}
		r.OutRows[uint32(i)] = s.openCursor(out.Rows)
	}
}
