package interp

import (
	"errors"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// maxErrors is how many compile errors of one source are kept, as in Oracle.
const maxErrors = 20

// step runs a statement, and says where control goes next.
type step func(*expr.Env) (jump, error)

// jump is a transfer of control. Positive ones are given out by the compiler:
// one for each label, and two for each loop, its EXIT and its CONTINUE.
type jump int

const (
	proceed   jump = 0
	returning jump = -1
)

// action returns the step that does f and goes on.
func action(f func(*expr.Env) error) step {
	return func(e *expr.Env) (jump, error) { return proceed, f(e) }
}

// source is a text being compiled: an anonymous block or a stored unit.
type source struct {
	name string // SCHEMA.NAME; empty for a block

	// definer is the authority that its code runs with, or nil for the caller's.
	definer *state.Authority

	errs     []*ora.Error
	lastJump jump
}

// withFrame adds to err the ORA-06512 line for where it arose in src.
func (src *source) withFrame(err error) *ora.Error {
	e := ora.From(err)
	return e.WithFrame(ora.Frame{Unit: src.name, Line: max(e.Pos().Line, 1)})
}

// frame lays out the variables of a subprogram or an anonymous block. Blocks
// nested in it share its slots.
type frame struct {
	depth, size int
	outermost   ast.Stmt // the block that may be autonomous
	autonomous  bool
	sub         *subprogram // nil for an anonymous block
}

// compiler compiles PL/SQL at one place in a source. Nested constructs work on
// a copy.
//
// It goes on after an error, to report as many as it can. Its methods record
// errors in the source and return something harmless; code that was compiled
// with errors is never run.
type compiler struct {
	expr.Compiler
	conn  *conn
	src   *source
	scope *scope
	frame *frame

	// pkg is set at the top level of a package, whose variables outlive a call.
	pkg *storedPackage

	labels    *label   // those that a GOTO can reach
	loops     *loop    // those that an EXIT can leave
	named     []string // the labels of the statement about to be compiled
	inHandler bool
	forall    *forall
}

func (s *conn) newCompiler(src *source) *compiler {
	c := &compiler{conn: s, src: src, frame: &frame{}}
	c.Session, c.Scope = &s.Session, globals{s}
	return c.nested()
}

// nested returns a compiler with a new scope inside c's. The scope can be
// qualified by the labels of the statement that opens it.
func (c *compiler) nested() *compiler {
	inner := *c
	inner.scope = &scope{parent: c.Scope, qualifiers: c.named}
	inner.Scope, inner.named, inner.pkg = inner.scope, nil, nil
	return &inner
}

// errFollowOn is the error for using a name whose declaration failed. It is not
// reported, since the cause has been.
var errFollowOn = ora.PLSf(320, "the declaration of the type of this expression is incomplete or malformed").
	WithCause(errors.New("follows from an earlier error"))

// fail records err, if it is not nil, and reports whether it was.
func (c *compiler) fail(err error, at ast.Node) bool {
	if err == nil {
		return false
	}
	if len(c.src.errs) >= maxErrors || len(c.src.errs) > 0 && errors.Is(err, errFollowOn.Unwrap()) {
		return true
	}
	e := ora.From(err).At(at.Pos())
	if !c.SQL {
		e = e.InPLSQL()
	}
	c.src.errs = append(c.src.errs, e)
	return true
}

// firstOf returns the first of several errors, carrying the others.
func firstOf(errs []*ora.Error) *ora.Error { return errs[0].WithOthers(errs[1:]) }

// broken stands for an expression that did not compile.
var broken = &expr.Expr{
	Type: value.Any,
	Eval: func(*expr.Env) (value.Value, error) { return value.Null, errFollowOn },
	Ref:  func(*expr.Env) (*value.Value, error) { return nil, errFollowOn },
}

func (c *compiler) checked(at ast.Node) func(*expr.Expr, error) *expr.Expr {
	return func(x *expr.Expr, err error) *expr.Expr {
		if c.fail(err, at) {
			return broken
		}
		return x
	}
}

func (c *compiler) value(n ast.Expr) *expr.Expr { return c.checked(n)(c.Compile(n)) }

func (c *compiler) valueAs(n ast.Expr, t *value.Type) *expr.Expr {
	return c.checked(n)(c.CompileAs(n, t))
}

func (c *compiler) condition(n ast.Expr) *expr.Expr { return c.checked(n)(c.Condition(n)) }

func (c *compiler) target(n ast.Expr) *expr.Expr { return c.checked(n)(c.Target(n)) }

// variable makes room for a variable where c is.
func (c *compiler) variable(t *value.Type, declared ast.Node) *expr.Expr {
	if c.pkg != nil {
		return c.pkg.variable(t, c.src, declared)
	}
	c.frame.size++
	return expr.Variable(t, c.frame.depth, c.frame.size-1)
}

func (c *compiler) newJump() jump {
	c.src.lastJump++
	return c.src.lastJump
}

// statement compiles one statement.
func (c *compiler) statement(node ast.Stmt) step {
	stack := &c.Session.Stack
	defer stack.SetNesting(stack.Nest())
	if stack.Nesting()%state.Shallow == 0 { // dynamic SQL and triggers recurse with no call to count
		return state.Counted(stack, state.Shallow, c.bareStatement(node))
	}
	return c.bareStatement(node)
}

func (c *compiler) bareStatement(node ast.Stmt) step {
	switch n := node.(type) {
	case *ast.NullStmt:
		return action(func(*expr.Env) error { return nil })
	case *ast.Assign:
		return c.assign(n)
	case *ast.CallStmt:
		return c.callStatement(n)
	case *ast.Block:
		return c.block(n)
	case *ast.Labeled:
		return c.labeled(n)
	case *ast.If:
		return c.branches(n, nil, n.Branches, n.Else, nil)
	case *ast.CaseStmt:
		return c.branches(n, n.Operand, n.Branches, n.Else, ora.Bare(6592))
	case *ast.Loop:
		return c.whileLoop(n)
	case *ast.ForRange:
		return c.rangeLoop(n)
	case *ast.ForEach:
		return c.collectionLoop(n)
	case *ast.ForCursor:
		return c.cursorLoop(n)
	case *ast.Forall:
		return c.forallStatement(n)
	case *ast.Exit:
		return c.exit(n)
	case *ast.Goto:
		return c.gotoStatement(n)
	case *ast.Return:
		return c.returnStatement(n)
	case *ast.Raise:
		return c.raise(n)
	case *ast.PipeRow:
		return c.pipeRow(n)
	case *ast.Open:
		return c.open(n)
	case *ast.OpenFor:
		return c.openFor(n)
	case *ast.Fetch:
		return c.fetch(n)
	case *ast.Close:
		return c.closeStatement(n)
	case *ast.ExecuteImmediate:
		return c.executeImmediate(n)
	case *ast.Query, *ast.Insert, *ast.MultiInsert, *ast.Update, *ast.Delete, *ast.Merge, *ast.LockTable:
		return c.embedded(n)
	}
	run := c.transactionControl(node)
	if run == nil {
		c.fail(ora.PLSf(103, "this statement is not allowed in PL/SQL").WithHint("run it with EXECUTE IMMEDIATE"), node)
	}
	return run
}

func (c *compiler) assign(n *ast.Assign) step {
	target, x := c.target(n.Target), c.value(n.Value)
	c.fail(c.CheckAssignable(x, target.Type), n.Value)
	return assignment(target, x)
}

func assignment(target, x *expr.Expr) step { return action(expr.Assignment(target, x)) }

func (c *compiler) callStatement(n *ast.CallStmt) step {
	plsql := *c
	plsql.SQL = false // CALL may have OUT arguments, which a query may not
	if n.Into != nil {
		return plsql.assign(&ast.Assign{At: n.At, Target: n.Into, Value: n.X})
	}
	call, err := plsql.Procedure(n.X)
	if n.SQL && err != nil && (ora.From(err).PLS() == 201 || ora.From(err).PLS() == 221) {
		err = ora.Errorf(6576, "not a valid function or procedure name")
	}
	c.fail(err, n)
	return func(e *expr.Env) (jump, error) {
		_, err := call(e)
		return proceed, err
	}
}
