package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/parser"
)

// lookupTimeout keeps a busy database from freezing the keyboard.
const lookupTimeout = 2 * time.Second

// completion is the ways in which a word could go on.
type completion struct {
	prefix  string
	endings []string
}

// complete completes the word at the cursor, in the statement that is before
// and after it. Names come from the session, so they are those its user can see.
func complete(ctx context.Context, runner *script.Runner, before, after string) completion {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	c := newCursor(before, after)
	if name, isFile := c.fileName(); isFile {
		return completeFile(name)
	}
	return matching(c.prefix, c.candidates(dictionary{ctx, runner}))
}

// matching returns the candidates that begin with prefix, in its case.
func matching(prefix string, candidates []string) completion {
	c := completion{prefix: prefix}
	upper := strings.ToUpper(prefix)
	for _, candidate := range candidates {
		if ending, ok := strings.CutPrefix(candidate, upper); ok {
			if prefix == "" || strings.ContainsFunc(prefix, unicode.IsLower) {
				ending = strings.ToLower(ending)
			}
			c.endings = append(c.endings, ending)
		}
	}
	slices.Sort(c.endings)
	if c.endings = slices.Compact(c.endings); len(c.endings) == 1 && c.endings[0] == "" {
		c.endings[0] = " "
	}
	return c
}

func completeFile(path string) completion {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Join(dir, ".")) // no directory, no completions
	c := completion{prefix: name}
	for _, e := range entries {
		switch ending, ok := strings.CutPrefix(e.Name(), name); {
		case !ok || name == "" && ending[0] == '.':
		case e.IsDir():
			c.endings = append(c.endings, ending+"/")
		default:
			c.endings = append(c.endings, ending)
		}
	}
	return c
}

// dictionary looks names up. What it cannot find, for whatever reason, is not offered.
type dictionary struct {
	ctx    context.Context
	runner *script.Runner
}

func (d dictionary) names(query string, args ...value.Value) (names []string) {
	rows, _ := d.runner.Query(d.ctx, query, args...)
	for _, row := range rows {
		if name := row[0].Str(); name == strings.ToUpper(name) { // others would need quotes
			names = append(names, name)
		}
	}
	return names
}

func (d dictionary) describe(name string) (description session.Description) {
	if sess := d.runner.Session(); sess != nil && name != "" {
		description, _ = sess.Describe(d.ctx, name)
	}
	return description
}

const currentSchema = "SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')"

func (d dictionary) queues() []string {
	return d.names("SELECT DECODE(owner, " + currentSchema + ", NULL, owner || '.') || name FROM all_queues")
}

func (d dictionary) queueTables() []string {
	return d.names("SELECT queue_table FROM all_queue_tables WHERE owner = " + currentSchema)
}

// objects returns what can be named without a schema, as all that aqsh supplies
// can, but for AQ's own types.
func (d dictionary) objects() []string {
	names := d.names("SELECT object_name FROM all_objects WHERE object_type NOT IN ('INDEX', 'TRIGGER', 'QUEUE') AND " +
		"(owner IN (" + currentSchema + ", 'PUBLIC') OR owner = 'SYS' AND object_name NOT LIKE 'AQ$%')")
	return append(names, "DUAL")
}

func (d dictionary) objectsOf(schema string) []string {
	return d.names("SELECT object_name FROM all_objects WHERE owner = :1 AND object_type NOT IN ('INDEX', 'TRIGGER')", value.String(schema))
}

// members returns what can follow name and a dot.
func (d dictionary) members(name string) (names []string) {
	description := d.describe(name)
	for _, f := range description.Fields {
		names = append(names, strings.ToUpper(f.Name))
	}
	for _, r := range description.Routines {
		names = append(names, strings.ToUpper(r.Name))
	}
	return names
}

// procedures returns the members of a package that a statement can call.
func (d dictionary) procedures(name string) (names []string) {
	for _, r := range d.describe(name).Routines {
		if r.Result == "" {
			names = append(names, strings.ToUpper(r.Name))
		}
	}
	return names
}

// parameters returns the named arguments of a routine or a constructor.
func (d dictionary) parameters(callee string) (names []string) {
	description := d.describe(callee)
	fields := description.Fields
	switch description.Kind {
	case "PROCEDURE", "FUNCTION":
		for _, r := range description.Routines {
			fields = append(fields, r.Params...)
		}
	case "TABLE", "VIEW":
		return nil
	}
	for _, f := range fields {
		names = append(names, strings.ToUpper(f.Name)+" => ")
	}
	return names
}

// cursor is where in a statement a word is being typed.
type cursor struct {
	line     string // up to the cursor
	prefix   string // of the word
	inString bool
	before   []string // the tokens ahead of the word, in capitals, with a dotted name as one
	all      []string // those of the whole statement
}

func newCursor(before, after string) *cursor {
	c := &cursor{line: before[strings.LastIndexByte(before, '\n')+1:]}
	c.inString = strings.HasSuffix(leftOpen(before), "' ")
	stem := strings.TrimRightFunc(before, func(r rune) bool { return inName(r) || c.inString && r == '.' })
	c.prefix, c.before = before[len(stem):], dottedTokens(stem)
	c.all = slices.Concat(c.before, dottedTokens(after))
	return c
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$#", r)
}

