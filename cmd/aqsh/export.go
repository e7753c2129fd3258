package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/aqsh-db/aqsh/internal/session"
)

func newExportCommand(db *databaseFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "export QUEUE",
		Short: "Write a queue's messages as JSON Lines",
		Long: `Export writes the messages that have yet to be consumed to standard output, one
to a line, with their properties and in the order of delivery. They stay in the
queue.`,
		Example:           "  aqsh export --db ./data shop.orders > orders.jsonl",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return db.withExisting(cmd, func(ctx context.Context, sess session.Session) error {
				_, err := sess.Operate(ctx, session.Operation{Kind: session.Export, Queue: args[0]}, nil, os.Stdout)
				return err
			})
		},
	}
}

func newImportCommand(db *databaseFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "import QUEUE",
		Short: "Enqueue messages from JSON Lines",
		Long: `Import enqueues a message for each line of standard input, in one transaction.
If a line is bad it names that line, and enqueues nothing.`,
		Example: `  aqsh import --db ./data shop.orders < orders.jsonl
  echo '{"payload": {"id": 7}, "priority": 2}' | aqsh import --db ./data shop.orders`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return db.withExisting(cmd, func(ctx context.Context, sess session.Session) error {
				return importInto(ctx, sess, args[0])
			})
		},
	}
}

func importInto(ctx context.Context, sess session.Session, queue string) error {
	bar := newProgress("Importing", sizeOf(os.Stdin))
	sum, err := sess.Operate(ctx, session.Operation{Kind: session.Import, Queue: queue}, io.TeeReader(interruptible(ctx, os.Stdin), bar), nil)
	if bar.Erase(); err != nil {
		return fmt.Errorf("nothing was imported: %w", err)
	}
	if err := sess.Commit(ctx); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Imported %s.\n", count(sum.Messages, "message"))
	return nil
}
