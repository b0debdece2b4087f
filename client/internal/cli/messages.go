package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// note writes one line to standard error. Every message goes through it, because names
// from the user's files may hold anything. A failure to write has nowhere to be reported.
func (a *app) note(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, printable(fmt.Sprintf(format, args...)))
}

// printable spells out, as Go would, whatever a terminal acts on instead of showing it:
// escape sequences, line breaks, changes of direction and bytes that are not UTF-8.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]
		if !unicode.IsGraphic(r) || !utf8.ValidString(character) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		out.WriteString(character)
	}
	return out.String()
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.note("warning: %s", warning)
	}
}

// describe words an error, starting with its file and line if it has them.
func describe(err error) string {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		if refusal.File != "" {
			return refusal.Message
		}
		return "krmctl: " + refusal.Message
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Path + ": " + failure.Err.Error()
	}
	if s, ok := status.FromError(err); ok {
		message := "krmctl: calling the server: " + s.Message()
		if strings.Contains(s.Message(), "server preface") {
			message += "; is that its gRPC port, and does it need --tls?"
		}
		return message
	}
	return "krmctl: " + err.Error()
}

const removedAllCode = "REMOVED_ALL"

// warningsOf words the findings of an answer, after amend has changed their places.
func (a *app) warningsOf(findings []*krmdv1.Finding, amend func(*apierror.Error)) []string {
	var warnings []string
	for _, finding := range findings {
		if finding.GetCode() == skippedFileCode {
			// These are summed up with the files that krmctl itself passed over.
			continue
		}
		e := &apierror.Error{Cause: finding.GetMessage(), Resource: finding.GetResource(), File: finding.GetFile(), Line: int(finding.GetLine())}
		if finding.Step != nil {
			e.Step = new(int(finding.GetStep()))
		}
		amend(e)
		warnings = append(warnings, a.inOwnWords(e.Describe(), apierror.RemedyOf(finding.GetCode())))
	}
	return warnings
}

// reword returns a refusal after amend has changed its place. Other errors
// pass, and so do the server's own refusals, which are about no place in the input.
func reword(err error, amend func(*apierror.Error)) error {
	refusal, ok := errors.AsType[*apierror.Error](err)
	if !ok || refusal.Cause == "" {
		return err
	}
	amended := *refusal
	amend(&amended)
	amended.Message = amended.Describe()
	return &amended
}