func dottedTokens(text string) (tokens []string) {
	end := -1
	for token := range parser.Tokens(text) {
		word := strings.ToUpper(token.Text)
		switch last := len(tokens) - 1; {
		case token.Kind == parser.Comment:
		case token.Offset == end && (word == "." && isName(tokens[last]) || strings.HasSuffix(tokens[last], ".") && token.Kind == parser.Word):
			tokens[last] += word
			end += len(token.Text)
		default:
			tokens, end = append(tokens, word), token.Offset+len(token.Text)
		}
	}
	return tokens
}

func isName(token string) bool { return token != "" && inName([]rune(token)[0]) }

// back returns the nth token before the word, or nothing.
func (c *cursor) back(n int) string {
	if n > len(c.before) {
		return ""
	}
	return c.before[len(c.before)-n]
}

// fileName returns what has been typed of the name of a script.
func (c *cursor) fileName() (string, bool) {
	name, isStart := strings.CutPrefix(strings.TrimSpace(c.line), "@")
	return strings.TrimLeft(name, "@ "), isStart
}

func (c *cursor) candidates(d dictionary) []string {
	qualifier, dotted := strings.CutSuffix(c.back(1), ".")
	switch first := strings.Join(c.before, " "); {
	case c.inString && strings.HasSuffix(c.callee(), "QUEUE_TABLE"), c.inString && c.back(3) == "QUEUE_TABLE":
		return d.queueTables()
	case c.inString, first == "PEEK", first == "WHY", first == "REDRIVE":
		return d.queues()
	case dotted:
		return c.afterDot(d, qualifier)
	case first == "":
		return script.Starters()
	case first == "SET":
		return script.OptionNames()
	case first == "SHOW":
		return append(script.OptionNames(), "ALL", "ERRORS", "QUEUES", "USER")
	case first == "HELP":
		return append(d.objects(), script.Starters()...)
	case slices.Contains([]string{"EXEC", "EXECUTE", "DESC", "DESCRIBE"}, first), introducesTable(c.back(1)):
		return append(d.objects(), c.variables()...)
	}
	if c.back(1) == "(" || c.back(1) == "," {
		if names := d.parameters(c.callee()); len(matching(c.prefix, names).endings) > 0 {
			return names
		}
	}
	if c.prefix == "" {
		return c.columns(d)
	}
	return slices.Concat(keywords, d.objects(), c.columns(d), c.variables())
}

func introducesTable(token string) bool {
	return token == "FROM" || token == "JOIN" || token == "INTO" || token == "UPDATE" || token == "TABLE"
}

// callee returns the name before the parenthesis that the cursor is in.
func (c *cursor) callee() string {
	depth := 0
	for n := 1; n <= len(c.before); n++ {
		switch c.back(n) {
		case ")":
			depth++
		case "(":
			if depth--; depth < 0 {
				return c.back(n + 1)
			}
		}
	}
	return ""
}

// afterDot returns the members of a variable, a table's alias, an object or a schema.
func (c *cursor) afterDot(d dictionary, qualifier string) []string {
	path := strings.Split(qualifier, ".")
	for _, typ := range c.meanings(path[0]) {
		for _, attribute := range path[1:] {
			fields := d.describe(typ).Fields
			typ = ""
			if i := slices.IndexFunc(fields, func(f session.Field) bool { return strings.EqualFold(f.Name, attribute) }); i >= 0 {
				typ = fields[i].Type
			}
		}
		if names := d.members(typ); len(names) > 0 {
			return names
		}
	}
	if lead := c.back(2); lead == "EXEC" || lead == "EXECUTE" || lead == "BEGIN" {
		if names := d.procedures(qualifier); len(matching(c.prefix, names).endings) > 0 {
			return names
		}
	}
	if names := d.members(qualifier); len(names) > 0 {
		return names
	}
	return d.objectsOf(qualifier)
}

// meanings returns the types and tables that the statement may have given a name to.
func (c *cursor) meanings(name string) (meanings []string) {
	for i, token := range c.all {
		if token != name {
			continue
		}
		if i > 1 && (introducesTable(c.all[i-2]) || c.all[i-2] == ",") { // FROM orders o
			meanings = append(meanings, c.all[i-1])
		}
		rest := c.all[i+1:] // options IN OUT dbms_aq.enqueue_options_t
		for len(rest) > 0 && slices.Contains([]string{"IN", "OUT", "NOCOPY", "CONSTANT"}, rest[0]) {
			rest = rest[1:]
		}
		if len(rest) > 0 && isName(rest[0]) {
			meanings = append(meanings, rest[0])
		}
	}
	return meanings
}

// columns returns those of the tables that the statement names.
func (c *cursor) columns(d dictionary) (names []string) {
	for i := 1; i < len(c.all); i++ {
		if introducesTable(c.all[i-1]) && isName(c.all[i]) {
			names = append(names, d.members(c.all[i])...)
		}
	}
	return names
}

// variables returns the names that the statement seems to have declared.
func (c *cursor) variables() (names []string) {
	for i := 1; i+1 < len(c.before); i++ {
		begins := c.before[i-1] == "DECLARE" || c.before[i-1] == ";" || c.before[i-1] == "IS"
		if begins && isName(c.before[i]) && isName(c.before[i+1]) && !isKeyword(c.before[i]) {
			names = append(names, c.before[i])
		}
	}
	return names
}
