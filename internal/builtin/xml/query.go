package xml

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/builtin/xml/dom"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// query is the XQuery of XMLQUERY, XMLEXISTS or XMLTABLE, as far as it is an
// XPath: declarations of namespaces, then a path over one document.
type query struct {
	text       string
	namespaces map[string]string
	doc        *expr.Expr
	variables  map[string]*expr.Expr // nil for the one that names doc

	path *dom.Path // nil if it depends on variables
}

var (
	prologPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:xquery\s+version\s+"[^"]*"|declare\s+(default\s+element\s+namespace|namespace\s+([^\s=]+)\s*=)\s*(?:"([^"]*)"|'([^']*)'))\s*;(?:\s*\(::\))?`)
	})
	xqueryPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:(?:for|let|copy|some|every)\s+\$|if\s*\(|declare\s|<|\d+\s+to\s)`)
	})
	variablePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|'[^']*'|\$[\pL_][\pL\pN_]*/?|\bfn:|\*:[\pL_][\pL\pN_.\-]*`)
	})
)

// literal returns the text of an argument that must be a constant.
func literal(c *expr.Compiler, node ast.Expr) (string, error) {
	x, err := c.Compile(node)
	if err != nil {
		return "", err
	}
	if !x.Const {
		return "", ora.Errorf(19102, "XQuery string literal expected").At(node.Pos())
	}
	return x.Value().Str(), nil
}

func newQuery(c *expr.Compiler, node ast.Expr, passing []ast.Aliased, namespaces map[string]string) (q *query, err error) {
	q = &query{namespaces: map[string]string{}, variables: map[string]*expr.Expr{}}
	maps.Copy(q.namespaces, namespaces)
	if q.text, err = literal(c, node); err != nil {
		return nil, err
	}
	for m := prologPattern().FindStringSubmatch(q.text); m != nil; m = prologPattern().FindStringSubmatch(q.text) {
		if q.text = q.text[len(m[0]):]; m[1] != "" {
			q.namespaces[m[2]] = m[3] + m[4]
		}
	}
	if xqueryPattern().MatchString(q.text) {
		return nil, ora.Unsupportedf("XQuery beyond XPath 1.0").At(node.Pos())
	}
	for _, p := range passing {
		if err := q.pass(c, p); err != nil {
			return nil, expr.Placed(err, p.X)
		}
	}
	varies := false
	path, err := q.compile(func(*expr.Expr) (value.Value, error) {
		varies = true
		return value.Null, nil
	})
	if !varies {
		q.path = path
	}
	return q, expr.Placed(err, node)
}

func (q *query) pass(c *expr.Compiler, p ast.Aliased) error {
	x, err := c.Compile(p.X)
	switch {
	case err != nil:
		return err
	case p.Name != "" && !x.Type.Same(Type):
		q.variables[p.Name] = x
		return nil
	case q.doc != nil:
		return ora.Unsupportedf("passing more than one XML document to a query")
	}
	q.doc, q.variables[p.Name] = expr.Converted(x, Type), nil
	return c.CheckAssignable(x, Type)
}

// compile compiles the path with the values of its variables in their place, and
// with the little of XPath 2.0 that is only another spelling.
func (q *query) compile(eval func(*expr.Expr) (value.Value, error)) (_ *dom.Path, err error) {
	text := variablePattern().ReplaceAllStringFunc(q.text, func(token string) string {
		name, isVariable := strings.CutPrefix(strings.TrimSuffix(token, "/"), "$")
		x, passed := q.variables[name]
		switch {
		case token == "fn:":
			return ""
		case strings.HasPrefix(token, "*:"):
			return `*[local-name()="` + token[2:] + `"]`
		case !isVariable || !passed || err != nil:
			return token
		case x == nil:
			return "/"
		}
		var v value.Value
		v, err = eval(x)
		return xpathLiteral(v)
	})
	if err != nil {
		return nil, err
	}
	return dom.Compile(text, q.namespaces)
}

// xpathLiteral returns v as XPath spells it. A string there cannot hold its own quote.
func xpathLiteral(v value.Value) string {
	switch s := v.String(); {
	case v.Kind() == value.KindNumber:
		return "(" + v.Decimal().Text('f') + ")"
	case strings.Contains(s, `"`):
		return `concat("` + strings.ReplaceAll(s, `"`, `",'"',"`) + `")`
	default:
		return `"` + s + `"`
	}
}

// find reports false if the document is NULL.
func (q *query) find(e *expr.Env) (nodes []*dom.Node, ok bool, err error) {
	var doc value.Value
	if q.doc != nil {
		if doc, err = q.doc.Eval(e); err != nil || doc.IsNull() {
			return nil, false, err
		}
	}
	root, err := treeOf(e, doc)
	if err == nil {
		nodes, err = q.findFrom(e, root)
	}
	return nodes, err == nil, err
}

func (q *query) findFrom(e *expr.Env, from *dom.Node) (_ []*dom.Node, err error) {
	path := q.path
	if path == nil {
		if path, err = q.compile(func(x *expr.Expr) (value.Value, error) { return x.Eval(e) }); err != nil {
			return nil, err
		}
	}
	return path.Find(from)
}

func compileQuery(c *expr.Compiler, n *ast.XMLQuery) (*expr.Expr, error) {
	q, err := newQuery(c, n.Query, n.Passing, nil)
	t := Type
	if n.Exists {
		t = value.BooleanType
	}
	return &expr.Expr{Type: t, Eval: func(e *expr.Env) (value.Value, error) {
		switch nodes, ok, err := q.find(e); {
		case n.Exists:
			return value.Bool(len(nodes) > 0), err
		case !ok:
			return value.Null, err
		default:
			return wrap(dom.Write(nodes...))
		}
	}}, err
}

func compileCast(c *expr.Compiler, n *ast.XMLCast) (*expr.Expr, error) {
	x, err := c.CompileAs(n.X, Type)
	if err != nil {
		return nil, err
	}
	t, err := c.Type(n.Type)
	return expr.Map(t, x, func(e *expr.Env, v value.Value) (value.Value, error) {
		root, err := treeOf(e, v)
		if err != nil {
			return value.Null, err
		}
		return cast(root.Text(), t, e.NLS())
	}), err
}

// cast is fromText, but cuts a string to its type's length as CAST does.
func cast(text string, t *value.Type, nls *value.NLS) (value.Value, error) {
	if t.Kind == value.KindString && t.Length > 0 {
		text = expr.Cut(text, t)
	}
	return fromText(text, t, nls)
}
