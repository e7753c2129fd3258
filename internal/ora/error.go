// Package ora defines the one error type that users see: a failure with an
// Oracle error number.
//
// The number survives wrapping, so PL/SQL handlers, driver users and the shell
// all see the same one. Each package words its own errors with [Errorf]; the
// compiler adds the place and the interpreter adds the call stack.
package ora

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Codes that more than one package raises or tests for.
const (
	CodeBusy         = 54
	CodeDeadlock     = 60
	CodeInternal     = 600
	CodeCancelled    = 1013
	CodePrivileges   = 1031
	CodeNoData       = 1403
	CodeCorrupt      = 1578
	CodeUnsupported  = 3001
	CodeValue        = 6502
	CodeCompilePLSQL = 6550
)

// Pos is a place in a statement's text. Both numbers start at 1 and Col counts
// characters. The zero Pos means that the place is unknown.
type Pos struct{ Line, Col int }

// Known reports whether p names a place.
func (p Pos) Known() bool { return p.Line > 0 }

// Frame is one line of an error's stack.
type Frame struct {
	Unit string // SCHEMA.NAME of a stored unit; empty for an anonymous block
	Line int

	// Trigger marks where the error left the trigger Unit. Such a frame has no line.
	Trigger bool
}

func (f Frame) String() string {
	if f.Trigger {
		return fmt.Sprintf("ORA-04088: error during execution of trigger '%s'", f.Unit)
	}
	if f.Unit == "" {
		return fmt.Sprintf("ORA-06512: at line %d", f.Line)
	}
	return fmt.Sprintf("ORA-06512: at %q, line %d", f.Unit, f.Line)
}

// Error is a failure that Oracle reports by number. It is immutable: methods
// that add to it return a copy, so an Error can be kept in a variable.
type Error struct {
	code  int
	pls   int
	msg   string
	hint  string
	pos   Pos
	stack []Frame
	cause error

	// For compile errors.
	inner  int // the code of a SQL error inside PL/SQL
	quoted Pos // the place that the text names, if that is not pos
	others []*Error
}

// Errorf returns the error ORA-code. A %w verb sets its cause.
func Errorf(code int, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{code: code, msg: err.Error(), cause: errors.Unwrap(err)}
}

// PLSf returns the compile error PLS-code, which Oracle reports under ORA-06550.
func PLSf(code int, format string, args ...any) *Error {
	return &Error{code: CodeCompilePLSQL, pls: code, msg: fmt.Sprintf(format, args...)}
}

// Unsupportedf refuses, by name, something that Oracle has and aqsh lacks.
func Unsupportedf(format string, args ...any) *Error {
	return Errorf(CodeUnsupported, "unimplemented feature: aqsh does not support %s", fmt.Sprintf(format, args...))
}

// Corruptf reports stored data that is damaged.
func Corruptf(format string, args ...any) *Error {
	return Errorf(CodeCorrupt, "database is damaged: "+format, args...)
}

// Cancelled reports work that ended because its context did. It matches cause,
// the context's error, under errors.Is.
func Cancelled(cause error) *Error {
	return Errorf(CodeCancelled, "user requested cancel of current operation").WithCause(cause)
}

// From returns the Error in err's chain. An error with no number is a bug in
// aqsh and becomes ORA-00600.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Errorf(CodeInternal, "internal error: %w", err)
}

// Code returns err's Oracle number, or 0 if it has none.
func Code(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.code
	}
	return 0
}

// Code returns the Oracle number, positive.
func (e *Error) Code() int { return e.code }

// PLS returns the PLS number of a PL/SQL compile error, or 0.
func (e *Error) PLS() int { return e.pls }

// Message returns the text that follows the number.
func (e *Error) Message() string { return e.msg }

// Hint returns advice for the user, if there is any. It is no part of the
// error's text, so scripts that compare SQLERRM are not affected by it.
func (e *Error) Hint() string { return e.hint }

// Pos returns the place in the statement that failed.
func (e *Error) Pos() Pos { return e.pos }

// Stack returns the PL/SQL calls that the error left, innermost first.
func (e *Error) Stack() []Frame { return e.stack }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.cause }

// Summary returns the error without its stack, as SQLERRM does.
func (e *Error) Summary() string {
	if e.pls == 0 && e.inner == 0 {
		return e.CompileText()
	}
	pos := cmp.Or(e.quoted, e.pos)
	return fmt.Sprintf("ORA-%05d: line %d, column %d: %s", e.code, pos.Line, pos.Col, e.CompileText())
}

// Error returns the summary and then the stack, a frame to a line.
func (e *Error) Error() string {
	lines := []string{e.Summary()}
	for _, f := range e.stack {
		lines = append(lines, f.String())
	}
	return strings.Join(lines, "\n")
}

// At returns the error placed at p, unless it has a place already: the
// innermost place is the most exact.
func (e *Error) At(p Pos) *Error {
	if e.pos.Known() {
		return e
	}
	return e.MovedTo(p)
}

// MovedTo returns the error placed at p, wherever it was before. It serves
// errors that arose in other text, such as a view's or a dynamic statement's.
func (e *Error) MovedTo(p Pos) *Error {
	c := *e
	c.pos = p
	return &c
}

// WithHint returns the error with advice for the user.
func (e *Error) WithHint(format string, args ...any) *Error {
	c := *e
	c.hint = fmt.Sprintf(format, args...)
	return &c
}

// WithCause returns the error with a cause that errors.Is finds and that the
// text does not show.
func (e *Error) WithCause(cause error) *Error {
	c := *e
	c.cause = cause
	return &c
}

// maxFrames bounds a stack, which runaway recursion would make 10,000 deep.
const maxFrames = 50

// WithFrame returns the error with f added as its outermost frame. A stack that
// is too long keeps its innermost frames and that one.
func (e *Error) WithFrame(f Frame) *Error {
	c := *e
	c.stack = append(slices.Clip(e.stack[:min(len(e.stack), maxFrames-1)]), f)
	return &c
}
