package expr

import (
	"strings"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

var (
	errNullComposite = ora.Errorf(6530, "Reference to uninitialized composite").
				WithHint("assign the object a value with its constructor first")
	errNullSelf = ora.Errorf(30625, "method dispatch on NULL SELF argument is disallowed")
)

// either picks SQL's or PL/SQL's way to report one mistake.
func (c *Compiler) either(sql, pls *ora.Error) *ora.Error {
	if c.SQL {
		return sql
	}
	return pls
}

// ErrBadBind reports a placeholder that means nothing where it stands.
func ErrBadBind(b *ast.Bind) *ora.Error {
	return ora.PLSf(49, "bad bind variable '%s'", b.Name).At(b.Pos())
}

func errInvalidIdentifier(path ...string) *ora.Error {
	return ora.Errorf(904, `"%s": invalid identifier`, strings.Join(path, `"."`))
}

func (c *Compiler) errUndeclared(path ...string) *ora.Error {
	return c.either(errInvalidIdentifier(path...),
		ora.PLSf(201, "identifier '%s' must be declared", strings.Join(path, ".")))
}

func (c *Compiler) errNoComponent(name string) *ora.Error {
	return c.either(errInvalidIdentifier(name), ora.PLSf(302, "component '%s' must be declared", name))
}

// errNoMember treats what another schema lacks, or hides, as not declared.
func (c *Compiler) errNoMember(of *Symbol, n *ast.Dot) *ora.Error {
	if of.Decl != nil && of.Decl.Kind() == "schema" && of.Name != c.Session.Auth.Schema {
		return c.errUndeclared(of.Name, n.Name)
	}
	if b, ok := n.X.(*ast.Bind); ok && of.Value.Type.Kind == value.KindRecord { // a trigger's :NEW.x is one name to Oracle
		return ErrBadBind(&ast.Bind{At: b.At, Name: b.Name + "." + n.Name})
	}
	return c.errNoComponent(n.Name)
}

func (c *Compiler) errWrongType(want, got *value.Type) *ora.Error {
	return c.either(value.ErrInconsistent(want.Unconstrained(), got.Unconstrained()),
		ora.PLSf(382, "expression is of wrong type").WithHint("expected %s, found %s", want, got))
}

func (c *Compiler) errOperands(op string, x, y *value.Type) *ora.Error {
	return c.either(value.ErrInconsistent(x.Unconstrained(), y.Unconstrained()),
		errArguments(op).WithHint("the operands are %s and %s", x, y))
}

func (c *Compiler) errSubquery() *ora.Error {
	return c.either(ora.Errorf(2251, "subquery not allowed here"), ora.PLSf(405, "subquery not allowed in this context"))
}

func errArguments(name string) *ora.Error {
	return ora.PLSf(306, "wrong number or types of arguments in call to '%s'", name)
}

func errNotAssignable(node ast.Expr) *ora.Error {
	return ora.PLSf(363, "expression '%s' cannot be used as an assignment target", nameOf(node)).At(node.Pos())
}

// nameOf returns a short name for an expression, for error messages.
func nameOf(node ast.Expr) string {
	switch n := node.(type) {
	case *ast.Name:
		return n.Name
	case *ast.Bind:
		return ":" + n.Name
	case *ast.Dot:
		return nameOf(n.X) + "." + n.Name
	case *ast.Call:
		return nameOf(n.Fn)
	case *ast.String:
		return n.Value
	case *ast.Number:
		return n.Text
	case *ast.Null:
		return "NULL"
	}
	return "<expression>"
}

// asSQLReports gives the error for naming an invalid unit its SQL code, if this is SQL.
func (c *Compiler) asSQLReports(err error, node ast.Expr) error {
	if err == nil || !c.SQL || ora.From(err).PLS() != 905 {
		return err
	}
	return ora.Errorf(6575, "Package or function %s is in an invalid state", nameOf(node)).WithHint("%s", ora.From(err).Hint())
}
