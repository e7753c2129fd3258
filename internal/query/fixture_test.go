package query_test

import (
	"context"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/interp"
	"github.com/aqsh-db/aqsh/parser"
)

// open returns a database that is closed when the test ends. It is in memory if dir is empty.
func open(tb testing.TB, dir string) *interp.DB {
	tb.Helper()
	db, err := interp.Open(interp.Config{Dir: dir})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := db.Close(); err != nil {
			tb.Error(err)
		}
	})
	return db
}

// client is a session. Only exec and query may be called off the test's goroutine.
type client struct {
	session.Session
	tb  testing.TB
	ctx context.Context
}

func connect(tb testing.TB, db *interp.DB) *client {
	tb.Helper()
	s, err := db.Connect(tb.Context(), session.Login{Owner: true})
	if err != nil {
		tb.Fatal(err)
	}
	return &client{s, tb, tb.Context()}
}

func request(text string, args []int) session.Request {
	req := session.Request{Text: text}
	for _, n := range args {
		req.Binds = append(req.Binds, session.Bind{Value: value.Int(n)})
	}
	return req
}

func (c *client) exec(text string, args ...int) error {
	_, err := c.Exec(c.ctx, request(text, args))
	return err
}

// query returns rows with | between columns, and a space between rows.
func (c *client) query(text string, args ...int) (string, error) {
	res, err := c.Exec(c.ctx, request(text, args))
	if err != nil {
		return "", err
	}
	defer res.Rows.Close()
	var rows []string
	for {
		row, err := res.Rows.Next(c.ctx)
		if row == nil {
			return strings.Join(rows, " "), err
		}
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i], err = value.Text(v, c.Status().NLS); err != nil {
				return "", err
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
}

// run runs the statements of a script, which must all succeed.
func (c *client) run(script string) {
	c.tb.Helper()
	splitter := parser.NewSplitter(script)
	for piece, ok := splitter.Next(); ok; piece, ok = splitter.Next() {
		res, err := c.Exec(c.ctx, session.Request{Text: piece.Text})
		if res.Unit != nil && res.Unit.Errors != nil {
			err = res.Unit.Errors[0]
		}
		if err != nil {
			c.tb.Fatalf("%s: %v", piece.Text, err)
		}
	}
}

func (c *client) expect(want, text string) {
	c.tb.Helper()
	if got, err := c.query(text); err != nil || got != want {
		c.tb.Fatalf("%s\ngot %q, %v; want %q", text, got, err, want)
	}
}
