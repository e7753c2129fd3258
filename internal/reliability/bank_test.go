package reliability

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/interp"
)

// bankSchema moves money from a row to a queue, by propagation to a second queue,
// and from there to another row, while a callback audits each transfer. A transfer's
// id is no unique key in the logs, so that anything done twice shows. Their serial is,
// so that a number given out twice does.
const bankSchema = `CREATE TYPE payment AS OBJECT (id NUMBER, padding CLOB)
/
CREATE TABLE accounts (id NUMBER PRIMARY KEY, balance NUMBER)
/
CREATE TABLE sent (id NUMBER, amount NUMBER, serial NUMBER GENERATED ALWAYS AS IDENTITY PRIMARY KEY)
/
CREATE TRIGGER debit AFTER INSERT ON sent FOR EACH ROW
BEGIN
  UPDATE accounts SET balance = balance - :new.amount WHERE id = MOD(TRUNC(:new.id / 100), 4);
END;
/
CREATE TABLE received (id NUMBER)
/
CREATE TABLE audited (id NUMBER)
/
CREATE PROCEDURE transfer(id NUMBER, pages NUMBER) IS
  padding CLOB;
  msgid   RAW(16);
BEGIN
  FOR i IN 1 .. pages LOOP padding := padding || RPAD(id, 32000, '.'); END LOOP;
  INSERT INTO sent (id, amount) VALUES (transfer.id, MOD(transfer.id, 97));
  dbms_aq.enqueue('outbox', dbms_aq.enqueue_options_t(), dbms_aq.message_properties_t(), payment(id, padding), msgid);
END;
/
CREATE FUNCTION receive(seconds NUMBER) RETURN NUMBER IS
  properties dbms_aq.message_properties_t;
  p          payment;
  msgid      RAW(16);
  nothing    EXCEPTION;
  PRAGMA EXCEPTION_INIT(nothing, -25228);
BEGIN
  dbms_aq.dequeue('inbox', dbms_aq.dequeue_options_t(wait => seconds), properties, p, msgid);
  UPDATE accounts SET balance = balance + MOD(p.id, 97) WHERE id = MOD(p.id, 5);
  INSERT INTO received VALUES (p.id);
  RETURN p.id;
EXCEPTION WHEN nothing THEN RETURN NULL;
END;
/
CREATE PROCEDURE audit_one(context RAW, reginfo sys.aq$_reg_info, descr sys.aq$_descriptor, payload RAW, payloadl NUMBER) IS
  properties dbms_aq.message_properties_t;
  p          payment;
  msgid      RAW(16);
BEGIN
  dbms_aq.dequeue('outbox', dbms_aq.dequeue_options_t(consumer_name => 'auditor', msgid => descr.msg_id), properties, p, msgid);
  INSERT INTO audited VALUES (p.id);
END;
/
BEGIN
  INSERT INTO accounts SELECT LEVEL - 1, 0 FROM dual CONNECT BY LEVEL <= 5;
  dbms_aqadm.create_queue_table('outbox_qt', 'payment', multiple_consumers => TRUE);
  dbms_aqadm.create_queue('outbox', 'outbox_qt');
  dbms_aqadm.start_queue('outbox');
  dbms_aqadm.create_queue_table('inbox_qt', 'payment');
  dbms_aqadm.create_queue('inbox', 'inbox_qt', max_retries => 1000000);
  dbms_aqadm.start_queue('inbox');
  dbms_aqadm.add_subscriber('outbox', sys.aq$_agent(NULL, 'inbox', NULL));
  dbms_aqadm.add_subscriber('outbox', sys.aq$_agent('auditor', NULL, NULL));
  dbms_aqadm.schedule_propagation('outbox', latency => 0);
  dbms_aq.register(sys.aq$_reg_info_list(
    sys.aq$_reg_info('outbox:auditor', dbms_aq.namespace_aq, 'plsql://audit_one', NULL, dbms_aq.ntfn_qos_reliable, 0)), 1);
  COMMIT;
END;`

// A batch is the transfers of one transaction. Batch b has the ids from b*100 on.
const batchSpan = 100

// What a transfer's id decides.
func amountOf(id int) int { return id % 97 }
func payerOf(id int) int  { return id / batchSpan % 4 }
func payeeOf(id int) int  { return id % 5 }

func sendBatch(c client, batch, size, pages int) error {
	return c.exec("BEGIN FOR i IN 0 .. :n - 1 LOOP transfer(:first + i, :pages); END LOOP; COMMIT; END;",
		strconv.Itoa(size), strconv.Itoa(batch*batchSpan), strconv.Itoa(pages))
}

func init() { roles["bank"] = runBank }

// runBank keeps the bank busy until it is killed, something fails or its input
// ends. It tells the ledger what it is about to do and what it has done.
func runBank(args []string) error {
	round, err := strconv.Atoi(args[1])
	if err != nil {
		return err
	}
	db, err := open(interp.Config{Dir: args[0]})
	if err != nil {
		return err
	}
	ended := make(chan error)
	go func() {
		_, err := io.Copy(io.Discard, os.Stdin)
		ended <- err
	}()
	for worker := range 5 {
		go func() {
			c, err := db.connect()
			if err == nil && worker < 3 {
				err = produce(c, (round*3+worker)*100_000)
			} else if err == nil {
				err = consume(c)
			}
			ended <- err
		}()
	}
	return <-ended
}

