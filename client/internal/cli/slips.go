package cli

import (
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

const noMatchCode = "NO_MATCH"

// noMatchIn reports whether a call has found nothing to work on, by its findings or its error. path is the one that led nowhere, if any.
func noMatchIn(findings []*krmdv1.Finding, err error) (path string, foundNothing bool) {
	if refusal, refused := errors.AsType[*apierror.Error](err); refused {
		return refusal.Path, refusal.Reason == apierror.NoMatch || refusal.Code == noMatchCode || refusal.Code == removedAllCode
	}
	for _, finding := range findings {
		if finding.GetCode() == noMatchCode {
			return finding.GetPath(), true
		}
	}
	return "", false
}

// lookForSlip keeps a hint at the word that may be mistyped in a request that has found nothing.
func (a *app) lookForSlip(ctx context.Context, request *krmdv1.GetRequest) {
	if a.hint == "" {
		// The user is told that nothing was found in any case, so a failure here only costs the hint.
		a.hint, _ = a.local.FindSlip(ctx, request)
	}
}

// lookForSlipInStep is lookForSlip for a command's own step. The later steps of a pipeline see other resources than the input has.
func (j *job) lookForSlipInStep(ctx context.Context, request *krmdv1.RunRequest, path string) {
	if len(j.steps) != 1 {
		return
	}
	for _, selector := range selectorsIn(j.steps[0]) {
		j.lookForSlip(ctx, &krmdv1.GetRequest{
			ResourceList: request.GetResourceList(), Files: request.GetFiles(), Plain: j.plain, Selector: selector, Path: path,
		})
	}
}

// selectorsIn returns the different selectors of a step.
func selectorsIn(step *krmdv1.Step) []*krmdv1.Selector {
	var selectors []*krmdv1.Selector
	// Range fails only if this function does.
	_ = protorange.Range(step.ProtoReflect(), func(values protopath.Values) error {
		message, isMessage := values.Index(-1).Value.Interface().(protoreflect.Message)
		if !isMessage {
			return nil
		}
		selector, isSelector := message.Interface().(*krmdv1.Selector)
		if isSelector && !slices.ContainsFunc(selectors, func(other *krmdv1.Selector) bool { return proto.Equal(selector, other) }) {
			selectors = append(selectors, selector)
		}
		return nil
	})
	return selectors
}
