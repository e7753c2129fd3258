package expr

import (
	"iter"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Run is the body of a routine.
//
// args has a value for each parameter, converted to its type, and is good only
// during the call. An OUT argument arrives NULL, and what the body leaves in an
// OUT or IN OUT one is assigned to the caller's variable without a copy. The
// body must not change or keep an IN object, collection or LOB.
type Run func(e *Env, args []value.Value) (value.Value, error)

// Routine is a function, a procedure or a method, supplied or stored. Routines
// of one name are overloads; of equally good supplied ones the first wins.
//
// An argument's type may be known only at run time, so overloads that differ
// only in a scalar type are better written as one that takes value.Any.
type Routine struct {
	Name   string
	Doc    string // one sentence, for HELP and the manual
	Params []Param
	Result *value.Type // nil for a procedure
	Run    Run

	// Strict makes the result NULL, without a call, if any argument is NULL.
	// Arguments that were left out do not count.
	Strict bool

	// Variadic lets the last parameter repeat. Run is given all of them.
	Variadic bool

	// Member says that the first parameter is SELF.
	Member bool

	// Support says how far aqsh implements a supplied routine.
	Support Support

	// Specialize, if set, is called once for each call that is compiled, with the
	// unconverted arguments in the order of Params (nil where one was left out).
	// It returns the result type and the body for that call; a nil for either
	// keeps the routine's own.
	Specialize func(c *Compiler, args []*Expr) (*value.Type, Run, error)

	// Inline is like Specialize, but builds the whole call. It is for functions
	// that do not evaluate all their arguments, such as NVL.
	Inline func(c *Compiler, args []*Expr) (*Expr, error)

	// Shortcut, if set, is given the arguments as Specialize is, and returns a
	// quick way to the results that Run gives for the usual ones.
	Shortcut func(args []*Expr) Shortcut

	// Declared marks a routine written in PL/SQL.
	Declared bool

	// Private marks one that is declared in a block or in a package's body alone.
	// SQL cannot call it.
	Private bool

	// Direct is Run without dispatch to an overriding method.
	Direct Run

	// Pipe is a pipelined function's body. Run collects what it yields.
	Pipe func(e *Env, args []value.Value) iter.Seq2[value.Value, error]
}

// Support says how far aqsh implements a supplied routine.
type Support uint8

// The levels of support. A routine that is not Full needs no Run.
const (
	Full     Support = iota
	NoEffect         // accepted, and does nothing
	Refused          // refused by name when a call is compiled, whatever its arguments
)

// Param is a parameter of a routine.
type Param struct {
	Name     string
	Type     *value.Type // value.Any takes every type, unconverted
	Mode     ast.Mode
	Optional bool
	Default  *Expr // evaluated in the caller's Env; nil is NULL
	NoCopy   bool
}

// In returns a parameter that must be given.
func In(name string, t *value.Type) Param { return Param{Name: strings.ToUpper(name), Type: t} }

// Optional returns a parameter that is NULL if it is left out.
func Optional(name string, t *value.Type) Param {
	p := In(name, t)
	p.Optional = true
	return p
}

// Default returns a parameter that is v if it is left out.
func Default(name string, t *value.Type, v value.Value) Param {
	p := Optional(name, t)
	p.Default = Constant(t, v)
	return p
}

// Out returns an OUT parameter.
func Out(name string, t *value.Type) Param {
	p := In(name, t)
	p.Mode = ast.ModeOut
	return p
}

// InOut returns an IN OUT NOCOPY parameter, whose value may be changed in place.
func InOut(name string, t *value.Type) Param {
	p := In(name, t)
	p.Mode, p.NoCopy = ast.ModeInOut, true
	return p
}

// Signature returns the routine as it would be declared, less its defaults.
func (r *Routine) Signature() string {
	params := make([]string, len(r.Params))
	for i, p := range r.Params {
		mode := [...]string{ast.ModeIn: "", ast.ModeOut: " OUT", ast.ModeInOut: " IN OUT"}[p.Mode]
		params[i] = strings.ToLower(p.Name) + mode
		if !p.Type.IsAny() {
			params[i] += " " + p.Type.String()
		}
		if p.Optional {
			params[i] = "[" + params[i] + "]"
		}
	}
	if r.Variadic {
		params = append(params, "...")
	}
	return r.Name + "(" + strings.Join(params, ", ") + ")"
}

// undispatched returns methods that ignore the run-time type of SELF.
func undispatched(methods []*Routine) []*Routine {
	direct := make([]*Routine, len(methods))
	for i, m := range methods {
		c := *m
		if c.Direct != nil {
			c.Run = c.Direct
		}
		direct[i] = &c
	}
	return direct
}
