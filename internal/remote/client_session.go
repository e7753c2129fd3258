package remote

import (
	"context"
	"errors"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
)

// cancelLimit is how long a server has to answer a cancelled call before the
// session is given up.
const cancelLimit = 5 * time.Second

// clientSession is the client's end of a stream. It implements session.Session.
type clientSession struct {
	client *Client
	stream wire.DRPCDatabase_SessionClient
	cancel func() // closes the connection

	out encoder
	in  decoder

	replies chan *wire.Reply
	gone    chan struct{} // closed when no more replies will come
	cause   error         // why none will

	// busy is held for the length of a call, so that the Client can end the
	// session from another goroutine. It guards the rest.
	busy       sync.Mutex
	over       error // what every later call returns
	status     session.Status
	maxMessage int
	resetDue   bool
}

// receive reads the stream to its end, so that a server's going is known before
// the next call is sent to it.
func (s *clientSession) receive() {
	defer s.cancel()
	defer close(s.gone)
	for {
		reply, err := s.stream.Recv()
		if err != nil {
			s.cause = err
			return
		}
		if _, ok := reply.Result.(*wire.Reply_Heartbeat); ok {
			continue
		}
		if s.replies <- reply; reply.Last {
			return
		}
	}
}

// next returns the next reply, or nil if the stream has ended without one.
func (s *clientSession) next() *wire.Reply {
	select {
	case reply := <-s.replies:
		return reply
	case <-s.gone:
	}
	select {
	case reply := <-s.replies:
		return reply
	default:
		return nil
	}
}

// send may be called from any goroutine.
func (s *clientSession) send(call *wire.Call) {
	if s.stream.Send(call) != nil {
		s.cancel() // so that receive reports it
	}
}

func (s *clientSession) hangUp() {
	s.cancel()
	for s.next() != nil { //nolint:revive // receive must not be left holding a reply
	}
	s.client.forget(s)
}

func (s *clientSession) awaitWelcome(ctx context.Context) error {
	s.busy.Lock()
	defer s.busy.Unlock()
	stop := context.AfterFunc(ctx, s.cancel)
	reply := s.next()
	switch {
	case !stop():
		return ora.Cancelled(context.Cause(ctx))
	case reply == nil:
		return s.client.unreachable(ctx, s.cause)
	case reply.Error.GetCode() == codeAway:
		return decodeError(reply.Error).WithCause(redirect(reply.GetOwner()))
	case reply.Error != nil:
		return decodeError(reply.Error)
	}
	s.maxMessage = int(reply.GetWelcome().GetMaxMessageBytes())
	s.note(reply)
	return nil
}

func (s *clientSession) note(reply *wire.Reply) {
	s.status.InTransaction = reply.InTransaction
	if status := reply.Status; status != nil {
		s.status.User, s.status.NLS = status.User, decodeSettings(status.GetSettings())
	}
	s.in.learn(reply.Definitions)
}

// call sends a call and waits for its reply. If mayCommit is set, losing the
// reply leaves the outcome unknown.
func (s *clientSession) call(ctx context.Context, call *wire.Call, mayCommit bool) (*wire.Reply, error) {
	return s.converse(ctx, call, mayCommit, s.next)
}

// converse is call with a function of the caller's to wait for the reply.
func (s *clientSession) converse(ctx context.Context, call *wire.Call, mayCommit bool, await func() *wire.Reply) (*wire.Reply, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	call.ResetFirst = s.resetDue
	if err := s.maySend(ctx, call); err != nil {
		s.out.forget() // the server will not hear what the call defines
		return nil, err
	}
	s.resetDue = false
	reply := s.exchange(ctx, call, await)
	if reply == nil {
		return nil, s.lose(mayCommit, ctx.Err())
	}
	return reply, s.accept(ctx, reply)
}

func (s *clientSession) maySend(ctx context.Context, call *wire.Call) error {
	if err := s.usable(); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ora.Cancelled(context.Cause(ctx))
	}
	if size := proto.Size(call); size > s.maxMessage {
		return ora.Errorf(codeTooLarge, "the statement and its arguments take %d bytes; the server accepts %d", size, s.maxMessage)
	}
	return nil
}

// usable returns the error of a session that is over.
func (s *clientSession) usable() error {
	if s.over != nil {
		return s.over
	}
	select {
	case <-s.gone:
	default:
		return nil
	}
	if last := s.next(); last != nil && last.Error != nil {
		return s.end(decodeError(last.Error))
	}
	return s.lose(false, nil)
}

func (s *clientSession) exchange(ctx context.Context, call *wire.Call, await func() *wire.Reply) *wire.Reply {
	if ctx.Done() == nil {
		s.send(call)
		return await()
	}
	sent, answered, settled := make(chan struct{}), make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(settled)
		giveUp := time.AfterFunc(cancelLimit, s.cancel)
		defer giveUp.Stop()
		<-sent
		s.send(&wire.Call{Call: &wire.Call_Cancel{}})
		<-answered
	})
	s.send(call)
	close(sent)
	reply := await()
	if close(answered); !stop() {
		<-settled // or the cancellation could reach the next call
	}
	return reply
}

