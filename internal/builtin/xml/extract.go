package xml

import (
	"regexp"
	"slices"
	"sync"

	"github.com/aqsh-db/aqsh/internal/builtin/define"
	"github.com/aqsh-db/aqsh/internal/builtin/xml/dom"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// searcher returns a function of a document, a path and the namespaces that it
// uses. Each call keeps the path that it compiled last.
func searcher(name, doc string, t *value.Type, result func([]*dom.Node) (value.Value, error)) *expr.Routine {
	r := define.Lenient(name, doc, t, nil, expr.In("self", Type), define.Text("xpath"), define.TextOr("nsmap", ""))
	r.Specialize = func(*expr.Compiler, []*expr.Expr) (*value.Type, expr.Run, error) {
		var path *dom.Path
		var source [2]string
		return nil, func(e *expr.Env, args []value.Value) (_ value.Value, err error) {
			if args[0].IsNull() {
				return value.Null, nil
			}
			if given := [2]string{args[1].Str(), args[2].Str()}; path == nil || given != source {
				if path, err = dom.Compile(given[0], namespaceMap(given[1])); err != nil {
					return value.Null, err
				}
				source = given
			}
			root, err := treeOf(e, args[0])
			if err != nil {
				return value.Null, err
			}
			nodes, err := path.Find(root)
			if err != nil {
				return value.Null, err
			}
			return result(nodes)
		}, nil
	}
	return r
}

var declarationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`xmlns(?::([^\s=]+))?\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s,]+))`)
})

// namespaceMap reads declarations such as xmlns:a="urn:a".
func namespaceMap(text string) map[string]string {
	namespaces := map[string]string{}
	for _, m := range declarationPattern().FindAllStringSubmatch(text, -1) {
		namespaces[m[1]] = m[2] + m[3] + m[4]
	}
	return namespaces
}

func searchers() []*expr.Routine {
	return []*expr.Routine{
		searcher("EXTRACT", "Returns the nodes that an XPath selects, or NULL.", Type,
			func(nodes []*dom.Node) (value.Value, error) { return wrap(dom.Write(nodes...)) }),
		searcher("EXISTSNODE", "Returns 1 if an XPath selects a node, and else 0.", value.NumberType,
			func(nodes []*dom.Node) (value.Value, error) { return value.Int(min(len(nodes), 1)), nil }),
	}
}

func extractFunctions() []*expr.Routine {
	return append(searchers(),
		searcher("EXTRACTVALUE", "Returns the text of the one node that an XPath selects.", value.Varchar2Type, extractValue),
		define.Function("XMLSEQUENCE", "Returns the elements of a fragment, for TABLE().", sequenceType, sequence, expr.In("doc", Type)))
}

func extractors() []*expr.Routine {
	about := func(name, doc string, t *value.Type, answer func(element *dom.Node) value.Value) *expr.Routine {
		return define.Method(Type, name, doc, t, func(e *expr.Env, args []value.Value) (value.Value, error) {
			root, err := treeOf(e, args[0])
			if err != nil {
				return value.Null, err
			}
			return t.Convert(answer(root.DocumentElement()), nil)
		})
	}
	methods := searchers()
	for _, m := range methods {
		m.Member = true
	}
	return slices.Concat(methods, []*expr.Routine{
		about("ISFRAGMENT", "Returns 0 for a document with one root element, and else 1.", value.NumberType,
			func(element *dom.Node) value.Value { return value.Bool(element == nil) }),
		about("GETROOTELEMENT", "Returns the name of the root element, or NULL for a fragment.", value.Varchar2Type,
			func(element *dom.Node) value.Value {
				if element == nil {
					return value.Null
				}
				return value.String(element.Name())
			}),
		define.Method(Type, "ISSCHEMABASED", "Returns 0, since there are no XML schemas.", value.NumberType, define.Always(value.Int(0))),
	})
}

func extractValue(nodes []*dom.Node) (value.Value, error) {
	switch {
	case len(nodes) == 0:
		return value.Null, nil
	case len(nodes) > 1:
		return value.Null, ora.Errorf(19025, "EXTRACTVALUE returns value of only one node")
	case nodes[0].Elements() != nil:
		return value.Null, ora.Errorf(19026, "EXTRACTVALUE can only retrieve value of leaf node")
	}
	return define.String(nodes[0].Text())
}

func sequence(e *expr.Env, args []value.Value) (value.Value, error) {
	root, err := treeOf(e, args[0])
	if err != nil {
		return value.Null, err
	}
	var elems []value.Value
	for _, n := range root.Elements() {
		elem, err := wrap(dom.Write(n))
		if err != nil {
			return value.Null, err
		}
		elems = append(elems, elem)
	}
	return sequenceType.Construct(elems, nil)
}
