package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/aqsh-db/aqsh/internal/check"
	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/script/report"
)

func newCheckCommand(db *databaseFlags) *cobra.Command {
	var flags scriptFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Say what in some scripts would not run, without running them",
		Long: `Check reads the files in order, as if they were run on a new database. It lists
their errors, what aqsh does not support, the clauses that it would ignore, and
common queuing mistakes. It runs nothing, opens no database, and exits with
status 1 if anything would not run.

In place of the files it takes what sqlplus would: [LOGON] @FILE [ARG...].`,
		Example: `  aqsh check setup.sql send.sql
  aqsh check --format json --define schema=app install.sql
  aqsh check / as sysdba @install.sql arg1`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return checkScripts(cmd, db, &flags, args)
		},
		ValidArgsFunction: completeScripts,
	}
	flags.register(cmd)
	cmd.Flags().Lookup("format").Usage = "print the findings as `table|json`"
	return cmd
}

func checkScripts(cmd *cobra.Command, db *databaseFlags, flags *scriptFlags, args []string) error {
	target, err := db.target(cmd)
	if err != nil {
		return err
	}
	cfg, err := flags.config()
	if err != nil {
		return err
	}
	if cfg.Format == report.CSV {
		return errors.New("--format: check prints table or json")
	}
	p, err := newCheckPlan(args, script.Logon{Login: target.Login})
	if err != nil {
		return err
	}
	findings, err := check.Run(cmd.Context(), check.Config{
		Login: p.logon.Login, Start: p.script, Compatible: target.Compatible,
		Encoding: cfg.Encoding, Defines: cfg.Defines, AllowHost: cfg.AllowHost, Open: openScript,
	}, p.files...)
	if err != nil {
		return failure{err}
	}
	write := findings.WriteText
	if cfg.Format == report.JSON {
		write = findings.WriteJSON
	}
	if err := write(os.Stdout); err != nil {
		return failure{err}
	}
	if findings.Failed() {
		return exitStatus(statusFailed)
	}
	return nil
}

// newCheckPlan is newPlan for a check, which has no use for a logon alone and
// always begins with a session.
func newCheckPlan(args []string, logon script.Logon) (plan, error) {
	if !slices.ContainsFunc(args, isStart) {
		return plan{files: args, logon: &logon}, checkFiles(args)
	}
	p, err := newPlan(args, nil, logon)
	p.logon = cmp.Or(p.logon, &logon)
	return p, err
}

// openScript opens a file or, for "-", standard input.
func openScript(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}