func produce(c client, first int) error {
	r := newRand(uint64(first))
	for batch := first; ; batch++ {
		size, pages := oneOf(r, 1, 1, 2, 5), oneOf(r, 0, 0, 0, 1)
		if r.IntN(40) == 0 {
			size, pages = 16, 5 // too large for one of Badger's transactions
		}
		if r.IntN(10) == 0 { // the ledger will find it if it stays
			if err := c.exec("BEGIN transfer(:id, 0); ROLLBACK; END;", strconv.Itoa((batch+1)*batchSpan-1)); err != nil {
				return err
			}
		}
		fmt.Println("sending", batch, size)
		if err := sendBatch(c, batch, size, pages); err != nil {
			return err
		}
		fmt.Println("sent", batch)
	}
}

func consume(c client) error {
	for n := 1; ; n++ {
		id, err := c.eval("receive(1)")
		if err == nil && n%10 == 0 {
			id, err = "", c.exec("ROLLBACK")
		}
		if err := errors.Join(err, c.exec("COMMIT")); err != nil {
			return err
		}
		if id != "" {
			fmt.Println("received", id)
		}
	}
}

// ledger is what the bank has told the outside world since the last audit.
type ledger struct {
	attempted map[int]int // the size of each batch
	sent      map[int]bool
	received  map[int]int // how often each transfer
	balances  [5]int      // at the last audit

	transfers int // audited so far
}

func newLedger() *ledger {
	return &ledger{attempted: map[int]int{}, sent: map[int]bool{}, received: map[int]int{}}
}

func (l *ledger) note(line string) {
	var verb string
	var n, size int
	_, _ = fmt.Sscan(line, &verb, &n, &size) // only "sending" has all three
	switch verb {
	case "sending":
		l.attempted[n] = size
	case "sent":
		l.sent[n] = true
	case "received":
		l.received[n]++
	}
}

// books are how often the database has each transfer in each place.
type books struct{ sent, queued, received, audited map[int]int }

func readBooks(db *database) (b books, err error) {
	count := func(query string) map[int]int {
		rows, queryErr := db.rows(query)
		counts := map[int]int{}
		for _, row := range rows {
			id, _ := strconv.Atoi(row)
			counts[id]++
		}
		err = errors.Join(err, queryErr)
		return counts
	}
	b = books{
		count("SELECT id FROM sent"), count("SELECT t.user_data.id FROM inbox_qt t"),
		count("SELECT id FROM received"), count("SELECT id FROM audited"),
	}
	return b, err
}

// audit checks a bank that nobody has open, and then clears its books.
func (l *ledger) audit(dir string) error {
	db, err := open(interp.Config{Dir: dir})
	if err != nil {
		return err
	}
	defer db.Close()
	if err := errors.Join(db.advance(0), db.verify()); err != nil {
		return err
	}
	b, err := readBooks(db)
	if err != nil {
		return err
	}
	if err := errors.Join(l.checkBatches(b), l.checkTransfers(b), l.checkBalances(db, b)); err != nil {
		return err
	}
	l.transfers += len(b.sent)
	clear(l.attempted)
	clear(l.sent)
	clear(l.received)
	return errors.Join(db.exec(`BEGIN
		DELETE FROM sent; DELETE FROM received; DELETE FROM audited; DELETE FROM inbox_qt; COMMIT; END;`), db.Close())
}

// checkBatches checks that each is whole or absent, and whole if it was acknowledged.
func (l *ledger) checkBatches(b books) error {
	sizes := map[int]int{}
	for id, n := range b.sent {
		sizes[id/batchSpan] += n
	}
	for batch := range l.sent {
		sizes[batch] += 0
	}
	for batch, size := range sizes {
		if size != l.attempted[batch] {
			return fmt.Errorf("batch %d has %d of its %d transfers", batch, size, l.attempted[batch])
		}
	}
	return nil
}

// checkTransfers checks that each was audited once and is in exactly one place.
func (l *ledger) checkTransfers(b books) error {
	for _, place := range []map[int]int{b.sent, b.queued, b.received, b.audited, l.received} {
		for id := range maps.Keys(place) {
			if b.sent[id] != 1 || b.audited[id] != 1 || b.queued[id]+b.received[id] != 1 || l.received[id] > b.received[id] {
				return fmt.Errorf("transfer %d was sent %d times, audited %d, is queued %d, and was received %d with %d acknowledged",
					id, b.sent[id], b.audited[id], b.queued[id], b.received[id], l.received[id])
			}
		}
	}
	return nil
}

func (l *ledger) checkBalances(db *database, b books) error {
	for id := range b.sent {
		l.balances[payerOf(id)] -= amountOf(id)
		l.balances[payeeOf(id)] += amountOf(id) * b.received[id]
	}
	got, err := db.rows("SELECT balance FROM accounts ORDER BY id")
	if want := strings.Fields(strings.Trim(fmt.Sprint(l.balances), "[]")); err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("the balances are %v, want %v", got, want)
	}
	return err
}

// patience bounds a wait for something that should take a moment.
const patience = 5 * time.Minute
