package parser

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aqsh-db/aqsh/internal/ora"
)

// What a syntax error can say was expected, besides keywords and symbols.
const (
	aDeclaration = "a declaration"
	anExpression = "an expression"
	aName        = "a name"
	aNumber      = "a number"
	anOption     = "an option"
	aPassword    = "a password"
	aQuery       = "a query"
	aStatement   = "a statement"
	aString      = "a string"
	aTable       = "a table name"
	aType        = "a data type"
	aVariable    = "a variable"
	theEnd       = "the end of the statement"
)

// spell writes a keyword bare and a symbol in quotes.
func spell(token string) string {
	if unicode.IsLetter(rune(token[0])) {
		return token
	}
	return `"` + token + `"`
}

// sqlErrors gives Oracle's error for the first thing that was expected.
var sqlErrors = []struct {
	expected string
	code     int
	text     string
}{
	{aStatement, 900, "invalid SQL statement"},
	{aType, 902, "invalid datatype"},
	{aTable, 903, "invalid table name"},
	{aName, 904, "invalid identifier"},
	{`"("`, 906, "missing left parenthesis"},
	{`")"`, 907, "missing right parenthesis"},
	{`","`, 917, "missing comma"},
	{anOption, 922, "missing or invalid option"},
	{"FROM", 923, "FROM keyword not found where expected"},
	{"BY", 924, "missing BY keyword"},
	{"INTO", 925, "missing INTO keyword"},
	{"VALUES", 926, "missing VALUES keyword"},
	{`"="`, 927, "missing equal sign"},
	{"SELECT", 928, "missing SELECT keyword"},
	{aQuery, 928, "missing SELECT keyword"},
	{theEnd, 933, "SQL command not properly ended"},
	{`";"`, 933, "SQL command not properly ended"},
	{anExpression, 936, "missing expression"},
	{aVariable, 936, "missing expression"},
	{"ON", 969, "missing ON keyword"},
	{"SET", 971, "missing SET keyword"},
	{aPassword, 988, "missing or invalid password"},
	{aNumber, 1722, "invalid number"},
	{aString, 1780, "string literal required"},
}

// unexpected fails at the next token.
func (p *parser) unexpected(expected ...string) {
	code, text := 905, "missing keyword"
	for _, e := range sqlErrors {
		if len(expected) > 0 && e.expected == expected[0] {
			code, text = e.code, e.text
		}
	}
	p.unexpectedAs(code, text, expected...)
}

// unexpectedAs is unexpected with the error to give in SQL.
func (p *parser) unexpectedAs(code int, text string, expected ...string) {
	if p.kind(0) == Invalid {
		reject(p.fault)
	}
	p.refuseUnsupported()
	var err *ora.Error
	if p.procedural {
		err = ora.PLSf(103, "Encountered %s%s", p.found("the symbol "), oneOf(" when expecting ", expected))
	} else {
		err = ora.Errorf(code, "%s: found %s%s", text, p.found(""), oneOf(", expected ", expected))
	}
	reject(err.At(p.here().Pos()).WithHint("%s", p.hint(expected)))
}

// attempt runs parse and returns its error. An error in SQL that PL/SQL embeds is
// wrapped, as Oracle wraps it.
func (p *parser) attempt(parse func()) *ora.Error {
	err := catch(parse)
	if err == nil || !p.inPLSQL || err == p.fault || err.Code() == ora.CodeCompilePLSQL || err.Code() == ora.CodeUnsupported {
		return err
	}
	pos := err.Pos()
	return ora.Errorf(ora.CodeCompilePLSQL, "line %d, column %d: PL/SQL: %v", pos.Line, pos.Col, err).
		At(pos).WithHint("%s", err.Hint())
}

func (p *parser) found(prefix string) string {
	switch p.kind(0) {
	case 0:
		return theEnd
	case String, QuotedName:
		return prefix + excerpt(p.written(0))
	}
	return prefix + `"` + excerpt(p.value(0)) + `"`
}

// excerpt shortens text to suit a one-line message.
func excerpt(text string) string {
	count := 0
	for i, r := range text {
		if count++; count > 40 || unicode.IsControl(r) {
			return text[:i] + "..."
		}
	}
	return text
}

func oneOf(prefix string, choices []string) string {
	last := len(choices) - 1
	switch {
	case last < 0:
		return ""
	case last == 0:
		return prefix + choices[0]
	}
	return prefix + strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// hint names the likely cause of a syntax error at the next token, if one is known.
func (p *parser) hint(expected []string) string {
	previous := p.tokens[max(p.index()-1, 0)]
	wanted := func(what string) bool { return slices.Contains(expected, what) }
	switch {
	case p.sees("=") && p.procedural && wanted(`";"`):
		return "assignment is written :="
	case p.sees("=") && previous.Value == "=":
		return "equality is written with one ="
	case p.sees(":=") && wanted(`","`):
		return "a named argument is written name => value"
	case p.sees("%") || previous.Value == "%" && !wanted("TYPE"):
		return "a remainder is written MOD(a, b)"
	case wanted(aPassword):
		return `a password is written bare or in "double quotes"`
	case wanted("IF") && previous.Value == "END":
		return "each IF needs its own END IF; ELSE IF opens another, where ELSIF does not"
	case previous.Value == "ELSEIF":
		return "PL/SQL spells it ELSIF"
	case p.procedural && (previous.Value == "EXEC" || previous.Value == "EXECUTE" || previous.Value == "CALL"):
		return "inside a block, call a procedure by its name alone"
	case p.procedural && p.sees("CREATE", "DROP", "ALTER", "GRANT", "REVOKE", "TRUNCATE"):
		return "a block can run DDL only through EXECUTE IMMEDIATE; if the block should have ended, check its ENDs"
	case wanted(theEnd) && previous.Value == ";":
		return "run one statement at a time, or put them between BEGIN and END;"
	case wanted(theEnd) && (p.sees("LIMIT") || previous.Value == "LIMIT"):
		return "Oracle writes FETCH FIRST n ROWS ONLY"
	case wanted(theEnd) && p.sees("ON CONFLICT", "ON DUPLICATE"):
		return "Oracle writes MERGE"
	case wanted("BULK") && wanted("INTO") && p.peek(0).EOF():
		return "RETURNING stores its values in variables, as in RETURNING id INTO :id"
	case wanted(aStatement) && p.sees("PEEK", "WHY", "REDRIVE"):
		return fmt.Sprintf("%s is a command of the shell; a program calls AQSH.%[1]s", p.value(0))
	case (wanted(`";"`) || wanted(theEnd)) && (p.peek(0).EOF() || previous.Pos.Line < p.peek(0).Pos.Line):
		return `is a ";" missing before this?`
	case wanted(aName) && p.kind(0) == Word && isReserved(p.value(0), p.procedural):
		return fmt.Sprintf("%s is a reserved word; as a name it needs double quotes", p.value(0))
	}
	return ""
}
