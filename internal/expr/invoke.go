package expr

import (
	"iter"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// site is one compiled call.
type site struct {
	run    Run
	arity  int
	inputs []input
	outs   []output

	// nullSelf is what calling a method of NULL raises; without it that gives NULL.
	checkSelf bool
	nullSelf  error

	// spare is the argument list of the last call, for the next. It is nil while
	// a call has it, so a recursive call makes its own.
	spare []value.Value
}

// input is how one argument gets its value.
type input struct {
	index  int
	eval   Eval
	strict bool
}

// output is the variable that an OUT argument is assigned to.
type output struct {
	index  int
	target *Expr
}

// invoke compiles a call of one of sym's routines.
func (c *Compiler) invoke(sym *Symbol, args []argument, as use) (*Expr, error) {
	b, err := c.choose(sym, args, as)
	if err != nil {
		return nil, err
	}
	r := b.routine
	if c.SQL && r.Private {
		return nil, ora.PLSf(231, "function '%s' may not be used in SQL", r.Name).
			WithHint("declare it in a package's specification, or assign its result to a variable first")
	}
	if r.Inline != nil {
		return r.Inline(c, b.exprs())
	}
	shortcut := b.shortcut()
	s, err := c.newSite(b)
	if err != nil {
		return nil, err
	}
	x := &Expr{Type: r.Result, Eval: s.call, Fresh: r.Declared}
	if r.Specialize != nil {
		t, run, err := r.Specialize(c, b.exprs())
		if err != nil {
			return nil, err
		}
		if t != nil {
			x.Type = t
		}
		if run != nil {
			s.run = run
		}
	}
	if r.Pipe != nil {
		x.pipe = s.piped(r)
	}
	if n := c.Session.Stack.Nesting(); r.Declared && n > state.Shallow {
		x.Eval = state.Counted(&c.Session.Stack, n, x.Eval)
	}
	if c.SQL && r.Declared {
		x.Eval = noDataIsNull(x.Eval)
	}
	return shortcut.before(x), nil
}

// shortcut returns the routine's shortcut for these arguments, and leaves them
// as its operands.
func (b *binding) shortcut() Shortcut {
	if b.routine.Shortcut == nil {
		return Shortcut{}
	}
	s := b.routine.Shortcut(b.exprs())
	for i, a := range b.args {
		if a.x != nil {
			b.args[i].x = s.operand(a.x)
		}
	}
	return s
}

func (c *Compiler) newSite(b *binding) (*site, error) {
	r := b.routine
	s := &site{run: r.Run, arity: len(b.args), spare: make([]value.Value, len(b.args))}
	if r.Support == NoEffect && r.Run == nil {
		s.run = func(*Env, []value.Value) (value.Value, error) { return value.Null, nil }
	}
	if r.Member && r.Params[0].Type.Kind != value.KindCollection && r.Params[0].Mode != ast.ModeOut {
		s.checkSelf = true
		if !c.SQL {
			s.nullSelf = errNullSelf
		}
	}
	for i, a := range b.args {
		if err := c.addArgument(s, i, b.param(i), a, r); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (c *Compiler) addArgument(s *site, i int, p *Param, a argument, r *Routine) error {
	x := a.x
	switch {
	case x == nil && p.Default == nil:
		return nil
	case x == nil:
		s.inputs = append(s.inputs, input{index: i, eval: p.Default.Eval})
		return nil
	case p.Mode == ast.ModeIn && r.Declared: // it may change the variable that it is looking at
		s.inputs = append(s.inputs, input{i, aliased(x, p), r.Strict})
		return nil
	case p.Mode == ast.ModeIn:
		s.inputs = append(s.inputs, input{i, Converted(x, p.Type).Eval, r.Strict})
		return nil
	case c.SQL && a.node != nil:
		return ora.Errorf(6572, "Function %s has out arguments", r.Name)
	case x.Ref != nil:
		s.outs = append(s.outs, output{i, x})
	case a.node != nil:
		return errNotAssignable(a.node)
	case r.Result == nil && x.Type.Kind != value.KindOpaque:
		return ora.PLSf(363, "expression 'SELF' cannot be used as an assignment target in call to '%s'", r.Name)
	}
	if p.Mode == ast.ModeInOut {
		s.inputs = append(s.inputs, input{index: i, eval: changeable(x, p)})
	}
	return nil
}

// changeable evaluates x for an IN OUT parameter, which may be changed in place.
func changeable(x *Expr, p *Param) Eval {
	if p.NoCopy {
		return aliased(x, p)
	}
	return Converted(x, p.Type).Owned
}

// aliased evaluates x for a parameter that is passed by reference.
func aliased(x *Expr, p *Param) Eval {
	converted := Converted(x, p.Type)
	if x.unshare == nil {
		return converted.Eval
	}
	return func(e *Env) (value.Value, error) {
		x.unshare(e)
		return converted.Eval(e)
	}
}

func (s *site) call(e *Env) (value.Value, error) {
	args := s.spare
	if s.spare = nil; args == nil {
		args = make([]value.Value, s.arity)
	}
	result, err := s.callWith(e, args)
	clear(args)
	s.spare = args
	return result, err
}

func (s *site) callWith(e *Env, args []value.Value) (value.Value, error) {
	if proceed, err := s.fill(e, args); !proceed {
		return value.Null, err
	}
	result, err := s.run(e, args)
	if err != nil {
		return value.Null, err
	}
	for _, out := range s.outs {
		if err := out.target.storeBack(e, args[out.index]); err != nil {
			return value.Null, err
		}
	}
	return result, nil
}

// fill evaluates the arguments, and reports whether the call goes ahead.
func (s *site) fill(e *Env, args []value.Value) (proceed bool, err error) {
	for _, in := range s.inputs {
		v, err := in.eval(e)
		if err != nil || in.strict && v.IsNull() {
			return false, err
		}
		args[in.index] = v
	}
	if s.checkSelf && args[0].IsNull() {
		return false, s.nullSelf
	}
	return true, nil
}

// storeBack is Store for an OUT argument. A collection that was changed in
// place is not measured again, or a loop that extends one would be quadratic.
func (x *Expr) storeBack(e *Env, v value.Value) error {
	if v.Kind() == value.KindCollection || v.Kind() == value.KindObject {
		if was, err := x.Eval(e); err == nil && was.Collection() == v.Collection() && was.Object() == v.Object() {
			return nil
		}
	}
	return x.Store(e, v)
}

func (s *site) piped(r *Routine) func(*Env) iter.Seq2[value.Value, error] {
	return func(e *Env) iter.Seq2[value.Value, error] {
		args := make([]value.Value, s.arity)
		if proceed, err := s.fill(e, args); !proceed {
			return func(yield func(value.Value, error) bool) {
				if err != nil {
					yield(value.Null, err)
				}
			}
		}
		return r.Pipe(e, args)
	}
}

// noDataIsNull gives a stored function the meaning it has in SQL, where
// NO_DATA_FOUND is not an error.
func noDataIsNull(eval Eval) Eval {
	return func(e *Env) (value.Value, error) {
		v, err := eval(e)
		if err != nil && ora.Code(err) == ora.CodeNoData {
			return value.Null, nil
		}
		return v, err
	}
}
