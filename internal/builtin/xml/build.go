package xml

import (
	"regexp"
	"strings"
	"sync"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/builtin/define"
	"github.com/aqsh-db/aqsh/internal/builtin/xml/dom"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/query/supply"
	"github.com/aqsh-db/aqsh/internal/value"
)

func buildFunctions() []*expr.Routine {
	concat := define.Lenient("XMLCONCAT", "Joins XML values, skipping NULLs.", Type, func(e *expr.Env, args []value.Value) (value.Value, error) {
		var joined concatenation
		if err := joined.Add(e, args); err != nil {
			return value.Null, err
		}
		return joined.Result(e)
	}, expr.In("doc", Type))
	concat.Variadic = true
	return []*expr.Routine{concat, enclosing("XMLCOMMENT", "a comment", "<!--", "-->", "--"), enclosing("XMLCDATA", "a CDATA section", "<![CDATA[", "]]>", "]]>")}
}

// enclosing returns a function that puts text, which cannot be escaped, between two marks.
func enclosing(name, noun, before, after, forbidden string) *expr.Routine {
	return define.Function(name, "Returns text as "+noun+".", Type, func(_ *expr.Env, args []value.Value) (value.Value, error) {
		if strings.Contains(args[0].Str(), forbidden) {
			return value.Null, ora.Errorf(19040, "%s cannot contain %s", noun, forbidden)
		}
		return parse(before+args[0].Str()+after, false)
	}, expr.In("value", value.ClobType))
}

var namePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL_][\pL\pN_.\-]*(:[\pL_][\pL\pN_.\-]*)?$`)
})

// xmlName returns the name of an element or an attribute, if XML allows it.
func xmlName(name string) (string, error) {
	if escaped := escapedName(name); namePattern().MatchString(escaped) {
		return escaped, nil
	}
	return "", ora.Errorf(19040, "%q is not a valid XML name", name)
}

// compileItems compiles the values of XMLATTRIBUTES or XMLFOREST.
func compileItems(c *expr.Compiler, items []ast.Aliased) (names []string, xs []*expr.Expr, err error) {
	for _, item := range items {
		name, err := xmlName(item.Name)
		if err != nil {
			return nil, nil, expr.Placed(err, item.X)
		}
		x, err := c.Compile(item.X)
		if err != nil {
			return nil, nil, err
		}
		names, xs = append(names, name), append(xs, x)
	}
	return names, xs, nil
}

// written returns the expression that writes the values of xs.
func written(xs []*expr.Expr, write func(w *writer, values []value.Value)) *expr.Expr {
	return &expr.Expr{Type: Type, Eval: func(e *expr.Env) (value.Value, error) {
		values, err := expr.EvalAll(e, xs)
		if err != nil {
			return value.Null, err
		}
		w := writer{nls: e.NLS()}
		write(&w, values)
		return w.value()
	}}
}

func compileElement(c *expr.Compiler, n *ast.XMLElement) (*expr.Expr, error) {
	attributes, xs, err := compileItems(c, n.Attributes)
	if err != nil {
		return nil, err
	}
	rest, err := c.CompileAll(append([]ast.Expr{n.Name}, n.Content...)...)
	if err != nil {
		return nil, err
	}
	return written(append(xs, rest...), func(w *writer, values []value.Value) {
		name := w.check(xmlName(values[len(attributes)].String()))
		w.put("<", name)
		for i, attribute := range attributes {
			if !values[i].IsNull() {
				w.put(" ", attribute, `="`, w.scalar(values[i]), `"`)
			}
		}
		w.put(">")
		for _, v := range values[len(attributes)+1:] {
			w.content(v, true)
		}
		w.put("</", name, ">")
	}), nil
}

func compileForest(c *expr.Compiler, n *ast.XMLForest) (*expr.Expr, error) {
	names, xs, err := compileItems(c, n.Items)
	return written(xs, func(w *writer, values []value.Value) {
		for i, v := range values {
			w.element(names[i], v)
		}
	}), err
}

func compileParse(c *expr.Compiler, n *ast.XMLParse) (*expr.Expr, error) {
	x, err := c.CompileAs(n.X, value.ClobType)
	if err != nil {
		return nil, err
	}
	return expr.Map(Type, x, func(_ *expr.Env, v value.Value) (value.Value, error) {
		if v.IsNull() {
			return v, nil
		}
		return parse(v.Str(), n.Document)
	}), nil
}

func compileSerialize(c *expr.Compiler, n *ast.XMLSerialize) (*expr.Expr, error) {
	x, err := c.CompileAs(n.X, Type)
	t, size := value.ClobType, expr.Constant(value.NumberType, value.Int(2))
	if err == nil && n.Type != nil {
		t, err = c.Type(n.Type)
	}
	if err == nil && n.IndentSize != nil {
		size, err = c.CompileAs(n.IndentSize, value.PLSIntegerType.WithRange(0, 100))
	}
	if err != nil {
		return nil, err
	}
	return expr.Map2(t, x, size, func(v, size value.Value, nls *value.NLS) (value.Value, error) {
		if v.IsNull() {
			return v, nil
		}
		text, err := textOf(v), error(nil)
		if n.Document && dom.Check(text, true) != nil {
			return value.Null, ora.Errorf(19111, "the argument of XMLSERIALIZE(DOCUMENT) is not a document").WithHint("use CONTENT for a fragment")
		}
		if n.Indent {
			if text, err = indented(text, size.Int()); err != nil {
				return value.Null, err
			}
		}
		return serialized(text, t, nls)
	}), nil
}

func indented(text string, size int) (string, error) {
	root, err := dom.Parse(text)
	if err != nil {
		return "", err
	}
	return dom.Indented(size, root)
}

// concatenation is XMLAGG or XMLCONCAT at work.
type concatenation struct{ w writer }

func (c *concatenation) Add(_ *expr.Env, args []value.Value) error {
	for _, v := range args {
		c.w.content(v, false)
	}
	return c.w.err
}

func (c *concatenation) Result(*expr.Env) (value.Value, error) { return c.w.value() }

func isAggregate(node ast.Expr) bool {
	call, ok := node.(*ast.Call)
	if !ok {
		return false
	}
	name, ok := call.Fn.(*ast.Name)
	return ok && name.Name == "XMLAGG" && call.Over == nil
}

func compileAggregate(c *expr.Compiler, node ast.Expr) (*supply.Aggregate, error) {
	call := node.(*ast.Call)
	if len(call.Args) != 1 || call.Distinct {
		return nil, ora.Errorf(909, "invalid number of arguments to XMLAGG")
	}
	x, err := c.CompileAs(call.Args[0].Value, Type)
	return &supply.Aggregate{
		Type: Type, Args: []*expr.Expr{x}, OrderBy: call.WithinGroup,
		New: func() supply.Accumulator { return &concatenation{} },
	}, err
}
