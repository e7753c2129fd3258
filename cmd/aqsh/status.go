package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/dashboard"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/stats"
)

type statusFlags struct {
	watch    bool
	interval time.Duration
	format   string
}

func newStatusCommand(db *databaseFlags) *cobra.Command {
	var f statusFlags
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the depth of each queue, the sessions and what has failed",
		Long: `Status shows a database, which may be in use, and the queues in it that the user
has a right on. With --watch it draws their depth and rates until Ctrl-C.`,
		Example: "  aqsh status --db ./data\n  aqsh status --db aq://aq:secret@localhost/main --watch",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return f.run(cmd, db) },
	}
	cmd.Flags().BoolVarP(&f.watch, "watch", "w", false, "keep showing depth and rates, as sparklines")
	cmd.Flags().DurationVar(&f.interval, "interval", time.Second, "how often --watch looks")
	cmd.Flags().StringVar(&f.format, "format", "table", "print a `table|json`")
	offer(cmd, "format", "table", "json")
	return cmd
}

func (f *statusFlags) run(cmd *cobra.Command, flags *databaseFlags) error {
	switch {
	case f.format != "table" && f.format != "json":
		return fmt.Errorf("--format: want table or json, not %q", f.format)
	case f.interval < 10*time.Millisecond:
		return errors.New("--interval: want 10ms or more")
	}
	target, err := flags.existing(cmd)
	if err != nil {
		return err
	}
	db, err := connect.Open(target)
	if err != nil {
		return failure{err}
	}
	read := func(ctx context.Context) (stats.Database, error) { return session.ReadStatsAs(ctx, db, target.Login) }
	if err := cmp.Or(f.show(cmd.Context(), read), db.Close()); err != nil {
		return failure{err}
	}
	return nil
}

func (f *statusFlags) show(ctx context.Context, read func(context.Context) (stats.Database, error)) error {
	figures, err := read(ctx)
	if err != nil {
		return err
	}
	display := f.display()
	if err := display(figures, nil); err != nil || !f.watch {
		return err
	}
	for tick := time.Tick(f.interval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		// A database that goes away may come back, as a server does when restarted.
		if figures, err = read(ctx); ctx.Err() == nil {
			if err := display(figures, err); err != nil {
				return err
			}
		}
	}
}

// display returns what shows the figures, or why they could not be read.
func (f *statusFlags) display() func(stats.Database, error) error {
	switch {
	case f.format == "json":
		return func(figures stats.Database, trouble error) error {
			if trouble != nil {
				fmt.Fprintln(os.Stderr, "aqsh:", trouble)
				return nil
			}
			return json.NewEncoder(os.Stdout).Encode(figures)
		}
	case f.watch:
		return dashboard.NewWatch(os.Stdout, screenSize).Show
	}
	return func(figures stats.Database, _ error) error { return dashboard.Print(os.Stdout, figures) }
}

// screenSize is zero unless standard output can be drawn on again and again.
func screenSize() (width, height int) {
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && os.Getenv("TERM") != "dumb" {
		return width, height
	}
	return 0, 0
}
