package driver_test

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/aqsh-db/aqsh/driver"
)

const greetings = driver.Queue[string]("greetings")

// The program in the README.
func Example_hello() {
	ctx := context.Background()
	db, err := sql.Open("aq", ":memory:")
	check(err)
	defer db.Close()
	check(greetings.Create(ctx, db, driver.QueueOptions{}))

	// Enqueue as a program written for Oracle would.
	_, err = db.Exec(`DECLARE id RAW(16); BEGIN
	  DBMS_AQ.ENQUEUE('greetings', enqueue_options_t(), message_properties_t(), :1, id);
	END;`, []byte("hello"))
	check(err)

	// Dequeue with no PL/SQL. Pass a *sql.Tx to commit rows with it.
	m, err := greetings.Dequeue(ctx, db, driver.DequeueOptions{})
	check(err)
	fmt.Println(m.Payload)
	// Output: hello
}
