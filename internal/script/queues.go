package script

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/internal/script/words"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// The commands about queues are calls of the package AQSH. A program gets all
// that it returns; a person gets what fits on a line.

// queuesQuery leaves out the default exception queues that have nothing to tell.
const queuesQuery = `SELECT DECODE(owner, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'), NULL, owner || '.') || name,
LOWER(status), ready, waiting, expired, processed, subscribers, oldest_seconds
FROM TABLE(SYS.AQSH.QUEUES) WHERE expired > 0 OR SUBSTR(name, 1, 4) <> 'AQ$_'`

func (r *Runner) showQueues(ctx context.Context) error {
	if !r.forPerson() {
		return r.showQuery(ctx, "SELECT * FROM TABLE(SYS.AQSH.QUEUES)")
	}
	rows, err := r.Query(ctx, queuesQuery)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if oldest := &row[len(row)-1]; !oldest.IsNull() {
			*oldest = value.String(report.Age(time.Duration(oldest.Float64() * float64(time.Second))))
		}
	}
	return r.showRows(ctx, "QUEUE STATUS READY WAITING EXPIRED PROCESSED SUBSCRIBERS OLDEST", rows, "There are no queues.")
}

// showRows prints rows under the given headings, each column as wide as its data.
func (r *Runner) showRows(ctx context.Context, headings string, rows [][]value.Value, ifNone string) error {
	if len(rows) == 0 {
		r.out.print("\n" + ifNone + "\n\n")
		return nil
	}
	var columns []session.Column
	for name := range strings.FieldsSeq(headings) {
		columns = append(columns, session.Column{Name: name, Type: value.Any})
	}
	options := r.reportOptions()
	options.LineSize = 1
	_, err := report.Print(ctx, &r.out, session.StaticRows(columns, rows...), &options, r.nls())
	r.out.print("\n")
	return err
}

// takeName reads the name of a queue or a consumer. Double quotes keep their
// meaning; single ones, which come by habit from PL/SQL, are dropped.
func takeName(args *words.Reader) value.Value {
	name, quoted := args.Rest(), false
	if i := strings.IndexFunc(name, func(c rune) bool {
		quoted = quoted != (c == '"')
		return !quoted && (c == ' ' || c == '\t')
	}); i >= 0 {
		name = name[:i]
	}
	*args = *words.New(args.Rest()[len(name):])
	return value.String(strings.Trim(name, "'"))
}

// defaultPeek is how many messages PEEK shows unless it is told.
const defaultPeek = 10

// peekColumn is a column that PEEK shows a person.
type peekColumn struct {
	heading, source string
	usual           func(value.Value) bool // if all its values are, it is left out
}

var peekColumns = []peekColumn{
	{"MSGID", "msgid", value.Value.IsNull},
	{"STATE", "LOWER(state)", value.Value.IsNull},
	{"ENQUEUED", "TO_CHAR(enq_time, 'YYYY-MM-DD HH24:MI:SS')", value.Value.IsNull},
	{"CONSUMERS", "consumers", value.Value.IsNull},
	{"PRIORITY", "priority", func(v value.Value) bool { return v.Int() == 1 }},
	{"CORRELATION", "correlation", value.Value.IsNull},
	{"ATTEMPTS", "attempts", func(v value.Value) bool { return v.Int() == 0 }},
	{"FROM", "original_queue", value.Value.IsNull},
	{"REASON", "LOWER(expiration_reason)", value.Value.IsNull},
	{"PAYLOAD", "preview", value.Value.IsNull},
}

func (r *Runner) peekCommand(ctx context.Context, c call) error {
	queue, consumer, count := takeName(c.args), takeName(c.args), takeName(c.args)
	if _, err := strconv.Atoi(consumer.Str()); err == nil && count.IsNull() {
		consumer, count = value.Null, consumer
	}
	n, err := strconv.Atoi(cmp.Or(count.Str(), strconv.Itoa(defaultPeek)))
	if queue.IsNull() || err != nil || n < 1 || !c.args.Done() {
		return c.usage()
	}
	const from = " FROM TABLE(SYS.AQSH.PEEK(:1, :2, :3))"
	if !r.forPerson() {
		return r.showQuery(ctx, "SELECT msgid, state, consumers, priority, correlation, enq_time, attempts, "+
			"original_queue, expiration_reason, user_data"+from, queue, consumer, value.Int(n))
	}
	var sources []string
	for _, column := range peekColumns {
		sources = append(sources, column.source)
	}
	rows, err := r.Query(ctx, "SELECT "+strings.Join(sources, ", ")+from, queue, consumer, value.Int(n))
	if err != nil {
		return err
	}
	return r.showRows(ctx, dropUsualColumns(rows), rows, "There are no messages; WHY "+strings.TrimSpace(queue.Str()+" "+consumer.Str())+" says more.")
}

// dropUsualColumns takes the columns that say nothing out of PEEK's rows, and
// returns the headings of the rest.
func dropUsualColumns(rows [][]value.Value) (headings string) {
	for i, column := range slices.Backward(peekColumns) {
		if slices.ContainsFunc(rows, func(row []value.Value) bool { return !column.usual(row[i]) }) {
			headings = column.heading + " " + headings
			continue
		}
		for j, row := range rows {
			rows[j] = slices.Delete(row, i, i+1)
		}
	}
	return headings
}

func (r *Runner) whyCommand(ctx context.Context, c call) error {
	queue, consumer := takeName(c.args), takeName(c.args)
	if queue.IsNull() || !c.args.Done() {
		return c.usage()
	}
	const from = " FROM TABLE(SYS.AQSH.WHY(:1, :2))"
	if !r.forPerson() {
		return r.showQuery(ctx, "SELECT *"+from, queue, consumer)
	}
	rows, err := r.Query(ctx, "SELECT explanation"+from, queue, consumer)
	if err != nil {
		return err
	}
	r.out.print("\n")
	for _, row := range rows {
		r.out.print(r.fitToScreen(report.Escape(row[0].Str(), "")) + "\n")
	}
	r.out.print("\n")
	return nil
}

// fitToScreen folds a line of prose between words, if it is bound for a terminal.
func (r *Runner) fitToScreen(prose string) string {
	if r.cfg.ScreenWidth == nil || r.cfg.ScreenWidth() < 20 {
		return prose
	}
	return strings.Join(report.Fold(prose, r.cfg.ScreenWidth()-2, report.WordWrapped), "\n  ")
}

func (r *Runner) redriveCommand(ctx context.Context, c call) error {
	queue := takeName(c.args)
	if filtered := c.args.Take("WHERE"); queue.IsNull() || filtered == c.args.Done() {
		return c.usage()
	}
	if r.sess == nil {
		return errNotConnected()
	}
	result, err := r.sess.Exec(ctx, session.Request{
		Text:  "BEGIN :1 := SYS.AQSH.REDRIVE(:2, :3); END;",
		Binds: []session.Bind{{Type: value.NumberType, Out: true}, {Value: queue}, {Value: value.String(c.args.Rest())}},
	})
	if err != nil {
		return unplaced(err)
	}
	moved := int64(result.Outs[0].Value.Int())
	line := counted(moved, "message", "redriven")
	if r.cfg.Ask != nil && len(r.files) == 0 && moved > 0 && r.set.autoCommit == 0 {
		line += " COMMIT makes it final."
	}
	r.confirm(line)
	return r.autoCommit(ctx, commandBlock)
}
