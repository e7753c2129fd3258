package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/shell"
)

// The names under which errors in scripts that are not files are placed.
const (
	stdinName   = "<stdin>"
	commandName = "<command>"
)

// stdinPatience is how long SQL*Plus's form waits, after its @FILE, for more on
// standard input. A CI job often leaves a pipe there that never says anything.
const stdinPatience = 100 * time.Millisecond

// plan is what the command line asks to be run.
type plan struct {
	commands []string
	files    []string

	sqlplus bool
	logon   *script.Logon // nil for /nolog
	named   bool          // the command line gave a logon
	script  []string      // @FILE and its arguments
}

// newPlan reads the arguments. A first one that is not a file is a logon.
func newPlan(args, commands []string, logon script.Logon) (plan, error) {
	p := plan{commands: commands, logon: &logon}
	if len(args) == 0 || isFile(args[0]) {
		if p.files = args; len(args) > 0 && len(commands) > 0 {
			return p, errors.New("give either -c or files, not both")
		}
		return p, checkFiles(args)
	}
	p.sqlplus = true
	at := slices.IndexFunc(args, isStart)
	if at >= 0 {
		args, p.script = args[:at], slices.Clone(args[at:])
		if p.script[0] = p.script[0][1:]; p.script[0] == "" { // @ file
			p.script = p.script[1:]
		}
		if len(p.script) == 0 {
			return p, errors.New("@ needs the name of a script")
		}
	}
	switch text := strings.Join(args, " "); {
	case strings.EqualFold(text, "/nolog"):
		p.logon = nil
	case text != "":
		given, err := script.ParseLogon(text)
		if err != nil {
			return p, errors.New("the first argument is neither a file nor a logon, which is user[/password][@identifier] [AS SYSDBA]; a script after a logon needs an @")
		}
		if given.Owner = true; given.User != "" || given.SysDBA {
			p.logon = &given
		}
		p.named = true
	}
	return p, nil
}

func isStart(arg string) bool { return strings.HasPrefix(arg, "@") }

func isFile(arg string) bool {
	if arg == "-" || !isStart(arg) && strings.HasSuffix(strings.ToLower(arg), ".sql") {
		return true
	}
	info, err := os.Stat(arg)
	return err == nil && arg != "/" && (!info.IsDir() || strings.ContainsAny(arg, `./\`))
}

// checkFiles finds a misspelt name before the files ahead of it have run.
func checkFiles(names []string) error {
	for _, name := range names {
		switch info, err := os.Stat(name); {
		case name == "-":
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		case info.IsDir():
			return fmt.Errorf("%s is a directory; to open it as a database, write --db %[1]s", name)
		}
	}
	return nil
}

func runScripts(cmd *cobra.Command, console *shell.Console, db *databaseFlags, flags *runFlags, args []string) error {
	target, err := db.target(cmd)
	if err != nil {
		return err
	}
	cfg, err := flags.config()
	if err != nil {
		return err
	}
	p, err := newPlan(args, flags.commands, script.Logon{Login: target.Login})
	if p.sqlplus && len(p.script) == 0 {
		warnOfSlip(cmd, args[0])
	}
	if err != nil {
		return err
	}
	if p.named && target.InMemory() && !p.logon.Remote() {
		warnOfMemory()
	}
	if cfg.Database, err = connect.Open(target); err != nil {
		return failure{err}
	}
	if p.named && target.InMemory() && p.logon.Remote() {
		cfg.Database = standby{cfg.Database, sync.OnceFunc(warnOfMemory)}
	}
	cfg.SQLPlus, cfg.Dial = p.sqlplus, connect.Dial
	console.Configure(&cfg)

	ctx := cmd.Context()
	runner := script.New(cfg)
	p.run(ctx, runner, console, shell.Options{Version: version(), Dir: target.Name(), Silent: cfg.Silent, SQLPlus: p.sqlplus})
	status := runner.Finish(ctx)
	if ctx.Err() != nil { // it rolled back, whatever status the script had chosen
		status = statusFailed
	}
	if err := cfg.Database.Close(); err != nil {
		return failure{err}
	}
	return exitStatus(status)
}

// warnOfSlip speaks up about a logon that looks like a misspelt subcommand.
func warnOfSlip(root *cobra.Command, logon string) {
	root.SuggestionsMinimumDistance = 2
	if near := root.SuggestionsFor(logon); len(near) > 0 {
		fmt.Fprintf(os.Stderr, "aqsh: %s is taken for a user's name; did you mean aqsh %s?\n", logon, near[0])
	}
}

func warnOfMemory() {
	fmt.Fprintln(os.Stderr, "aqsh: the database is :memory:, so nothing will be kept; name a directory with --db or AQSH_DB")
}

// standby is the database in memory of a run that began on a server. A CONNECT
// that names no server comes here, which its author may not expect.
type standby struct {
	session.Database
	warn func()
}

func (s standby) Connect(ctx context.Context, login session.Login) (session.Session, error) {
	s.warn()
	return s.Database.Connect(ctx, login)
}

func (p *plan) run(ctx context.Context, runner *script.Runner, console *shell.Console, opts shell.Options) {
	if p.logon != nil {
		runner.Connect(ctx, *p.logon)
	}
	going := func() bool { return !runner.Done() && ctx.Err() == nil }
	var patience time.Duration
	if len(p.script) > 0 && going() {
		runner.Start(ctx, p.script[0], p.script[1:])
		patience = stdinPatience
	}
	for _, text := range p.commands {
		runner.RunText(ctx, commandName, text)
	}
	for _, name := range p.files {
		if name == "-" {
			runner.RunStream(ctx, stdinName, os.Stdin, 0)
		} else if going() {
			runner.RunFile(ctx, name)
		}
	}
	switch {
	case !going() || len(p.commands) > 0 || len(p.files) > 0:
	case !console.Interactive():
		runner.RunStream(ctx, stdinName, os.Stdin, patience)
	case len(p.script) == 0 || !opts.Silent:
		console.Run(ctx, runner, opts)
	}
}
