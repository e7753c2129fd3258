package driver_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/aqsh-db/aqsh/driver"
)

const requests = driver.Queue[[]byte]("requests")

func sendOnce(ctx context.Context, db *sql.DB, requestID string, payload []byte) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()                                                                  //nolint:errcheck // it has nothing to do after a commit
	_, err = tx.ExecContext(ctx, "INSERT INTO sent (request_id) VALUES (:1)", requestID) // its primary key
	if errors.Is(err, driver.ErrDuplicateKey) {
		return nil // an earlier try did commit
	}
	if err == nil {
		_, err = requests.Enqueue(ctx, tx, payload, driver.EnqueueOptions{})
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}

// A unique row makes it safe to repeat a commit whose outcome is unknown.
func Example_sendOnce() {
	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(requests.Create(ctx, db, driver.QueueOptions{}))
	_, err = db.ExecContext(ctx, "CREATE TABLE sent (request_id VARCHAR2(40) PRIMARY KEY)")
	check(err)

	check(sendOnce(ctx, db, "request 7", []byte("bake")))
	check(sendOnce(ctx, db, "request 7", []byte("bake"))) // as after ErrOutcomeUnknown

	batch, err := requests.DequeueBatch(ctx, db, 10, driver.DequeueOptions{})
	check(err)
	fmt.Println(len(batch))
	// Output: 1
}
