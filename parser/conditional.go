package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
)

// selection is a $IF whose $END has not been reached.
type selection struct {
	selected bool // the current branch is being compiled
	settled  bool // no later branch can be
}

func (t *tokenizer) selected() bool {
	return len(t.selections) == 0 || t.selections[len(t.selections)-1].selected
}

func isInquiry(t Token) bool { return strings.HasPrefix(t.Text, "$$") }

func (t *tokenizer) directive() {
	name := strings.ToUpper(t.current.Text)
	switch {
	case name == "$IF":
		t.selections = append(t.selections, selection{settled: !t.selected()})
		t.branch(true)
	case name == "$ERROR":
		t.errorDirective()
	case strings.Trim(name[1:], "0123456789") == "" && len(name) > 1 && t.selected():
		reject(ora.Errorf(911, "invalid character: %s; a placeholder is written :%s", excerpt(name), excerpt(name[1:])).At(t.pos()))
	case len(t.selections) == 0:
		reject(t.errDirective("$IF"))
	case name == "$ELSIF" || name == "$ELSE":
		t.branch(name == "$ELSIF")
	case name == "$END":
		t.selections = t.selections[:len(t.selections)-1]
	case t.selected():
		reject(t.errDirective("$ELSIF, $ELSE or $END"))
	}
}

// branch starts a branch of the innermost $IF.
func (t *tokenizer) branch(hasCondition bool) {
	s := &t.selections[len(t.selections)-1]
	s.selected = !s.settled
	if hasCondition {
		value := t.staticUntil("$THEN", s.selected)
		s.selected = s.selected && value.isTrue()
	}
	s.settled = s.settled || s.selected
}

func (t *tokenizer) errorDirective() {
	pos := t.pos()
	if message := t.staticUntil("$END", t.selected()); t.selected() {
		reject(ora.PLSf(179, "$ERROR: %s", message.text).At(pos))
	}
}

// staticUntil reads an expression and the directive after it, and evaluates the
// expression if it is wanted.
func (t *tokenizer) staticUntil(closer string, wanted bool) static {
	mark := len(t.tokens)
	defer func() { t.tokens, t.ends = t.tokens[:mark], t.ends[:mark] }()
	for t.advance() && (t.current.Kind != Directive || isInquiry(t.current)) {
		if wanted {
			t.emit()
		}
	}
	if !t.current.is(closer) {
		reject(t.errDirective(closer))
	}
	if !wanted {
		return static{}
	}
	t.add(Directive, closer, t.current)
	p := newParser(t.text, stream{tokens: t.tokens[mark:], ends: slices.Clone(t.ends[mark:])})
	defer p.close()
	p.enterPLSQL()
	x := p.expr()
	p.expect(closer)
	return evaluator(t.opts).eval(x)
}

// inquiry emits $$name: as its value if that is known, and otherwise for the
// compiler to answer.
func (t *tokenizer) inquiry() {
	name := strings.ToUpper(t.current.Text)
	value, isFlag := t.opts.Flags[name[2:]]
	switch {
	case name == "$$PLSQL_LINE":
		t.add(Number, strconv.Itoa(t.pos().Line), t.current)
	case isFlag:
		for tok := range Tokens(value) {
			t.add(tok.Kind, strings.ToUpper(tok.Text), t.current)
		}
	case strings.HasPrefix(name, "$$PLSQL_UNIT"):
		t.add(Directive, name, t.current)
	default:
		t.add(Word, "NULL", t.current)
	}
}

func (t *tokenizer) errDirective(expected string) *ora.Error {
	found := "the end of the statement"
	if t.current.Kind != 0 {
		found = strings.ToUpper(excerpt(t.current.Text))
	}
	return ora.PLSf(181, "malformed preprocessor directive: found %s, expected %s", found, expected).At(t.pos())
}

// The release that $IF sees in DBMS_DB_VERSION.
const dbVersion, dbRelease = 23, 0

// versionConstant returns a constant of DBMS_DB_VERSION.
func versionConstant(name string) (ast.Expr, bool) {
	switch name {
	case "VERSION":
		return &ast.Number{Text: strconv.Itoa(dbVersion)}, true
	case "RELEASE":
		return &ast.Number{Text: strconv.Itoa(dbRelease)}, true
	}
	limit, ok := strings.CutPrefix(name, "VER_LE_")
	major, _, _ := strings.Cut(limit, "_")
	version, err := strconv.Atoi(major)
	return &ast.Bool{Value: dbVersion <= version}, ok && err == nil
}
