// Package fault holds errors and findings as data.
//
// An error gains its place, field by field, as it travels up from where it arose, and Word puts
// it into words once, at the edge. Other errors than the API's, such as a cancellation, pass through unchanged.
package fault

import (
	"errors"
	"fmt"

	"github.com/krmd/krmd/proto/apierror"
)

// At returns an error about a line of the input.
func At(line int, reason apierror.Reason, format string, args ...any) error {
	e := apierror.Newf(reason, format, args...)
	e.Line = line
	return e
}

// Request returns an INVALID_REQUEST error.
func Request(format string, args ...any) error {
	return apierror.Newf(apierror.InvalidRequest, format, args...)
}

// Is reports whether err has the given reason.
func Is(err error, reason apierror.Reason) bool {
	e, ok := errors.AsType[*apierror.Error](err)
	return ok && e.Reason == reason
}

// Amend returns a copy of err, changed by change.
func Amend(err error, change func(*apierror.Error)) error {
	e, ok := errors.AsType[*apierror.Error](err)
	if !ok {
		return err
	}
	amended := *e
	change(&amended)
	return &amended
}

// In puts a place that has no field of its own, such as a part of the request, in front of the message.
func In(err error, place string) error {
	return Amend(err, func(e *apierror.Error) { e.Message = place + ": " + e.Message })
}

// InOther is In for an error about another text than the input. Its line moves into the message, so that it cannot pass for one of the input.
func InOther(err error, text string) error {
	return Amend(err, func(e *apierror.Error) {
		if e.Line > 0 {
			e.Message = fmt.Sprintf("line %d: %s", e.Line, e.Message)
		}
		e.Message, e.Line = text+": "+e.Message, 0
	})
}

// OnLine gives the error a line, unless it has one.
func OnLine(err error, line int) error {
	return Amend(err, func(e *apierror.Error) {
		if e.Line == 0 {
			e.Line = line
		}
	})
}

// InFile gives the error a file, unless it has one.
func InFile(err error, file string) error {
	return Amend(err, func(e *apierror.Error) {
		if e.File == "" {
			e.File = file
		}
	})
}

// InPath names the path that was being followed.
func InPath(err error, path string) error {
	return Amend(In(err, path), func(e *apierror.Error) { e.Path = path })
}

// InEdit names the edit that failed.
func InEdit(err error, index int) error {
	return Amend(err, func(e *apierror.Error) { e.Edit = new(index) })
}

// InStep names the step that failed.
func InStep(err error, index int) error {
	return Amend(err, func(e *apierror.Error) { e.Step = new(index) })
}

// Word makes an error's message complete in itself, by putting its place in front.
func Word(err error) error {
	return Amend(err, func(e *apierror.Error) {
		e.Cause = e.Message
		e.Message = e.Describe()
		if e.Reason == apierror.Unsafe {
			// The cause goes without this, so that krmctl can name its flag instead.
			e.Message += "; or accept it with allow: [" + e.Code + "]"
		}
	})
}
