// Command aqsh runs Oracle Advanced Queuing scripts without Oracle.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/shell"
)

// subcommands make aqsh's subcommands, each of which has a file of its own. The
// context that one runs with ends when the process is told to stop.
var subcommands = []func(*databaseFlags) *cobra.Command{
	newCheckCommand,
	newServeCommand, newStatusCommand,
	newBackupCommand, newRestoreCommand, newVerifyCommand,
	newExportCommand, newImportCommand,
}

// Exit statuses. A script can name others.
const (
	statusFailed = 1
	statusUsage  = 2
)

// exitStatus ends the program with a status whose cause has been reported.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// failure is an error that is not one of usage. A command wraps what goes wrong
// once it has understood its arguments; any other error exits with statusUsage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func main() {
	delayFirstCollection()
	console := shell.NewConsole(os.Stdin, os.Stdout, os.Stderr)
	ctx := console.Watch(context.Background())
	root := newRoot(console)
	root.SetArgs(translateSQLPlusFlags(os.Args[1:]))
	status := statusOf(root.ExecuteContext(ctx))
	if signal, ok := errors.AsType[shell.Signal](context.Cause(ctx)); ok && status != 0 {
		status = signal.Status()
	}
	console.Close()
	os.Exit(status)
}

// statusOf reports err, if it has not been, and returns the exit status.
func statusOf(err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "aqsh:", err)
	if e, ok := errors.AsType[*ora.Error](err); ok && e.Hint() != "" {
		fmt.Fprintln(os.Stderr, "hint:", e.Hint())
	}
	if _, ok := errors.AsType[failure](err); ok {
		return statusFailed
	}
	fmt.Fprintln(os.Stderr, "Run 'aqsh --help' for usage.")
	return statusUsage
}

func newRoot(console *shell.Console) *cobra.Command {
	var db databaseFlags
	var run runFlags
	root := &cobra.Command{
		Use:   "aqsh [flags] [FILE...]",
		Short: "Oracle Advanced Queuing without Oracle",
		Long: `aqsh runs SQL*Plus scripts, PL/SQL and Oracle Advanced Queuing without Oracle.

It runs the files in one session. With none it runs standard input or, on a
terminal, starts a shell. Given a logon or an @FILE it stands in for sqlplus,
with SQL*Plus's error layout and exit status.`,
		Example: `  aqsh --db ./data                       a shell on a database that is kept
  aqsh --virtual-time setup.sql test.sql run scripts in memory, without real waits
  aqsh --db ./data -c 'SHOW QUEUES'      run one command
  aqsh -s scott/tiger @install.sql arg1  SQL*Plus's form`,
		Version:       version(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runScripts(cmd, console, &db, &run, args)
		},
		ValidArgsFunction: completeScripts,
	}
	db.register(root)
	run.register(root)
	root.Flags().BoolP("version", "V", false, "print the version")
	root.InitDefaultCompletionCmd()
	for _, newCommand := range subcommands {
		root.AddCommand(newCommand(&db))
	}
	return root
}

func completeScripts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"sql"}, cobra.ShellCompDirectiveFilterFileExt
}

// version returns the module's version, which the go command stamps on a build.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
