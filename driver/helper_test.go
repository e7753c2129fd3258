package driver_test

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/driver"
	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/remote"
	"github.com/aqsh-db/aqsh/internal/session"
)

// fixture is a fresh database, and checks that fail the test.
type fixture struct {
	*testing.T
	ctx context.Context
	db  *sql.DB
	dsn string
}

// everywhere runs a test on a database in this process and on one behind a
// server. Each starts with the given script.
func everywhere(t *testing.T, setup string, test func(*fixture)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(open(t, ":memory:", setup)) })
	t.Run("served", func(t *testing.T) { test(open(t, serve(t), setup)) })
}

func open(t *testing.T, dsn, setup string) *fixture {
	t.Helper()
	db, err := sql.Open("aq", dsn)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	f := &fixture{t, ctx, db, dsn}
	f.ok(err)
	t.Cleanup(func() {
		cancel()
		f.ok(db.Close())
	})
	f.ok(driver.RunScript(ctx, db, strings.NewReader(setup), driver.ScriptOptions{}))
	return f
}

// serve returns the DSN of a new database behind a server on loopback.
func serve(t *testing.T) string {
	f := &fixture{T: t}
	db, err := connect.Open(connect.Target{})
	f.ok(err)
	owner, err := db.Connect(t.Context(), session.Login{Owner: true})
	f.ok(err)
	_, err = owner.Exec(t.Context(), session.Request{Text: "ALTER USER aq IDENTIFIED BY secret"})
	f.ok(errors.Join(err, owner.Close()))

	server := remote.NewServer(remote.ServerConfig{
		Find: func(string) (remote.Served, bool) { return remote.Served{Database: db, Scratch: true}, true },
	})
	l, err := net.Listen("tcp", "127.0.0.1:0")
	f.ok(err)
	served := make(chan error, 1)
	go func() { served <- server.Serve(l) }()
	t.Cleanup(func() {
		server.Shutdown(t.Context())
		f.ok(errors.Join(<-served, db.Close()))
	})
	return "aq://aq:secret@" + l.Addr().String() + "/test"
}

func (f *fixture) ok(err error) {
	if err != nil {
		f.Helper()
		f.Fatal(err)
	}
}

func (f *fixture) equal(got, want any) {
	if !reflect.DeepEqual(got, want) {
		f.Helper()
		f.Errorf("got %#.200v, want %#.200v", got, want)
	}
}

// raises requires err to be ORA-code, as a program that knows only database/sql sees it.
func (f *fixture) raises(err error, code int) {
	var coded interface{ Code() int }
	if !errors.As(err, &coded) || coded.Code() != code {
		f.Helper()
		f.Errorf("got %v, want ORA-%05d", err, code)
	}
}

func (f *fixture) is(err, target error) {
	if !errors.Is(err, target) {
		f.Helper()
		f.Errorf("got %v, want %v", err, target)
	}
}

func (f *fixture) try(db driver.Executor, query string, args ...any) error {
	_, err := db.ExecContext(f.ctx, query, args...)
	return err
}

// exec runs a statement and returns how many rows it changed.
func (f *fixture) exec(db driver.Executor, query string, args ...any) int {
	f.Helper()
	result, err := db.ExecContext(f.ctx, query, args...)
	f.ok(err)
	n, err := result.RowsAffected()
	f.ok(err)
	return int(n)
}

// text returns a query's rows, with | between columns and a space between rows.
func (f *fixture) text(db driver.Querier, query string, args ...any) string {
	f.Helper()
	rows, err := db.QueryContext(f.ctx, query, args...)
	f.ok(err)
	return f.read(rows)
}

func (f *fixture) read(rows *sql.Rows) string {
	f.Helper()
	defer rows.Close()
	columns, err := rows.Columns()
	f.ok(err)
	var lines []string
	for rows.Next() {
		cells, dest := make([]string, len(columns)), make([]any, len(columns))
		for i := range dest {
			dest[i] = driver.Into(&cells[i])
		}
		f.ok(rows.Scan(dest...))
		lines = append(lines, strings.Join(cells, "|"))
	}
	f.ok(rows.Err())
	return strings.Join(lines, " ")
}

func (f *fixture) begin() *sql.Tx {
	f.Helper()
	tx, err := f.db.BeginTx(f.ctx, nil)
	f.ok(err)
	return tx
}

func (f *fixture) conn() *sql.Conn {
	f.Helper()
	conn, err := f.db.Conn(f.ctx)
	f.ok(err)
	f.Cleanup(func() { conn.Close() })
	return conn
}

// soon returns a context that ends once a call has had time to start waiting.
func (f *fixture) soon() context.Context {
	ctx, cancel := context.WithTimeout(f.ctx, 100*time.Millisecond)
	f.Cleanup(cancel)
	return ctx
}

func out(dest any) sql.Out   { return sql.Out{Dest: dest} }
func inOut(dest any) sql.Out { return sql.Out{Dest: dest, In: true} }

const (
	itemsTable = "CREATE TABLE items (id NUMBER(9) PRIMARY KEY, name VARCHAR2(20));\n"

	rawQueue = `EXEC DBMS_AQADM.CREATE_QUEUE_TABLE('jobs_qt', 'RAW', sort_list => 'PRIORITY,ENQ_TIME')
EXEC DBMS_AQADM.CREATE_QUEUE('jobs', 'jobs_qt', max_retries => 2)
EXEC DBMS_AQADM.START_QUEUE('jobs')
`

	orderQueue = `CREATE TYPE line_t AS OBJECT (sku VARCHAR2(10), qty NUMBER);
/
CREATE TYPE lines_t AS VARRAY(10) OF line_t;
/
CREATE TYPE order_t AS OBJECT (order_id NUMBER, note VARCHAR2(40), lines lines_t);
/
CREATE TYPE orders_t AS TABLE OF order_t;
/
EXEC DBMS_AQADM.CREATE_QUEUE_TABLE('orders_qt', 'order_t')
EXEC DBMS_AQADM.CREATE_QUEUE('orders', 'orders_qt')
EXEC DBMS_AQADM.START_QUEUE('orders')
`

	jobs   = driver.Queue[string]("jobs")
	orders = driver.Queue[order]("orders")
)

type order struct {
	ID    int    `udt:"ORDER_ID" json:"id"`
	Note  string `udt:"NOTE" json:"remark"`
	Lines []line `udt:"LINES" json:"lines"`
}

type line struct {
	SKU string
	Qty int
}

var anOrder = order{7, "rush", []line{{"a-1", 2}, {"b-2", 1}}}
