package service

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
)

// tolerance is the part of a request that says which findings its caller accepts.
type tolerance interface {
	GetStrict() bool
	GetAllow() []string
}

// findings returns what a call has to say, in words and as data, or the finding for which its output is refused.
func findings(log *fault.Log, output fault.Output, req tolerance) (warnings []string, messages []*krmdv1.Finding, err error) {
	if err := log.Allow(req.GetAllow()); err != nil {
		return nil, nil, err
	}
	if err := log.Judge(output, req.GetStrict()); err != nil {
		return nil, nil, err
	}
	warnings, messages = wordsAndData(log)
	return warnings, messages, nil
}

func wordsAndData(log *fault.Log) (warnings []string, messages []*krmdv1.Finding) {
	for _, f := range log.Findings() {
		warnings, messages = append(warnings, f.Warning()), append(messages, asMessage(f))
	}
	return warnings, messages
}

func asMessage(f fault.Finding) *krmdv1.Finding {
	return &krmdv1.Finding{
		Code: string(f.Code), Message: f.Message, Step: narrow(f.Step), Edit: narrow(f.Edit),
		Resource: ifSet(f.Resource), Path: ifSet(f.Path), File: ifSet(f.File), Line: narrow(ifSet(f.Line)),
	}
}

func skippedFiles(log *fault.Log) []*krmdv1.SkippedFile {
	var files []*krmdv1.SkippedFile
	for _, skip := range log.Skips() {
		files = append(files, &krmdv1.SkippedFile{Name: skip.File, Cause: skip.Cause})
	}
	return files
}

// ifSet returns nil for a zero value, so that the field is left out of the answer.
func ifSet[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func narrow(n *int) *int32 {
	if n == nil {
		return nil
	}
	return new(int32(*n)) //nolint:gosec // A request has fewer bytes than that.
}
