package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
)

// Oracle codes that the driver raises or acts on.
const (
	codeInconsistent  = 932
	codeNotConnected  = 3114
	codeStatusUnknown = 25405
	codePayloadType   = 25215
)

// endsSession reports whether a code is that of a session that was killed, has
// idled too long or has lost its database.
func endsSession(code int) bool {
	return slices.Contains([]int{28, 1012, 1089, 2396, 3113, codeNotConnected}, code)
}

// Error is a failure that Oracle reports by number. Its text reads
// "ORA-25228: ...", followed by any ORA-06512 lines.
//
// The error of a cancelled call, ORA-01013, also matches its context's error
// under [errors.Is].
type Error struct{ err *ora.Error }

// Error returns the text that Oracle would give. It leaves out the [Error.Hint].
func (e *Error) Error() string { return e.err.Error() }

// Code returns the Oracle number, positive.
func (e *Error) Code() int { return e.err.Code() }

// Hint returns the likely cause or fix, if one is known.
func (e *Error) Hint() string { return e.err.Hint() }

// Unwrap returns the cause, if there is one.
func (e *Error) Unwrap() error { return e.err.Unwrap() }

// Is reports whether target is the sentinel for e's code.
func (e *Error) Is(target error) bool {
	if target == ErrOutcomeUnknown && e.Code() == codeStatusUnknown {
		return true
	}
	s, ok := target.(*sentinel)
	return ok && slices.Contains(s.codes, e.Code())
}

// Sentinels for [errors.Is]. They match the errors of any statement, not only
// those of the typed API.
var (
	// ErrNoMessage is a dequeue or listen that found nothing within its wait.
	ErrNoMessage error = &sentinel{"no message", []int{25228, 25254, 25263}}
	// ErrNoQueue is a queue that does not exist, or that the user has no right on.
	ErrNoQueue error = &sentinel{"no such queue", []int{24010, 25205}}
	// ErrQueueStopped is a queue that is not started for the operation.
	ErrQueueStopped error = &sentinel{"queue is stopped", []int{25207, 25226, 25253}}
	// ErrNoRecipients is a message that no subscriber would receive.
	ErrNoRecipients error = &sentinel{"no recipients for message", []int{24033}}
	// ErrDuplicateKey is a row that breaks a primary or unique key.
	ErrDuplicateKey error = &sentinel{"duplicate key", []int{1}}
	// ErrDeadlock is a statement that was undone to end a deadlock.
	ErrDeadlock error = &sentinel{"deadlock", []int{ora.CodeDeadlock}}
	// ErrOutcomeUnknown is a call that may or may not have committed, because the
	// connection to another process was lost while it ran, or its write failed
	// (ORA-25405). Nothing retries it.
	ErrOutcomeUnknown = session.ErrOutcomeUnknown
)

type sentinel struct {
	text  string
	codes []int
}

func (s *sentinel) Error() string { return s.text }

// wrap returns an error of the database's as an *Error.
func wrap(err error) error {
	if err == nil {
		return nil
	}
	return &Error{ora.From(err)}
}

// wrapIn is wrap for a call made with ctx. A cancellation is to match both the
// context's error and its cause.
func wrapIn(ctx context.Context, err error) error {
	if ora.Code(err) == ora.CodeCancelled && ctx.Err() != nil {
		err = ora.From(err).WithCause(errors.Join(ctx.Err(), context.Cause(ctx)))
	}
	return wrap(err)
}
