package parser

import (
	"slices"
	"strings"
)

// blockShape says how to find the end of a PL/SQL piece.
type blockShape struct {
	body      int  // where to start following its structure
	opensOnIs bool // its first IS or AS opens a declaration list
	opaque    bool // it is not PL/SQL, so only a slash ends it
}

// blockShape reports whether first starts a piece whose semicolons do not end it.
func (s *Splitter) blockShape(first Token) (blockShape, bool) {
	next := func(t Token) Token { return scanCode(s.text, t.end()) }
	switch strings.ToUpper(first.Text) {
	case "BEGIN", "DECLARE", "<<":
		return blockShape{body: first.Offset}, true
	case "WITH":
		t := next(first)
		return blockShape{opaque: true}, (t.is("FUNCTION") || t.is("PROCEDURE")) && !next(t).is("AS")
	case "CREATE":
		for t := next(first); ; t = next(t) {
			switch strings.ToUpper(t.Text) {
			case "OR", "REPLACE", "EDITIONABLE", "NONEDITIONABLE", "AND", "COMPILE", "RESOLVE", "NOFORCE":
			case "PROCEDURE", "FUNCTION", "PACKAGE":
				return blockShape{body: t.end(), opensOnIs: true}, true
			case "TYPE":
				return blockShape{body: t.end(), opensOnIs: next(t).is("BODY")}, true
			case "TRIGGER", "LIBRARY":
				return blockShape{body: t.end()}, true
			case "JAVA", "MLE":
				return blockShape{opaque: true}, true
			default:
				return blockShape{}, false
			}
		}
	}
	return blockShape{}, false
}

// block cuts a PL/SQL piece at its slash or, if it has none, at the semicolon
// after its last END.
func (s *Splitter) block(start int, shape blockShape) Piece {
	if shape.opaque {
		return s.throughSlash(start)
	}
	outline := outline{opensOnIs: shape.opensOnIs}
	var previous Token
	for t := s.token(shape.body); t.Kind != 0; {
		if s.isLoneSlash(t) {
			return s.cut(PLSQL, start, t.Offset, t.end())
		}
		next := s.token(t.end())
		if outline.ends(previous, t, next) {
			if end, ok := s.runRequest(next); ok {
				return s.cut(PLSQL, start, t.end(), end)
			}
			piece := s.cut(PLSQL, start, t.end(), t.end())
			piece.Terminated = next.Kind != 0
			return piece
		}
		previous, t = t, next
	}
	return s.rest(PLSQL, start)
}

// runRequest reports whether t asks to run the block that it follows. That is a
// slash, or the period that closes SQL*Plus's buffer and then a slash or RUN.
func (s *Splitter) runRequest(t Token) (end int, ok bool) {
	if t.is(".") && s.endsLine(t) {
		if t = s.glimpse(t.end()); t.is("RUN") || t.is("R") {
			return t.end(), s.endsLine(t)
		}
	}
	return t.end(), t.is("/") && s.endsLine(t)
}

func (s *Splitter) throughSlash(start int) Piece {
	if slash, ok := findLoneSlash(s.text[start:]); ok {
		return s.cut(PLSQL, start, start+slash, start+slash+1)
	}
	return s.rest(PLSQL, start)
}

// vet checks a block that seemed to end without a slash. If what follows it, up
// to the next slash, holds more of a block, then the block has an END too many.
// It is kept whole, so that it fails rather than runs in parts.
func (s *Splitter) vet(block Piece) Piece {
	for s.vetted = block.End; ; {
		piece, ok := s.pieceFrom(s.vetted)
		if !ok {
			return block
		}
		if piece.Kind == Command && piece.Command == "" && continuesBlock(piece.Text) {
			return s.throughSlash(block.Offset)
		}
		if s.vetted = piece.End; s.text[piece.End-1] == '/' {
			return block
		}
	}
}

