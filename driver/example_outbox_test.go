package driver_test

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/aqsh-db/aqsh/driver"
)

type Email struct {
	ID int64
	To string
}

const mail = driver.Queue[Email]("mail")

func install(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS outbox (
		id NUMBER GENERATED ALWAYS AS IDENTITY PRIMARY KEY, recipient VARCHAR2(200), sent TIMESTAMP)`)
	if err != nil {
		return err
	}
	return mail.Create(ctx, db, driver.QueueOptions{MaxAttempts: 5, RetryDelay: time.Minute})
}

func request(ctx context.Context, tx *sql.Tx, to string) error {
	email := Email{To: to}
	_, err := tx.ExecContext(ctx, "INSERT INTO outbox (recipient) VALUES (:1) RETURNING id INTO :2", to, sql.Out{Dest: &email.ID})
	if err != nil {
		return err
	}
	_, err = mail.Enqueue(ctx, tx, email, driver.EnqueueOptions{})
	return err
}

func work(ctx context.Context, db *sql.DB, send func(Email) error) error {
	return mail.Consume(ctx, db, driver.ConsumeOptions{Workers: 8}, func(ctx context.Context, tx *sql.Tx, m driver.Message[Email]) error {
		if err := send(m.Payload); err != nil {
			return err // it is tried again in a minute
		}
		_, err := tx.ExecContext(ctx, "UPDATE outbox SET sent = SYSTIMESTAMP WHERE id = :1", m.Payload.ID)
		return err
	})
}

// A request writes a row and its message together, and a worker marks the row as
// it removes the message.
func Example_outbox() {
	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(install(ctx, db))

	tx, err := db.BeginTx(ctx, nil)
	check(err)
	check(request(ctx, tx, "ops@example.com"))
	check(tx.Commit())

	running, shutdown := context.WithCancel(ctx) // a service would use signal.NotifyContext
	defer shutdown()
	check(work(running, db, func(email Email) error {
		fmt.Println("sending to", email.To)
		shutdown()
		return nil
	}))

	var sent int
	check(db.QueryRowContext(ctx, "SELECT COUNT(sent) FROM outbox").Scan(&sent))
	fmt.Println(sent, "sent")
	// Output:
	// sending to ops@example.com
	// 1 sent
}
