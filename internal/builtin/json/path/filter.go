package path

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/aqsh-db/aqsh/internal/builtin/json/syntax"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/internal/value/pattern"
)

// condition tests the item that @ stands for.
type condition func(ctx *context, it Item) bool

// operand yields the values of one side of a comparison.
type operand func(ctx *context, it Item) iter.Seq[Item]

func filter(holds condition) step {
	return each(func(ctx *context, it Item, yield func(Item) bool) bool { return !holds(ctx, it) || yield(it) })
}

func (p *parser) parenthesised() condition {
	if p.depth++; p.depth > syntax.MaxDepth {
		p.stop(syntax.ErrTooDeep)
	}
	if p.expect("("); p.err != nil {
		return nil
	}
	c := p.joined("||", true, func() condition { return p.joined("&&", false, p.condition) })
	p.expect(")")
	p.depth--
	return c
}

// joined reads conditions joined by an operator, which one decisive result settles.
func (p *parser) joined(operator string, decisive bool, part func() condition) condition {
	var parts []condition
	for more := true; more; more = p.accept(operator) {
		parts = append(parts, part())
	}
	return func(ctx *context, it Item) bool {
		return slices.ContainsFunc(parts, func(c condition) bool { return c(ctx, it) == decisive }) == decisive
	}
}

func (p *parser) condition() condition {
	negated := p.accept("!")
	var c condition
	switch p.space(); {
	case strings.HasPrefix(p.rest, "("):
		c = p.parenthesised()
	case p.keyword("exists"):
		c = p.exists()
	default:
		c = p.comparison(p.operand())
	}
	return func(ctx *context, it Item) bool { return c(ctx, it) != negated }
}

func (p *parser) exists() condition {
	enclosed := p.accept("(")
	found := p.operand()
	if enclosed {
		p.expect(")")
	}
	return func(ctx *context, it Item) bool {
		for range found(ctx, it) {
			return true
		}
		return false
	}
}

func (p *parser) operand() operand {
	switch {
	case p.accept("@"):
		steps := p.steps()
		return func(ctx *context, it Item) iter.Seq[Item] { return follow(steps, ctx, it) }
	case !p.accept("$"):
		v := p.literal()
		return func(*context, Item) iter.Seq[Item] { return one(v) }
	case wordPattern().MatchString(p.rest) || strings.HasPrefix(p.rest, `"`):
		name := p.name()
		p.variables = append(p.variables, name)
		return func(ctx *context, _ Item) iter.Seq[Item] { return one(ctx.variables[name]) }
	}
	steps := p.steps()
	return func(ctx *context, _ Item) iter.Seq[Item] { return follow(steps, ctx, ctx.root) }
}

func (p *parser) literal() Item {
	token := p.token(stringPattern())
	if token == "" {
		token = p.token(numberPattern())
	}
	if token == "" {
		token = p.token(wordPattern())
	}
	return p.json(token, "a value")
}

var comparisons = []struct {
	operator string
	orders   []int
}{
	{"==", []int{0}}, {"!=", []int{-1, 1}}, {"<>", []int{-1, 1}}, {"<=", []int{-1, 0}}, {">=", []int{0, 1}}, {"<", []int{-1}}, {">", []int{1}},
}

func (p *parser) comparison(left operand) condition {
	for _, c := range comparisons {
		if p.accept(c.operator) {
			return anyPair(left, p.operand(), ordered(c.orders...))
		}
	}
	switch {
	case p.keyword("in"):
		p.expect("(")
		c := p.joined(",", true, func() condition { return anyPair(left, p.operand(), ordered(0)) })
		p.expect(")")
		return c
	case p.keyword("starts") && p.keyword("with"):
		return anyPair(left, p.operand(), textual(strings.HasPrefix))
	case p.keyword("has") && p.keyword("substring"):
		return anyPair(left, p.operand(), textual(strings.Contains))
	case p.keyword("like"):
		return anyPair(left, p.operand(), textual(func(s, like string) bool {
			matches, err := value.Like(value.String(s), value.String(like), value.Null, nil)
			return err == nil && matches.Bool()
		}))
	case p.keyword("like_regex"):
		return p.regexp(left, "", "")
	case p.keyword("eq_regex"):
		return p.regexp(left, "^(", ")$")
	}
	p.fail("a comparison")
	return nil
}

func (p *parser) regexp(left operand, before, after string) condition {
	re, err := pattern.Compile(before+p.json(p.token(stringPattern()), "a pattern").Str+after, "")
	if err != nil {
		p.stop(err)
	}
	if re.RefersBack() {
		p.stop(ora.Unsupportedf("a back reference in a JSON path's pattern"))
	}
	return func(ctx *context, it Item) bool {
		for s := range unwrap(ctx, left(ctx, it)) {
			if s.Type != gjson.String {
				continue
			}
			if found, _ := re.Matches(s.Str); found { // only back references can fail
				return true
			}
		}
		return false
	}
}

// anyPair returns the condition that some value on the left is related to some on the right.
func anyPair(left, right operand, related func(a, b Item) bool) condition {
	return func(ctx *context, it Item) bool {
		for a := range unwrap(ctx, left(ctx, it)) {
			for b := range unwrap(ctx, right(ctx, it)) {
				if related(a, b) {
					return true
				}
			}
		}
		return false
	}
}

func textual(related func(a, b string) bool) func(a, b Item) bool {
	return func(a, b Item) bool { return a.Type == gjson.String && b.Type == gjson.String && related(a.Str, b.Str) }
}

func ordered(orders ...int) func(a, b Item) bool {
	return func(a, b Item) bool {
		if (a.Type == gjson.Null) != (b.Type == gjson.Null) {
			return !slices.Contains(orders, 0) && len(orders) == 2 // null is only unequal to other values
		}
		order, ok := compare(a, b)
		return ok && slices.Contains(orders, order)
	}
}

// compare orders two scalars. Beside a number, a string is read as one.
func compare(a, b Item) (order int, ok bool) {
	switch {
	case a.Type == gjson.Number || b.Type == gjson.Number:
		x, xOK := number(a)
		y, yOK := number(b)
		order, err := value.Compare(x, y, nil)
		return order, xOK && yOK && err == nil
	case a.IsBool() && b.IsBool():
		return cmp.Compare(a.Raw, b.Raw), true
	}
	return cmp.Compare(a.Str, b.Str), a.Type == b.Type && a.Type != gjson.JSON
}
