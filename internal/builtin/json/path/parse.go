package path

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/aqsh-db/aqsh/internal/builtin/json/syntax"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Compile compiles a path.
func Compile(text string) (*Path, error) {
	p := &parser{text: text, rest: text}
	if p.keyword("strict") {
		return nil, ora.Unsupportedf("strict JSON paths")
	}
	if len(text) > value.MaxString {
		p.text = text[:20] + "..."
		p.fail("a shorter path")
	}
	p.keyword("lax")
	p.expect("$")
	steps := p.steps()
	if p.space(); p.rest != "" {
		p.fail("a step")
	}
	return &Path{steps: steps, Variables: p.variables}, p.err
}

// parser keeps its first error, and then sees the end of the text.
type parser struct {
	text, rest string
	depth      int
	variables  []string
	err        error
}

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err, p.rest = err, ""
	}
}

func (p *parser) fail(wanted string) {
	p.stop(ora.Errorf(40442, "JSON path expression syntax error: expected %s at position %d of '%s'",
		wanted, max(len(p.text)-len(p.rest), 0)+1, p.text))
}

func (p *parser) space() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) accept(symbol string) (ok bool) {
	p.space()
	p.rest, ok = strings.CutPrefix(p.rest, symbol)
	return ok
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.fail("'" + symbol + "'")
	}
}

var (
	wordPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_$#]*`) })
	integerPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,9}`) })
	numberPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?[\d.]+([eE][-+]?\d+)?`) })
	stringPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^("(\\.|[^"\\])*"|'(\\.|[^'\\])*')`) })
)

func (p *parser) token(pattern *regexp.Regexp) string {
	p.space()
	token := pattern.FindString(p.rest)
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) keyword(word string) bool {
	before := p.rest
	if strings.EqualFold(p.token(wordPattern()), word) {
		return true
	}
	p.rest = before
	return false
}

// json returns the value of a token that is a JSON scalar.
func (p *parser) json(token, wanted string) Item {
	text, err := syntax.Compact(token, syntax.Options{})
	if err != nil {
		p.fail(wanted)
	}
	return gjson.Parse(text)
}

func (p *parser) name() string {
	if word := p.token(wordPattern()); word != "" {
		return word
	}
	return p.json(p.token(stringPattern()), "a name").Str
}

func (p *parser) steps() (steps []step) {
	for {
		switch {
		case p.accept(".."):
			steps = append(steps, descendants(p.name()))
		case p.accept("."):
			steps = append(steps, p.selection()...)
		case p.accept("["):
			steps = append(steps, p.subscripts())
		case p.accept("?"):
			steps = append(steps, unwrap, filter(p.parenthesised()))
		default:
			return steps
		}
	}
}

func (p *parser) selection() []step {
	if p.accept("*") {
		return []step{unwrap, members(func(string) bool { return true })}
	}
	name := p.name()
	if !p.accept("(") {
		return []step{unwrap, members(func(s string) bool { return s == name })}
	}
	p.expect(")")
	steps := methods[strings.ToLower(name)]
	if steps == nil {
		p.stop(ora.Unsupportedf("the item method %s() in a JSON path", name))
	}
	return steps
}

func (p *parser) subscripts() step {
	if p.accept("*") {
		p.expect("]")
		return unwrap
	}
	var spans []span
	for more := true; more; more = p.accept(",") {
		from := p.position()
		to := from
		if p.keyword("to") {
			to = p.position()
		}
		spans = append(spans, span{from, to})
	}
	p.expect("]")
	return elements(spans)
}

func (p *parser) position() position {
	switch {
	case !p.keyword("last"):
		return position{n: p.integer()}
	case p.accept("-"):
		return position{-p.integer(), true}
	case p.accept("+"):
		return position{p.integer(), true}
	}
	return position{last: true}
}

func (p *parser) integer() int {
	n, err := strconv.Atoi(p.token(integerPattern()))
	if err != nil {
		p.fail("an index")
	}
	return n
}
