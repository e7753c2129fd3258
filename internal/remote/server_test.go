package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

func TestTheNetworkIsNotTrusted(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	f := newFixture(t, ServerConfig{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for _, login := range []session.Login{
		{}, {Owner: true}, {SysDBA: true}, {User: "sys", Password: "hunter2", SysDBA: true},
		{User: "newcomer", Password: "hunter2", Owner: true}, {User: "aq", Password: "hunter2"},
	} {
		_, err := f.client.Connect(f.ctx, login)
		f.raises(err, codeBadLogin)
	}
	f.expect("SELECT COUNT(*) FROM all_users WHERE username = 'NEWCOMER'", "0")
	if text := log.String(); strings.Contains(text, "hunter2") || strings.Count(text, "login refused") != 6 {
		t.Errorf("the log says:\n%s", text)
	}

	f.raises(f.client.Advance(f.ctx, time.Hour), ora.CodePrivileges)
	_, err := f.newClient(ClientConfig{Database: "other"}).Connect(f.ctx, aq)
	f.raises(err, codeUnknownDatabase)
}

func TestALocalClientCanOnlyLowerItsTrust(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{Local: true})
	_, err := f.client.Connect(f.ctx, session.Login{User: "newcomer", Owner: true, Remote: true})
	f.raises(err, codeBadLogin)
	_, err = f.client.Connect(f.ctx, session.Login{User: "newcomer", Owner: true})
	f.ok(err)
	_, err = f.newClient(ClientConfig{Compatible: "8.0"}).Connect(f.ctx, aq)
	f.raises(err, 1102)
}

func TestAnotherVersionIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{Local: true})
	conn, err := f.client.dial(f.ctx)
	f.ok(err)
	defer conn.Close()
	f.raises((&link{Conn: conn}).requestUpgrade(f.ctx, "localhost", protocolName+"0"), codeVersion)
}

func TestAHastyCallerIsNotToldThatTheServerIsAbsent(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{Local: true})
	for patience := time.Microsecond; patience < 200*time.Microsecond; patience += time.Microsecond {
		ctx, cancel := context.WithTimeout(f.ctx, patience)
		if _, err := f.client.Connect(ctx, aq); err != nil {
			f.raises(err, ora.CodeCancelled)
		}
		cancel()
	}
}

func TestLittleIsReadBeforeALogin(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{})
	_, err := f.client.Connect(f.ctx, session.Login{User: "aq", Password: strings.Repeat("x", 2*greetingBytes)})
	f.raises(err, codeNoListener)

	s, err := f.client.open(f.ctx)
	f.ok(err)
	defer s.cancel()
	s.send(&wire.Call{Call: &wire.Call_Commit{}})
	if reply, err := s.stream.Recv(); err == nil {
		t.Errorf("a call without a login got %v", reply)
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil) // for its certificate
	lender.Close()
	f := newFixture(t, ServerConfig{TLS: &tls.Config{Certificates: lender.TLS.Certificates}})
	trusting := &tls.Config{RootCAs: lender.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	_, err := f.newClient(ClientConfig{TLS: trusting}).Connect(f.ctx, aq)
	f.ok(err)
	for hint, cfg := range map[string]*tls.Config{"tls=true": nil, "tls_ca": {}} {
		_, err := f.newClient(ClientConfig{TLS: cfg}).Connect(f.ctx, aq)
		if f.raises(err, codeNoListener); !strings.Contains(ora.From(err).Hint(), hint) {
			t.Errorf("%v: the hint is %q, and should mention %s", err, ora.From(err).Hint(), hint)
		}
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{MaxSessions: 1, MaxMessageBytes: 4096})
	s := f.connect()
	_, err := f.client.Connect(f.ctx, aq)
	f.raises(err, codeTooManySessions)

	large := session.Request{Text: "SELECT :1 FROM dual", Binds: []session.Bind{{Value: value.Raw(make([]byte, 5000))}}}
	_, err = s.Exec(f.ctx, large)
	f.raises(err, codeTooLarge)
	f.ok(f.run(s, "COMMIT"))

	s.(*clientSession).maxMessage = 1 << 20 // a client that disregards the limit
	_, err = s.Exec(f.ctx, large)
	f.raises(err, codeLost)
	f.awaitNoSessions()
	f.ok(f.connect().Close())
	f.connect()
}

func TestAnIdleTransactionIsRolledBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{IdleTransaction: 300 * time.Millisecond})
	bystander, s := f.connect(), f.connect()
	f.ok(f.run(s, enqueue))
	<-s.(*clientSession).gone
	f.raises(s.Commit(f.ctx), codeIdle)
	f.raises(s.Commit(f.ctx), codeNotConnected)
	f.expect(messages, "")
	f.ok(f.run(bystander, "COMMIT"))
}

