package driver_test

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/driver"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A queue of Go values, with no PL/SQL. Name a directory in place of :memory:
// to keep it.
func Example() {
	type Email struct{ To, Subject string }
	const outbox = driver.Queue[Email]("outbox")

	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(outbox.Create(ctx, db, driver.QueueOptions{}))

	_, err = outbox.Enqueue(ctx, db, Email{"all@example.com", "Newsletter"}, driver.EnqueueOptions{Priority: 9})
	check(err)
	_, err = outbox.Enqueue(ctx, db, Email{"ops@example.com", "Disk full"}, driver.EnqueueOptions{Priority: 1})
	check(err)

	for {
		m, err := outbox.Dequeue(ctx, db, driver.DequeueOptions{})
		if errors.Is(err, driver.ErrNoMessage) {
			break
		}
		check(err)
		fmt.Println(m.Payload.Subject)
	}
	// Output:
	// Disk full
	// Newsletter
}

// The calls that a program makes on Oracle run as they are. Structs stand for
// objects and option records, and outputs need no size.
func Example_plsql() {
	type Order struct {
		ID   int    `udt:"ORDER_ID"`
		Item string `udt:"ITEM"`
	}
	type Properties struct{ Correlation string }

	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(driver.RunScriptFile(ctx, db, os.DirFS("testdata"), "schema.sql", driver.ScriptOptions{}))

	var id []byte
	_, err = db.ExecContext(ctx, `BEGIN DBMS_AQ.ENQUEUE('orders', DBMS_AQ.ENQUEUE_OPTIONS_T(), :1, :2, :3); END;`,
		Properties{Correlation: "web"}, Order{42, "teapot"}, sql.Out{Dest: &id})
	check(err)

	const dequeue = `BEGIN DBMS_AQ.DEQUEUE('orders', DBMS_AQ.DEQUEUE_OPTIONS_T(wait => DBMS_AQ.NO_WAIT), :1, :2, :3); END;`
	var properties Properties
	var order Order
	_, err = db.ExecContext(ctx, dequeue, sql.Out{Dest: &properties}, sql.Out{Dest: &order}, sql.Out{Dest: &id})
	check(err)
	fmt.Println(order, properties.Correlation)

	_, err = db.ExecContext(ctx, dequeue, sql.Out{Dest: &properties}, sql.Out{Dest: &order}, sql.Out{Dest: &id})
	if e, ok := errors.AsType[*driver.Error](err); ok {
		fmt.Println(e.Code())
	}
	// Output:
	// {42 teapot} web
	// 25228
}

// A row and its message commit together or not at all.
func ExampleQueue_Enqueue() {
	const signups = driver.Queue[string]("signups")

	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(signups.Create(ctx, db, driver.QueueOptions{}))
	_, err = db.ExecContext(ctx, "CREATE TABLE accounts (name VARCHAR2(30) PRIMARY KEY)")
	check(err)

	signUp := func(name string) error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // it has nothing to do after a commit
		if _, err := signups.Enqueue(ctx, tx, name, driver.EnqueueOptions{}); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "INSERT INTO accounts VALUES (:1)", name); err != nil {
			return err
		}
		return tx.Commit()
	}
	check(signUp("first"))
	fmt.Println("refused:", errors.Is(signUp("first"), driver.ErrDuplicateKey))

	batch, err := signups.DequeueBatch(ctx, db, 100, driver.DequeueOptions{})
	check(err)
	fmt.Println("messages:", len(batch))
	// Output:
	// refused: true
	// messages: 1
}

func ExampleQueue_Consume() {
	type Order struct {
		OrderID int
		Item    string
	}
	const orders = driver.Queue[Order]("orders")

	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(driver.RunScriptFile(ctx, db, os.DirFS("testdata"), "schema.sql", driver.ScriptOptions{}))
	_, err = orders.Enqueue(ctx, db, Order{42, "teapot"}, driver.EnqueueOptions{})
	check(err)

	running, shutdown := context.WithCancel(ctx) // a service would use signal.NotifyContext
	defer shutdown()
	opts := driver.ConsumeOptions{Workers: 4, OnError: func(err error) { fmt.Println("failed:", errors.Unwrap(err)) }}
	check(orders.Consume(running, db, opts, func(ctx context.Context, tx *sql.Tx, m driver.Message[Order]) error {
		if _, err := tx.ExecContext(ctx, "INSERT INTO shipments VALUES (:1)", m.Payload.OrderID); err != nil {
			return err
		}
		if m.Attempts == 0 {
			return errors.New("the courier is busy") // the row is undone, and the message comes again
		}
		shutdown()
		return nil
	}))

	var shipments int
	check(db.QueryRowContext(ctx, "SELECT COUNT(*) FROM shipments").Scan(&shipments))
	fmt.Println("shipments:", shipments)
	// Output:
	// failed: the courier is busy
	// shipments: 1
}

