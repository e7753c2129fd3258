package script

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/internal/script/words"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/parser"
)

func (r *Runner) showCommand(ctx context.Context, c call) error {
	if c.args.Done() {
		return c.usage()
	}
	for !c.args.Done() {
		what, _ := c.args.Next()
		if err := r.show(ctx, what, c); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) show(ctx context.Context, what words.Word, c call) error {
	o, isOption := r.set.option(what)
	switch {
	case isOption:
		r.showOption(o)
	case what.Is("ALL"):
		for _, o := range r.set.options() {
			r.showOption(o)
		}
	case what.Is("ERRors"):
		return r.showErrors(ctx, c)
	case what.Is("QUEUEs"):
		return r.showQueues(ctx)
	case what.Is("USER"):
		r.out.print(`USER is "` + r.User() + "\"\n")
	case what.Is("RELease"):
		r.out.print("release " + releaseNumber + "\n")
	case what.Is("SQLCODE"):
		r.out.print(fmt.Sprintf("sqlcode %d\n", r.sqlCode))
	case what.Is("SPOOl"):
		return r.showSpool(ctx, c)
	case what.Is("CON_NAME") || what.Is("CON_ID"):
		return r.showQuery(ctx, fmt.Sprintf("SELECT SYS_CONTEXT('USERENV', '%s') AS %[1]s FROM dual", what.Upper()))
	case what.Is("PARAMETERs"):
		part, _ := c.args.Next()
		return r.showQuery(ctx, "SELECT name, value FROM v$parameter WHERE name LIKE '%' || LOWER(:1) || '%' ORDER BY name", value.String(part.Text))
	case slices.ContainsFunc(inertOptions, what.Is):
		r.out.print(strings.ToLower(what.Text) + " has no effect in aqsh\n")
	case slices.ContainsFunc([]string{"PDBS", "SGA", "RECYClebin", "EDITION", "SPPARAMETERs"}, what.Is):
		return refuse("SHOW %s", what.Upper())
	default:
		return usageError(158, "unknown SHOW option %q", what.Text)
	}
	return nil
}

func (r *Runner) showOption(o option) { r.out.print(strings.ToLower(o.name) + " " + o.show() + "\n") }

const errorsQuery = `SELECT line || '/' || position, text FROM all_errors
WHERE type = :1 AND owner = NVL(:2, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND name = :3 ORDER BY sequence`

// showErrors lists the compilation errors of the unit that it is given, or
// else of the last one that was compiled.
func (r *Runner) showErrors(ctx context.Context, c call) error {
	var kind, schema, name string
	if r.lastUnit != nil {
		kind, schema, name = r.lastUnit.Type, r.lastUnit.Schema, r.lastUnit.Name
	}
	if !c.args.Done() {
		w, _ := c.args.Next()
		if kind = w.Upper(); c.args.Take("BODY") {
			kind += " BODY"
		}
		schema, name = splitName(c.args.Rest())
		if remaining(c.args); name == "" {
			return usageError(158, "usage: SHOW ERRORS [{FUNCTION | PROCEDURE | PACKAGE [BODY] | TRIGGER | TYPE [BODY] | VIEW} [schema.]name]")
		}
	}
	var rows [][]value.Value
	if name != "" {
		var err error
		if rows, err = r.Query(ctx, errorsQuery, value.String(kind), value.String(schema), value.String(name)); err != nil {
			return err
		}
	}
	if len(rows) == 0 {
		r.chat("No errors.\n")
		return nil
	}
	r.out.print(fmt.Sprintf("Errors for %s %s:\n\nLINE/COL ERROR\n-------- %s\n", kind, name, strings.Repeat("-", 65)))
	for _, row := range rows {
		text := strings.ReplaceAll(strings.TrimSpace(row[1].Str()), "\n", "\n         ")
		r.out.print(fmt.Sprintf("%-8s %s\n", row[0].Str(), text))
	}
	r.out.print("\n")
	return nil
}

// splitName reads [schema.]name, and folds the parts that are not quoted.
func splitName(text string) (schema, name string) {
	for token := range parser.Tokens(text) {
		switch token.Kind {
		case parser.Word:
			schema, name = name, strings.ToUpper(token.Text)
		case parser.QuotedName:
			schema, name = name, strings.Trim(token.Text, `"`)
		}
	}
	return schema, name
}