func (s *clientSession) accept(ctx context.Context, reply *wire.Reply) error {
	s.note(reply)
	err := failure(ctx, reply.Error)
	if reply.Last {
		return s.end(err)
	}
	return err
}

// failure returns a server's error, which matches ctx's if ctx caused it.
func failure(ctx context.Context, w *wire.Error) error {
	if w == nil {
		return nil
	}
	err := decodeError(w)
	if err.Code() == ora.CodeCancelled && ctx.Err() != nil {
		return err.WithCause(context.Cause(ctx))
	}
	return err
}

// lose ends a session whose stream has broken.
func (s *clientSession) lose(mayHaveCommitted bool, cancelled error) error {
	const lost = "end-of-file on communication channel: the connection to the database was lost"
	if !mayHaveCommitted {
		return s.end(ora.Errorf(codeLost, lost+", and uncommitted work is rolled back").WithCause(cancelled))
	}
	return s.end(ora.Errorf(codeLost, lost+" during the call, so whether it committed is unknown").
		WithCause(errors.Join(session.ErrOutcomeUnknown, cancelled)).
		WithHint("find out before repeating the work; docs/operations.md shows a retry that is always safe"))
}

// end hangs up and returns err.
func (s *clientSession) end(err error) error {
	s.over = ora.Errorf(codeNotConnected, "not connected: the session has ended").WithHint("connect again")
	s.status.InTransaction = false
	s.hangUp()
	return err
}

func (s *clientSession) Exec(ctx context.Context, req session.Request) (session.Result, error) {
	exec, err := s.out.request(req)
	if err != nil {
		return session.Result{}, err
	}
	// Any statement may commit: it can be DDL, or call a procedure that does.
	reply, err := s.call(ctx, &wire.Call{Call: &wire.Call_Exec{Exec: exec}}, !req.CompileOnly)
	if err != nil {
		return session.Result{}, err
	}
	w := reply.GetExec()
	result := session.Result{Command: w.GetCommand(), RowsAffected: w.GetRowsAffected(), Rows: s.rows(ctx, w.GetRows())}
	if w.GetOuts() != nil {
		result.Outs = s.outs(ctx, req.Binds, w)
	}
	if u := w.GetUnit(); u != nil {
		result.Unit = &session.Unit{Type: u.Type, Schema: u.Schema, Name: u.Name, Errors: mapped(u.Errors, decodeError)}
	}
	return result, s.in.err
}

func (s *clientSession) outs(ctx context.Context, binds []session.Bind, w *wire.Result) []session.Out {
	outs, values := make([]session.Out, len(binds)), s.in.values(w.Outs)
	for i, b := range binds {
		if outs[i].Value = b.Value; b.Out && len(values) > 0 {
			outs[i].Value, values = values[0], values[1:]
		}
		outs[i].Rows = s.rows(ctx, w.OutRows[uint32(i)])
	}
	return outs
}

func (s *clientSession) Commit(ctx context.Context) error {
	_, err := s.call(ctx, &wire.Call{Call: &wire.Call_Commit{}}, true)
	return err
}

func (s *clientSession) Rollback(ctx context.Context) error {
	_, err := s.call(context.WithoutCancel(ctx), &wire.Call{Call: &wire.Call_Rollback{}}, false)
	return err
}

// Reset travels with the next call, unless it has locks to free.
func (s *clientSession) Reset(ctx context.Context) error {
	s.busy.Lock()
	s.resetDue = true
	err, holding := s.usable(), s.status.InTransaction
	s.busy.Unlock()
	if err == nil && holding {
		_, err = s.call(ctx, &wire.Call{Call: &wire.Call_Ping{}}, false)
	}
	return err
}

func (s *clientSession) Output(ctx context.Context) ([]string, error) {
	reply, err := s.call(ctx, &wire.Call{Call: &wire.Call_Output{}}, false)
	if ora.Code(err) == codeNotConnected { // the call that found that out has said so
		return nil, nil
	}
	return mapped(reply.GetOutput().GetLines(), func(line []byte) string { return string(line) }), err
}

func (s *clientSession) Describe(ctx context.Context, name string) (session.Description, error) {
	reply, err := s.call(ctx, &wire.Call{Call: &wire.Call_Describe{Describe: []byte(name)}}, false)
	return decodeDescription(reply.GetDescription()), err
}

func (s *clientSession) Status() session.Status {
	s.busy.Lock()
	defer s.busy.Unlock()
	return s.status
}

func (s *clientSession) Close() error   { return s.close(false) }
func (s *clientSession) Abandon() error { return s.close(true) }

// close returns when the server has freed what the session held. It does not
// wait its turn: End also cancels a call in progress.
func (s *clientSession) close(abandon bool) error {
	giveUp := time.AfterFunc(cancelLimit, s.cancel)
	defer giveUp.Stop()
	select {
	case <-s.gone:
	default:
		s.send(&wire.Call{Call: &wire.Call_End{End: &wire.End{Abandon: abandon}}})
	}
	s.busy.Lock()
	defer s.busy.Unlock()
	if s.over != nil {
		return nil
	}
	for s.next() != nil { //nolint:revive // the last reply says only that the session is over
	}
	return s.end(nil)
}