func ExampleQueue_Subscribe() {
	const alerts = driver.Queue[string]("alerts")

	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(alerts.Create(ctx, db, driver.QueueOptions{MultipleConsumers: true}))
	check(alerts.Subscribe(ctx, db, "archive", ""))
	check(alerts.Subscribe(ctx, db, "pager", "priority < 0"))

	_, err = alerts.EnqueueBatch(ctx, db, []string{"login", "logout"}, driver.EnqueueOptions{})
	check(err)
	_, err = alerts.Enqueue(ctx, db, "fire", driver.EnqueueOptions{Priority: -1})
	check(err)

	for _, consumer := range []string{"archive", "pager"} {
		batch, err := alerts.DequeueBatch(ctx, db, 10, driver.DequeueOptions{Consumer: consumer})
		check(err)
		fmt.Println(consumer, len(batch), batch[0].Payload)
	}
	// Output:
	// archive 3 fire
	// pager 1 fire
}

// A test covers a day's delay without sleeping.
func ExampleAdvance() {
	const reminders = driver.Queue[string]("reminders")

	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(reminders.Create(ctx, db, driver.QueueOptions{}))
	_, err = reminders.Enqueue(ctx, db, "renew", driver.EnqueueOptions{Delay: 24 * time.Hour})
	check(err)

	_, err = reminders.Dequeue(ctx, db, driver.DequeueOptions{})
	fmt.Println("too early:", errors.Is(err, driver.ErrNoMessage))

	check(driver.Advance(ctx, db, 24*time.Hour))
	m, err := reminders.Dequeue(ctx, db, driver.DequeueOptions{})
	check(err)
	fmt.Println(m.Payload)
	// Output:
	// too early: true
	// renew
}

func ExampleRunScript() {
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()

	script := strings.NewReader(`SET SERVEROUTPUT ON FEEDBACK OFF VERIFY OFF
EXEC DBMS_OUTPUT.PUT_LINE('Installing &version')
SELECT * FROM missing;`)
	err = driver.RunScript(context.Background(), db, script, driver.ScriptOptions{
		Output: os.Stdout, Defines: map[string]string{"version": "2.1"},
	})
	place, _, _ := strings.Cut(err.Error(), ": table")
	fmt.Println(place)
	// Output:
	// Installing 2.1
	// script:3:15: ORA-00942
}

func ExampleNewConnector() {
	connector, err := driver.NewConnector(driver.Config{
		DSN:       ":memory:",
		User:      "billing",
		OnConnect: []string{"ALTER SESSION SET TIME_ZONE = 'UTC'"},
	})
	check(err)
	db := sql.OpenDB(connector)
	defer db.Close()

	var user, zone string
	check(db.QueryRow("SELECT USER, SESSIONTIMEZONE FROM dual").Scan(&user, &zone))
	fmt.Println(user, zone)
	// Output: BILLING UTC
}

func ExampleWrapRows() {
	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()

	var cursor sqldriver.Rows
	_, err = db.ExecContext(ctx, "BEGIN OPEN :1 FOR SELECT LEVEL * 10 FROM dual CONNECT BY LEVEL <= 2; END;", sql.Out{Dest: &cursor})
	check(err)
	rows, err := driver.WrapRows(ctx, db, cursor)
	check(err)
	defer rows.Close()
	for rows.Next() {
		var n int
		check(rows.Scan(&n))
		fmt.Println(n)
	}
	check(rows.Err())
	// Output:
	// 10
	// 20
}

func ExampleInto() {
	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(driver.RunScriptFile(ctx, db, os.DirFS("testdata"), "schema.sql", driver.ScriptOptions{}))

	var order struct {
		OrderID int
		Item    string
	}
	check(db.QueryRowContext(ctx, "SELECT order_t(42, 'teapot') FROM dual").Scan(driver.Into(&order)))
	fmt.Printf("%+v\n", order)
	// Output: {OrderID:42 Item:teapot}
}
