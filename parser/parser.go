// Package parser reads Oracle SQL, PL/SQL and SQL*Plus scripts.
//
// [Splitter] cuts a script into statements and commands, [Parse] turns one
// statement into a syntax tree, and [Tokens] serves editors. Nothing here looks
// a name up. Every error has a method Code() int, which gives its Oracle number;
// valid Oracle syntax that aqsh lacks is refused by name, as ORA-03001.
//
// The tree's types are internal, and may change in any release. To another
// module, the Parse functions are a check of syntax.
//
// A statement can have 16 MiB and two million tokens, and nest 200 levels deep.
// A chain such as a+b+c... can have 131,072 links, and any number if they are
// AND, OR or ||.
//
// Read rule.go first, which says how the grammar is put together, then
// statement.go and expr.go.
package parser

import (
	"strings"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
)

const (
	maxStatement = 16 << 20 // bytes
	maxTokens    = 1 << 21
	maxNesting   = 200
	maxChain     = 1 << 17
	maxName      = 128 // bytes
)

// Options answers the questions that conditional compilation asks.
type Options struct {
	// Constant returns, as a literal, the value of the package constant that a
	// $IF names. It is not asked about DBMS_DB_VERSION.
	Constant func(path []string) (ast.Expr, error)

	// Flags is PLSQL_CCFLAGS: from the upper-case name of an inquiry directive
	// to TRUE, FALSE or an integer.
	Flags map[string]string
}

// Parse parses one statement, which may end with ";", "/" or both.
//
// A syntax error in the body of a stored unit is not an error here: the unit
// comes back with the error inside it, since Oracle stores it as invalid.
func Parse(text string, opts Options) (*ast.Statement, error) {
	return run(text, opts, func(p *parser) *ast.Statement {
		stmt := p.statement()
		semicolon := p.sees(";")
		p.finish()
		return &ast.Statement{Stmt: stmt, Binds: p.binds, Ignored: p.ignored, Semicolon: semicolon}
	})
}

// ParseExpr parses a SQL expression or condition, such as a subscriber's rule.
func ParseExpr(text string) (ast.Expr, error) { return parseAll(text, (*parser).expr) }

// ParseQuery parses a query, such as a view's.
func ParseQuery(text string) (*ast.Query, error) { return parseAll(text, (*parser).innerQuery) }

// Binds returns the name of each bind variable in a statement, in order of
// appearance, folded and without its colon. It only scans, so it is cheaper than
// [Parse] and accepts any text. A trigger's :NEW and :OLD are not bind variables.
func Binds(text string) (names []string) {
	t := scanCode(text, 0)
	if t.is("CREATE") {
		return nil
	}
	for previous := (Token{}); t.Kind != 0; {
		next := scanCode(text, t.end())
		named := next.Kind == Word || next.Kind == Number || next.Kind == QuotedName
		switch {
		case !t.is(":") || !named || previous.Kind == String: // 'key':value is JSON
		case next.Kind == QuotedName:
			names = append(names, strings.Trim(next.Text, `"`))
		default:
			names = append(names, strings.ToUpper(next.Text))
		}
		previous, t = t, next
	}
	return names
}

func parseAll[T any](text string, production func(*parser) T) (T, error) {
	return run(text, Options{}, func(p *parser) T {
		tree := production(p)
		p.expectEnd()
		return tree
	})
}

func run[T any](text string, opts Options, production func(*parser) T) (tree T, err error) {
	if len(text) > maxStatement {
		return tree, errTooLarge("the statement is longer than 16 MiB").At(ora.Pos{Line: 1, Col: 1})
	}
	p := newParser(text, tokenize(text, opts))
	defer p.close()
	if failure := p.attempt(func() { tree = production(p) }); failure != nil {
		return tree, failure
	}
	return tree, nil
}
