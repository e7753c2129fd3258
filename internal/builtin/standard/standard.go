// Package standard supplies Oracle's scalar functions: those on strings,
// numbers, dates and patterns, and the conversions.
//
// Many take several types and return the one they were given. Such a function
// is one row with a parameter of type Any, since a bind's type is not known
// until it runs; typed works out its result where the argument's type is known.
package standard

import (
	"slices"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/builtin"
	"github.com/aqsh-db/aqsh/internal/builtin/define"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Library returns the functions.
func Library() builtin.Library {
	return builtin.Library{
		Functions: withShortcuts(slices.Concat(
			stringFunctions(), searchFunctions(), characterFunctions(), regexpFunctions(),
			numberFunctions(), mathFunctions(), dateFunctions(), conversions(), generalFunctions(), floatConstants(),
			define.Refused("Text is compared by its bytes, and is not normalised.", "NLSSORT COMPOSE DECOMPOSE TO_SINGLE_BYTE TO_MULTI_BYTE"),
			define.Refused("Text is not counted in UTF-16 code units.", "LENGTH2 SUBSTR2 INSTR2"),
			define.Refused("It is not among the aggregates that aqsh has.", `BIT_AND_AGG BIT_OR_AGG BIT_XOR_AGG CHECKSUM STATS_MODE
				REGR_AVGX REGR_AVGY REGR_COUNT REGR_INTERCEPT REGR_R2 REGR_SLOPE REGR_SXX REGR_SXY REGR_SYY`),
			define.Refused("The database cannot read files.", "BFILENAME"),
			define.Refused("There are no system change numbers.", "SCN_TO_TIMESTAMP TIMESTAMP_TO_SCN ORA_ROWSCN"),
			define.Refused("There are no object references.", "REF DEREF MAKE_REF REFTOHEX"),
		)),
		Classes: lists(),
		Forms:   []builtin.Form{compileForm},
	}
}

func compileForm(c *expr.Compiler, node ast.Expr) (*expr.Expr, error) {
	switch n := node.(type) {
	case *ast.Trim:
		return compileTrim(c, n)
	case *ast.Extract:
		return compileExtract(c, n)
	case *ast.Elapsed:
		return compileElapsed(c, n)
	}
	return nil, nil
}

// typed gives a function the result type that of derives from its arguments.
// One that was left out is nil.
func typed(r *expr.Routine, of func(c *expr.Compiler, args []*expr.Expr) (*value.Type, error)) *expr.Routine {
	r.Specialize = func(c *expr.Compiler, args []*expr.Expr) (*value.Type, expr.Run, error) {
		t, err := of(c, args)
		return t, nil, err
	}
	return r
}

func variadic(r *expr.Routine) *expr.Routine {
	r.Variadic = true
	return r
}

func lenient(r *expr.Routine) *expr.Routine {
	r.Strict = false
	return r
}

// aliased returns r, and r under other names.
func aliased(r *expr.Routine, names ...string) []*expr.Routine {
	routines := []*expr.Routine{r}
	for _, name := range names {
		alias := *r
		alias.Name, alias.Doc = name, "The same as "+r.Name+"."
		routines = append(routines, &alias)
	}
	return routines
}

// asText returns an argument as a string or a CLOB.
func asText(e *expr.Env, v value.Value) (value.Value, error) {
	if v.Kind().IsText() {
		return v, nil
	}
	if v.Kind() == value.KindOpaque {
		return value.ClobType.Convert(v, e.NLS())
	}
	return value.Varchar2Type.Convert(v, e.NLS())
}

// onText returns a body whose first argument has become a string or a CLOB.
func onText(run expr.Run) expr.Run {
	return func(e *expr.Env, args []value.Value) (_ value.Value, err error) {
		if args[0], err = asText(e, args[0]); err != nil {
			return value.Null, err
		}
		return run(e, args)
	}
}

// textLike returns s as a CLOB if model is one, and otherwise as a VARCHAR2.
func textLike(model value.Value, s string) (value.Value, error) {
	if model.Kind() == value.KindClob {
		return value.Clob(s)
	}
	return define.String(s)
}

// room returns the most bytes that textLike can return.
func room(model value.Value) int {
	if model.Kind() == value.KindClob {
		return value.MaxLOB
	}
	return value.MaxString
}

// errNoRoom reports a result that is not built, because it would be too long.
func errNoRoom(model value.Value, size int) error {
	if model.Kind() == value.KindClob {
		return value.ErrLOBTooLarge
	}
	return value.ErrTooLong(value.KindString, size, value.MaxString)
}

// textType is the result type of a function that returns what textLike does.
func textType(c *expr.Compiler, args []*expr.Expr) (*value.Type, error) {
	switch args[0].Type.Kind {
	case value.KindNull:
		return value.Any, nil
	case value.KindClob, value.KindOpaque:
		return value.ClobType, nil
	}
	return value.Varchar2Type, c.CheckAssignable(args[0], value.Varchar2Type)
}

// textFunction returns a function from text, its first argument, to text of the
// same kind.
func textFunction(name, doc string, run expr.Run, more ...expr.Param) *expr.Routine {
	params := append([]expr.Param{define.Any("ch")}, more...)
	return typed(define.Function(name, doc, value.Varchar2Type, onText(run), params...), textType)
}
