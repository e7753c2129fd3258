// Package ast is the syntax tree of Oracle SQL and PL/SQL.
//
// The tree says what was meant, not how it was spelt: parentheses are gone,
// synonyms such as != and ^= are one operator, and names arrive folded, in
// upper case unless they were quoted. No name has been looked up, so a.b(c)
// has the same shape whether it calls a packaged function, calls a method or
// indexes a collection.
//
// Trees are shared between sessions and must not be changed. The parser bounds
// their height, so code that recurses over one needs no guard of its own.
// Optional parts are nil or zero.
//
// Read expr.go first, then plsql.go, query.go, dml.go and the ddl files.
package ast

import (
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// Node is any part of the tree that has a place in the statement's text.
type Node interface{ Pos() ora.Pos }

// Expr is an expression or a condition.
type Expr interface {
	Node
	expr()
}

// Stmt is a SQL or PL/SQL statement.
type Stmt interface {
	Node
	stmt()
}

// At is embedded in every node and gives its place. That is the place of its
// first token, unless the node's comment says otherwise.
type At ora.Pos

// Pos returns the place.
func (a At) Pos() ora.Pos { return ora.Pos(a) }

// Source is a piece of the statement exactly as it was written, for
// definitions that are stored as text. [Equal] ignores it.
type Source string

// Statement is a whole parsed statement.
type Statement struct {
	Stmt    Stmt
	Binds   []*Bind   // every occurrence, in order of appearance
	Ignored []Ignored // clauses that were accepted and have no effect

	// Semicolon says that the statement ended with one.
	Semicolon bool
}

// Ignored is a clause about physical storage, editions, containers or
// instances. As a statement, it is one that consists of nothing else, such as
// CREATE TABLESPACE.
type Ignored struct {
	At
	Clause string // its leading keywords: "PCTFREE", "CREATE TABLESPACE"
}

// Ident is a name that is being declared or that cannot be qualified. An
// optional Ident that is absent has an empty Name.
type Ident struct {
	At
	Name string
}

// Names returns the names of idents.
func Names(idents []Ident) []string {
	names := make([]string, len(idents))
	for i, id := range idents {
		names[i] = id.Name
	}
	return names
}

// ObjectName names a schema object.
type ObjectName struct {
	At
	Schema string // empty if not given
	Name   string
	Link   string // the database link after @
}

func (n ObjectName) String() string {
	s := n.Name
	if n.Schema != "" {
		s = n.Schema + "." + s
	}
	if n.Link != "" {
		s += "@" + n.Link
	}
	return s
}

// Anchor says whether a type is copied from something else.
type Anchor uint8

// The anchors.
const (
	NoAnchor      Anchor = iota
	AnchorType           // name%TYPE
	AnchorRowType        // name%ROWTYPE
)

// TypeName refers to a data type.
//
// A built-in type of several words is one part, spelt in one of these ways:
// DOUBLE PRECISION, LONG RAW, TIMESTAMP WITH TIME ZONE, TIMESTAMP WITH LOCAL
// TIME ZONE, INTERVAL YEAR TO MONTH, INTERVAL DAY TO SECOND. CHARACTER VARYING
// and its kin arrive as VARCHAR2, NVARCHAR2 or NCHAR.
type TypeName struct {
	At
	Parts  []string // NUMBER; SYS, AQ$_AGENT; HR, EMP, ENAME
	Anchor Anchor
	// Size is the first number in parentheses: a length or a precision,
	// TIMESTAMP's fractional digits, or an interval's leading digits. Scale is
	// the second, or an interval's fractional digits. They are expressions, as a
	// scale can be negative and PL/SQL allows constants. NUMBER(*,2) has only a Scale.
	Size, Scale Expr
	Semantics   string // "BYTE", "CHAR" or empty
	Low, High   Expr   // PLS_INTEGER RANGE low..high
}

// Name returns the parts joined by dots.
func (t *TypeName) Name() string { return strings.Join(t.Parts, ".") }
