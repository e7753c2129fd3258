package interp

import (
	"slices"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// subprogram is a procedure, a function or a method written in PL/SQL.
//
// Its frame holds the parameters, then the result, then its variables.
type subprogram struct {
	*expr.Routine
	s    *conn
	decl *ast.Subprogram

	// ready, if set, readies the body for a call: it may be in another unit.
	ready func() error

	// These are set by its body.
	src   *source
	frame *frame
	body  step
}

// signature compiles a subprogram's heading. For a method, owner is its type.
// It returns nil after an error.
func (c *compiler) signature(n *ast.Subprogram, owner *value.Type) *subprogram {
	before := len(c.src.errs)
	sub := &subprogram{s: c.conn, decl: n, Routine: &expr.Routine{Name: n.Name, Declared: true}}
	sub.Params = c.parameters(n.Params)
	if n.Return != nil {
		sub.Result = c.formalType(n.Return)
	}
	if len(c.src.errs) > before || slices.ContainsFunc(sub.Params, func(p expr.Param) bool { return p.Type == nil }) ||
		n.Return != nil && sub.Result == nil {
		return nil
	}
	sub.Run = sub.call
	if owner != nil {
		sub.addSelf(owner)
	}
	if n.Pipelined {
		if sub.Result == nil || sub.Result.Kind != value.KindCollection {
			c.fail(ora.PLSf(630, "pipelined functions must have a supported collection return type"), n)
			return nil
		}
		sub.Run, sub.Pipe = sub.collect, sub.pipe
	}
	return sub
}

// formalType returns the type of a parameter or a result, or nil after an error.
func (c *compiler) formalType(n *ast.TypeName) *value.Type {
	if n.Size != nil || n.Scale != nil {
		c.fail(ora.PLSf(103, `Encountered the symbol "(": the type of a parameter or a result takes no size`), n)
	}
	if t := c.typeNamed(n); t != nil {
		return t.Unconstrained()
	}
	return nil
}

func (c *compiler) parameters(nodes []*ast.Param) []expr.Param {
	params := make([]expr.Param, len(nodes))
	for i, n := range nodes {
		p := expr.Param{Name: n.Name, Type: c.formalType(n.Type), Mode: n.Mode, NoCopy: n.NoCopy, Optional: n.Default != nil}
		switch {
		case slices.ContainsFunc(params, func(q expr.Param) bool { return q.Name == n.Name }):
			c.fail(ora.PLSf(410, "duplicate fields in RECORD,TABLE or argument list are not permitted: %s", n.Name), n)
		case p.Optional && p.Mode != ast.ModeIn:
			c.fail(ora.PLSf(230, "OUT and IN OUT formal parameters may not have default expressions"), n)
		case p.Optional && p.Type != nil:
			p.Default = c.valueAs(n.Default, p.Type)
		}
		params[i] = p
	}
	return params
}

// conforms reports whether two headings are of one subprogram.
func (sub *subprogram) conforms(other *subprogram) bool {
	return sub.Name == other.Name && sameType(sub.Result, other.Result) &&
		slices.EqualFunc(sub.Params, other.Params, func(p, q expr.Param) bool {
			return p.Name == q.Name && p.Mode == q.Mode && (p.Name == selfName || sameType(p.Type, q.Type))
		})
}

func sameType(a, b *value.Type) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Name == "" || b.Name == "" { // %ROWTYPE
		return a.Kind == b.Kind && slices.EqualFunc(a.Fields, b.Fields, func(f, g value.Field) bool { return f.Name == g.Name })
	}
	return a.Same(b) || a.Kind == b.Kind && a.Kind < value.KindObject && (a.Range == nil) == (b.Range == nil) && a.Padded == b.Padded
}

// declareSubprogram compiles a declaration or a definition in a block or package.
func (c *compiler) declareSubprogram(n *ast.Subprogram) {
	sub := c.signature(n, nil)
	if sub == nil {
		if _, taken := c.scope.symbols[n.Name]; !taken {
			c.declare(n.Name, nil)
		}
		return
	}
	if i := slices.IndexFunc(c.scope.subprograms, sub.conforms); i < 0 {
		c.addOverload(sub)
	} else if sub = c.scope.subprograms[i]; n.Body == nil || sub.frame != nil {
		c.fail(ora.PLSf(305, "previous use of '%s' (at line %d) conflicts with this use", n.Name, sub.decl.Line), n)
		return
	}
	if n.Body == nil {
		return
	}
	depth := c.frame.depth + 1
	if c.pkg != nil {
		depth = 0
	}
	c.define(sub, n, depth)
}