// continuesBlock reports whether a line that is no command belongs in a block.
func continuesBlock(line string) bool {
	for t := range Tokens(line) {
		if t.is("END") {
			return strings.Contains(line[t.end():], ";")
		}
	}
	return strings.EqualFold(line, "EXCEPTION")
}

// outline follows the nesting of PL/SQL without parsing it.
type outline struct {
	open      []construct
	parens    int
	opensOnIs bool
	lost      bool // the ENDs do not match, so only a slash can end the piece
	// inactive counts the $IFs since one reached its $ELSE or $ELSIF. Only first
	// branches are followed, as each branch may open the same construct.
	inactive int
}

type construct uint8

const (
	inDeclarations construct = iota
	inBlock
	inIf
	inLoop
	inCase
	inCompoundTrigger
)

// ends takes one token and reports whether it is the semicolon that ends the piece.
func (o *outline) ends(previous, t, next Token) bool {
	switch {
	case t.Kind == Directive || o.inactive > 0:
		o.directive(t)
	case t.is("("):
		o.parens++
	case t.is(")"):
		o.parens--
	case t.is(";"):
		o.opensOnIs, o.parens = false, 0
		return len(o.open) == 0 && !o.lost
	case t.Kind == Word && !previous.is(".") && !previous.is(":") && !previous.is("&") && (t.is("END") || !previous.is("END")):
		o.keyword(previous, strings.ToUpper(t.Text), next)
	}
	return false
}

func (o *outline) directive(t Token) {
	switch {
	case o.inactive == 0 && (t.is("$ELSE") || t.is("$ELSIF")):
		o.inactive = 1
	case o.inactive > 0 && (t.is("$IF") || t.is("$ERROR")):
		o.inactive++
	case o.inactive > 0 && t.is("$END"):
		o.inactive--
	}
}

var callSpecWords = []string{"JAVA", "C", "JAVASCRIPT", "LIBRARY", "NAME", "LANGUAGE"}

func (o *outline) keyword(previous Token, word string, next Token) {
	switch word {
	case "PROCEDURE", "FUNCTION":
		o.opensOnIs = o.parens == 0
	case "IS", "AS":
		if o.opensOnIs && o.parens == 0 && !previous.is("SELF") { // RETURN SELF AS RESULT
			o.opensOnIs = false
			o.open = append(o.open, inDeclarations)
		}
	case "LANGUAGE", "EXTERNAL":
		// A call specification has no END. Before any other word, these name a variable.
		if (previous.is("IS") || previous.is("AS")) && len(o.open) > 0 && slices.ContainsFunc(callSpecWords, next.is) {
			o.open = o.open[:len(o.open)-1]
		}
	case "DECLARE":
		o.open = append(o.open, inDeclarations)
	case "BEGIN":
		if top := len(o.open) - 1; top >= 0 && o.open[top] == inDeclarations {
			o.open = o.open[:top]
		}
		o.open = append(o.open, inBlock)
	case "IF":
		if len(o.open) > 0 { // otherwise it is CREATE's IF NOT EXISTS
			o.open = append(o.open, inIf)
		}
	case "LOOP":
		o.open = append(o.open, inLoop)
	case "CASE":
		o.open = append(o.open, inCase)
	case "END":
		o.close(next)
	case "COMPOUND":
		if next.is("TRIGGER") {
			o.open = append(o.open, inCompoundTrigger)
		}
	case "WRAPPED":
		o.lost = o.lost || len(o.open) == 0 && o.parens == 0
	}
}

func (o *outline) close(next Token) {
	if len(o.open) == 0 {
		o.lost = true
		return
	}
	top := o.open[len(o.open)-1]
	o.open = o.open[:len(o.open)-1]
	switch {
	case top == inCase && next.is("LOOP"): // a CASE expression ends a loop's heading
		o.open = append(o.open, inLoop)
	case next.is("IF") != (top == inIf), next.is("LOOP") != (top == inLoop):
		o.lost = true
	}
}
