package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/store"
)

// kept returns the target of a command that makes no sense in memory.
func (f *databaseFlags) kept(cmd *cobra.Command) (connect.Target, error) {
	target, err := f.target(cmd)
	if err == nil && target.InMemory() {
		err = fmt.Errorf("%s needs a database that is kept; name one with --db or AQSH_DB", cmd.Name())
	}
	return target, err
}

// existing is like kept, for a command that must not create the database. A
// backup of a misspelt directory would otherwise succeed, and hold nothing.
func (f *databaseFlags) existing(cmd *cobra.Command) (connect.Target, error) {
	target, err := f.kept(cmd)
	if target.Postgres != nil {
		target.Postgres.MustExist = true
	}
	if err == nil && target.Dir != "" {
		if err := store.MustExist(target.Dir); err != nil {
			return target, failure{err}
		}
	}
	return target, err
}

// withExisting opens the database, gives work a session of the user, and closes
// both. What work leaves uncommitted is rolled back.
func (f *databaseFlags) withExisting(cmd *cobra.Command, work func(context.Context, session.Session) error) error {
	target, err := f.existing(cmd)
	if err != nil {
		return err
	}
	db, err := connect.Open(target)
	if err != nil {
		return failure{err}
	}
	sess, err := db.Connect(cmd.Context(), target.Login)
	if err == nil {
		err = cmp.Or(work(cmd.Context(), sess), sess.Close())
	}
	if err = cmp.Or(err, db.Close()); err != nil {
		return failure{err}
	}
	return nil
}

// interruptible returns r with reads that end when ctx does, as those of a pipe
// or a terminal do not.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func count(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
}