func TestAClientThatVanishesFreesItsMessage(t *testing.T) {
	t.Parallel()
	for name, vanish := range map[string]func(*cuttable){
		"cut":    (*cuttable).cut,
		"silent": func(l *cuttable) { l.deaf.Store(true) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, ServerConfig{silenceLimit: time.Second})
			f.holdMessage()
			vanish(f.listener)
			f.awaitNoSessions()
			f.expect(messages, "READY|1")
		})
	}
}

func TestOnlySilenceEndsAQuietSession(t *testing.T) {
	t.Parallel()
	const limit = 1500 * time.Millisecond
	f := newFixture(t, ServerConfig{silenceLimit: limit})
	idle, waiter := f.holdMessage(), f.connect()
	f.ok(f.run(waiter, "BEGIN DBMS_SESSION.SLEEP(2); END;"))
	f.ok(idle.Commit(f.ctx))

	f.listener.dumb.Store(true)
	f.raises(f.run(waiter, "COMMIT"), codeLost)
}

func TestALostAnswerLeavesTheOutcomeUnknown(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{})
	busy, idle := f.connect(), f.connect()
	done := f.start(busy, "BEGIN "+enqueue+" COMMIT; DBMS_SESSION.SLEEP(600); END;")
	f.ok(f.run(f.owner, dequeue))
	f.listener.cut()
	err := <-done
	if f.raises(err, codeLost); !errors.Is(err, session.ErrOutcomeUnknown) {
		t.Errorf("a call in progress gave %v", err)
	}
	<-idle.(*clientSession).gone
	err = idle.Commit(f.ctx)
	if f.raises(err, codeLost); errors.Is(err, session.ErrOutcomeUnknown) {
		t.Errorf("a call that was never sent gave %v", err)
	}
	f.ok(f.run(f.connect(), "COMMIT"))
}

func TestShutdownDrains(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{})
	finishing, stuck, waiter, idle := f.holdMessage(), f.holdMessage(), f.connect(), f.connect()
	waiting := f.start(waiter, dequeue)

	grace, expire := context.WithCancel(f.ctx)
	var shutdown sync.WaitGroup
	shutdown.Go(func() { f.server.Shutdown(grace) })
	f.raises(<-waiting, codeLost)
	f.raises(f.run(idle, "COMMIT"), codeLost)
	if _, err := f.client.Connect(f.ctx, aq); !IsAbsent(err) {
		t.Errorf("a login during shutdown gave %v", err)
	}
	f.ok(finishing.Commit(f.ctx))
	expire()
	shutdown.Wait()

	err := stuck.Commit(f.ctx)
	if f.raises(err, codeLost); errors.Is(err, session.ErrOutcomeUnknown) {
		t.Errorf("an orderly shutdown gave %v", err)
	}
	f.expect(messages, "READY|0")
}

func TestClosingAClientEndsItsCalls(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{})
	waiting := f.start(f.holdMessage(), dequeue)
	f.ok(f.client.Close())
	f.raises(<-waiting, codeNotConnected)
	f.expect(messages, "READY|0")
}

func TestAThousandConsumersWait(t *testing.T) {
	t.Parallel()
	const n = 1000
	f := newFixture(t, ServerConfig{})
	var waiting []<-chan error
	for range n {
		waiting = append(waiting, f.start(f.connect(), "BEGIN "+dequeue+" COMMIT; END;"))
	}
	f.awaitSessions(n, 0)
	f.ok(f.run(f.connect(), "BEGIN FOR i IN 1 .. 1000 LOOP "+enqueue+" END LOOP; COMMIT; END;"))
	for _, done := range waiting {
		f.ok(<-done)
	}
	f.expect(messages, "")
}

func TestKillingTheHeadOfAChain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{})
	f.ok(f.run(f.owner, "CREATE TABLE t (n NUMBER PRIMARY KEY)"))
	head, middle, tail := f.connect(), f.connect(), f.connect() // their SIDs follow the owner's
	f.ok(errors.Join(f.run(head, "INSERT INTO t VALUES (1)"), f.run(middle, "INSERT INTO t VALUES (2)")))
	waiting := f.start(head, dequeue)
	second := f.start(middle, "BEGIN INSERT INTO t VALUES (1); ROLLBACK; END;")
	third := f.start(tail, "INSERT INTO t VALUES (2)")
	f.awaitSessions(1, 2)
	f.expect("SELECT sid - blocking_session, sid - final_blocking_session FROM v$session WHERE blocking_session_status = 'VALID'", "1|1|1|2")

	f.ok(f.run(f.owner, `BEGIN FOR s IN (SELECT sid, serial# FROM v$session WHERE event LIKE 'Streams AQ%') LOOP
		EXECUTE IMMEDIATE 'ALTER SYSTEM KILL SESSION ''' || s.sid || ',' || s.serial# || ''''; END LOOP; END;`))
	f.raises(<-waiting, 28)
	f.ok(errors.Join(<-second, <-third))
}