func (c *compiler) addOverload(sub *subprogram) {
	if c.pkg != nil {
		sub.ready = c.pkg.ready
	}
	sub.Private = c.pkg == nil || c.src != c.pkg.src
	c.scope.subprograms = append(c.scope.subprograms, sub)
	if sym := c.scope.symbols[sub.Name]; sym != nil && sym.Routines != nil {
		// A package's body adds to a copy, so that its specification shows no more.
		c.scope.symbols[sub.Name] = &expr.Symbol{Name: sub.Name, Routines: append(slices.Clip(sym.Routines), sub.Routine)}
		return
	}
	c.declare(sub.Name, &expr.Symbol{Routines: []*expr.Routine{sub.Routine}})
}

// checkDefined reports the subprograms of c's scope that have no body.
func (c *compiler) checkDefined(code int, format string) {
	for _, sub := range c.scope.subprograms {
		if sub.frame == nil && !sub.decl.NotInstantiable {
			c.fail(ora.PLSf(code, format, sub.Name), sub.decl)
		}
	}
}

// enter returns the compiler for the body of a subprogram or a trigger.
func (c *compiler) enter(name string, f *frame) *compiler {
	inner := c.nested()
	inner.scope.qualifiers = []string{name}
	inner.frame, inner.labels, inner.loops, inner.inHandler = f, nil, nil, false
	return inner
}

// define compiles the body of sub, which n gives.
func (c *compiler) define(sub *subprogram, n *ast.Subprogram, depth int) {
	defer c.Session.Stack.SetNesting(c.Session.Stack.SetNesting(0))
	sub.src, sub.frame = c.src, &frame{depth: depth, outermost: n.Body, sub: sub}
	inner := c.enter(n.Name, sub.frame)
	var steps []placed
	for _, p := range sub.Params {
		x := inner.variable(p.Type, n)
		switch p.Mode {
		case ast.ModeIn:
			x = x.ReadOnly()
		case ast.ModeOut:
			if first := c.Initial(p.Type); !first.Const || !first.Value().IsNull() {
				steps = append(steps, placed{initialization(x, first), n.Pos()})
			}
		}
		inner.declareVariable(p.Name, x)
	}
	result := inner.variable(sub.Result, n)
	if n.Method == ast.ConstructorMethod {
		inner.declareVariable(selfName, result)
		steps = append(steps, placed{initialization(result, expr.Constant(sub.Result, sub.Result.New())), n.Pos()})
	}
	if n.Method != ast.NotMethod && n.Method != ast.StaticMethod {
		self := inner.scope.symbols[selfName].Value
		inner.scope.parent = selfScope{c.conn, self.Type, self, inner.scope.parent}
	}
	steps = append(steps, placed{inner.blockInScope(n.Body), n.Pos()})
	if sub.Result != nil && !n.Pipelined {
		steps = append(steps, placed{action(func(*expr.Env) error {
			return ora.Errorf(6503, "PL/SQL: Function returned without value")
		}), n.Body.End.Pos()})
	}
	sub.body = c.conn.inOrder(steps, nil)
}

func (c *compiler) returnStatement(n *ast.Return) step {
	leave := func(*expr.Env) (jump, error) { return returning, nil }
	sub := c.frame.sub
	hasResult := sub != nil && sub.Result != nil && !sub.decl.Pipelined && sub.decl.Method != ast.ConstructorMethod
	switch {
	case !hasResult && n.Value != nil:
		c.fail(ora.PLSf(372, "In a procedure, RETURN statement cannot contain an expression"), n)
	case hasResult && n.Value == nil:
		c.fail(ora.PLSf(503, "RETURN <value> statement required for this return from function"), n)
	case hasResult:
		x, slot := c.valueAs(n.Value, sub.Result), len(sub.Params)
		return func(e *expr.Env) (_ jump, err error) {
			e.Slots[slot], err = x.Owned(e)
			return returning, err
		}
	}
	return leave
}
