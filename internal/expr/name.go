package expr

import (
	"iter"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Resolve returns what an expression stands for, which need not be a value.
func (c *Compiler) Resolve(node ast.Expr) (*Symbol, error) {
	defer c.Session.Stack.SetNesting(c.Session.Stack.Nest())
	sym, err := c.resolve(node)
	if sym == nil && c.SQL && isSelection(node) {
		// What is no attribute or method may be a member of a JSON document.
		if x, err := c.linker().Form(c, node); x != nil || err != nil {
			return valueSymbol(x, Placed(err, node))
		}
	}
	if sym == nil && err == nil {
		path := ast.Path(node)
		err = c.errUndeclared(path...).Suggesting(path[0], c.Scope.Names())
	}
	return sym, Placed(c.asSQLReports(err, node), node)
}

// isSelection reports whether node is x.name or x.name().
func isSelection(node ast.Expr) bool {
	if call, ok := node.(*ast.Call); ok {
		node = call.Fn
	}
	_, ok := node.(*ast.Dot)
	return ok
}

// resolve is Resolve, but returns nil for a dotted name whose first part is not
// declared, so that the error can show all of it.
func (c *Compiler) resolve(node ast.Expr) (*Symbol, error) {
	if c.Intercept != nil {
		if x, err := c.Intercept(c, node); x != nil || err != nil {
			return valueSymbol(x, err)
		}
	}
	switch n := node.(type) {
	case *ast.Name:
		return c.Scope.Lookup(n.Name)
	case *ast.Dot:
		return c.dot(n)
	case *ast.Call:
		return valueSymbol(c.call(n))
	}
	return valueSymbol(c.operation(node))
}

func valueSymbol(x *Expr, err error) (*Symbol, error) {
	if err != nil {
		return nil, err
	}
	return &Symbol{Value: x}, nil
}

// valueOf returns the value of a symbol, calling a function that has no
// parentheses after it.
func (c *Compiler) valueOf(sym *Symbol) (*Expr, error) {
	switch {
	case sym.Value != nil:
		return sym.Value, nil
	case sym.Routines != nil:
		return c.invoke(sym, nil, asFunction)
	case c.SQL:
		return nil, errInvalidIdentifier(sym.Name)
	case sym.Type != nil:
		return nil, ora.PLSf(330, "invalid use of type name or subtype name '%s'", sym.Name)
	case sym.Decl != nil:
		return nil, ora.PLSf(382, "expression is of wrong type: %s '%s' has no value", sym.Decl.Kind(), sym.Name)
	case sym.Row != nil:
		return nil, ora.PLSf(357, "Table,View Or Sequence reference '%s' not allowed in this context", sym.Name)
	}
	return nil, ora.PLSf(226, "package '%s' used as variable reference", sym.Name)
}

func (c *Compiler) dot(n *ast.Dot) (*Symbol, error) {
	left, err := c.resolve(n.X)
	if left == nil {
		return nil, Placed(err, n.X)
	}
	sym, err := c.Member(left, n.Name)
	if err == nil && sym == nil {
		err = c.errNoMember(left, n).Suggesting(n.Name, memberNames(left))
	}
	if t, ok := n.X.(*ast.Treat); ok && t.Generalised && err == nil {
		sym.Routines = undispatched(sym.Routines)
	}
	return sym, Placed(err, n.NameAt)
}

// Member returns what left.name stands for, or nil.
func (c *Compiler) Member(left *Symbol, name string) (*Symbol, error) {
	if left.Members != nil {
		if sym, err := left.Members.Lookup(name); sym != nil || err != nil {
			return sym, err
		}
	}
	switch {
	case left.Type != nil:
		return c.method(left.Type, nil, name)
	case left.Value == nil && (left.Routines == nil || left.Routines[0].Result == nil):
		return nil, nil
	}
	x, err := c.valueOf(left)
	if err != nil {
		return nil, err
	}
	if i := x.Type.FieldIndex(name); i >= 0 {
		return &Symbol{Name: name, Value: Field(x, i)}, nil
	}
	return c.method(x.Type, x, name)
}

func (c *Compiler) method(t *value.Type, self *Expr, name string) (*Symbol, error) {
	var routines []*Routine
	switch t.Kind {
	case value.KindCollection:
		routines = collectionMethods(t, name)
	case value.KindObject, value.KindOpaque:
		var err error
		if routines, err = c.linker().Methods(t, name); err != nil {
			return nil, err
		}
	}
	if routines == nil {
		return nil, nil
	}
	return MethodSymbol(name, self, routines), nil
}

// MethodSymbol returns the symbol for methods of self. If self is nil, the
// methods that are not static need it among their arguments.
func MethodSymbol(name string, self *Expr, methods []*Routine) *Symbol {
	return &Symbol{Name: name, Routines: methods, self: self}
}

func memberNames(sym *Symbol) iter.Seq[string] {
	if sym.Members != nil {
		return sym.Members.Names()
	}
	if sym.Value == nil {
		return fieldNames(value.Any)
	}
	return fieldNames(sym.Value.Type)
}

func fieldNames(t *value.Type) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range t.Fields {
			if !yield(f.Name) {
				return
			}
		}
	}
}

// Field returns field i of x, an object or a record.
func Field(x *Expr, i int) *Expr {
	eval := x.Eval
	field := &Expr{Type: x.Type.Fields[i].Type, Eval: func(e *Env) (value.Value, error) {
		v, err := eval(e)
		return v.Field(i), err
	}}
	field.read = Lift(x.read, func(v value.Value) (value.Value, bool) { return v.Field(i), true })
	if x.Ref == nil {
		return field
	}
	field.unshare = x.unshare
	field.Ref = func(e *Env) (*value.Value, error) {
		ref, err := x.Ref(e)
		if err != nil {
			return nil, err
		}
		if ref.IsNull() {
			if x.Type.Kind != value.KindRecord {
				return nil, errNullComposite
			}
			*ref = x.Type.New()
		}
		fields := ref.Object().Fields
		if i >= len(fields) {
			return nil, ora.Errorf(4068, "existing state of packages has been discarded: type %s has changed", x.Type)
		}
		return &fields[i], nil
	}
	return field
}

// attribute compiles cursor%FOUND and its kin.
func (c *Compiler) attribute(n *ast.Attribute) (*Expr, error) {
	sym, err := c.Resolve(n.X)
	if err != nil {
		return nil, err
	}
	if sym.Attribute != nil {
		return sym.Attribute(n.Name)
	}
	if sym.Value != nil && (sym.Value.Type.IsAny() || IsRefCursor(sym.Value.Type)) {
		return CursorAttribute(sym.Value, n.Name)
	}
	return nil, ora.PLSf(324, "cursor attribute may not be applied to non-cursor '%s'", nameOf(n.X))
}
