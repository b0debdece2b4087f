package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// report is what check has to say about the files that the user asked about. It names them as the user would.
type report struct {
	findings []finding
	checked  int32
	skipped  []*krmdv1.SkippedFile
}

// finding is one of the service's, with the text that it is about.
type finding struct {
	*krmdv1.Finding
	text string
	// isInStream is whether that text is in no file that another program could open.
	isInStream bool
}

func (a *app) reportOf(ctx context.Context, input *checkInput, response *krmdv1.CheckResponse) (*report, error) {
	inContext, err := a.countInContext(ctx, input)
	if err != nil {
		return nil, err
	}
	r := &report{checked: response.GetChecked() - inContext}
	for _, f := range slices.Concat(input.undecodableFiles(), response.GetFindings()) {
		if input.isContext[f.GetFile()] || !input.confirm(f) {
			continue
		}
		if slices.Contains(a.allow, f.GetCode()) {
			f.Severity = new(service.SeverityWarning)
		}
		name := f.GetFile()
		f.File = new(input.pathOf(name))
		r.findings = append(r.findings, finding{Finding: f, text: input.files[name].text, isInStream: input.isStream[name]})
	}
	slices.SortStableFunc(r.findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.GetFile(), b.GetFile()), cmp.Compare(a.GetLine(), b.GetLine()), cmp.Compare(a.GetColumn(), b.GetColumn()))
	})
	for _, file := range response.GetSkippedFiles() {
		if !input.isContext[file.GetName()] {
			a.skips.addAnswered(input.folder, file)
		}
	}
	for _, file := range a.skips.files {
		r.skipped = append(r.skipped, &krmdv1.SkippedFile{Name: file.path, Cause: file.cause})
	}
	a.warnOfSkips()
	return r, nil
}

// countInContext returns how many of the checked resources the user did not ask about.
// A kustomization counts for none, but a file of that name may hold something else, such as Flux's Kustomization.
func (a *app) countInContext(ctx context.Context, input *checkInput) (int32, error) {
	files := slices.DeleteFunc(input.request(), func(file *krmdv1.File) bool { return !input.isContext[file.GetName()] })
	if len(files) == 0 {
		return 0, nil
	}
	response, err := a.local.Check(ctx, &krmdv1.CheckRequest{Files: files})
	return response.GetChecked(), reword(err, input.place)
}

// undecodableFiles returns a finding for each file that is not valid text. The service saw those as empty.
func (in *checkInput) undecodableFiles() []*krmdv1.Finding {
	var findings []*krmdv1.Finding
	for _, name := range in.names {
		if refusal := in.files[name].undecodable; refusal != nil {
			findings = append(findings, &krmdv1.Finding{
				Code:     invalidDocumentCode,
				Severity: new(service.SeverityError),
				Message:  refusal.Cause,
				File:     &name,
				Line:     new(int32(refusal.Line)), //nolint:gosec // No file has that many lines.
			})
		}
	}
	return findings
}

func (f finding) isError() bool { return f.GetSeverity() == service.SeverityError }

// line is never 0, which no format has a way to show.
func (f finding) line() int { return max(int(f.GetLine()), 1) }

// description returns the message after the resource, if there is one.
func (f finding) description() string {
	if f.GetResource() == "" {
		return f.GetMessage()
	}
	return f.GetResource() + ": " + f.GetMessage()
}

// descriptionInStream also names the place, for the formats that can point only at files.
func (f finding) descriptionInStream() string {
	return fmt.Sprintf("%s:%d: %s", f.GetFile(), f.line(), f.description())
}

// relativePath returns the path of the file from the working folder, with forward slashes, as other programs want it.
func (f finding) relativePath() string {
	path := filepath.Clean(f.GetFile())
	// Each of these fails only if there is no relative path, or the path is one already.
	if here, err := filepath.Abs("."); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// summary counts the errors, warnings and resources.
func (r *report) summary() string {
	errorCount := 0
	for _, f := range r.findings {
		if f.isError() {
			errorCount++
		}
	}
	warningCount := len(r.findings) - errorCount
	return counted(errorCount, "error") + " and " + counted(warningCount, "warning") + " in " + counted(int(r.checked), "resource")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// asJSON returns the report in the form of the call's answer.
func (r *report) asJSON() string {
	response := &krmdv1.CheckResponse{Checked: r.checked, SkippedFiles: r.skipped}
	for _, f := range r.findings {
		response.Findings = append(response.Findings, f.Finding)
	}
	return string(restjson.Marshal(response)) + "\n"
}
