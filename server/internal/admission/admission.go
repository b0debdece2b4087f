// Package admission serves defaulting as mutating webhooks for the Kubernetes API server.
package admission

import (
	"context"
	"errors"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/web"
	"github.com/krmd/krmd/service"
)

const reviewVersion = "admission.k8s.io/v1"

type review struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Request    *request  `json:"request,omitzero"`
	Response   *response `json:"response,omitzero"`
}

type request struct {
	UID         string         `json:"uid"`
	Operation   string         `json:"operation"`
	Namespace   string         `json:"namespace"`
	SubResource string         `json:"subResource"`
	Object      jsontext.Value `json:"object"`
	OldObject   jsontext.Value `json:"oldObject"`
}

type response struct {
	UID       string   `json:"uid"`
	Allowed   bool     `json:"allowed"`
	Status    *denial  `json:"status,omitzero"`
	Patch     []byte   `json:"patch,omitzero"`
	PatchType string   `json:"patchType,omitzero"`
	Warnings  []string `json:"warnings,omitzero"`
}

type denial struct {
	Code    int    `json:"code"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// webhook runs steps on the object under review.
type webhook struct {
	service *service.Service
	steps   []*krmdv1.Step
	allow   []string
	// createOnly is a JSON Pointer under which an Update changes nothing, or "".
	createOnly jsontext.Pointer
	// mayPileUp is whether the steps are a user's, which need not be safe to repeat.
	mayPileUp bool
}

// Handler serves the Aerospike webhook with a profile, and /v1/admit if pipeline is not nil.
func Handler(runner call.Runner, svc *service.Service, profile string, pipeline *service.Pipeline) http.Handler {
	mux := http.NewServeMux()
	defaults := &krmdv1.Step{Action: &krmdv1.Step_ApplyDefaults{ApplyDefaults: &krmdv1.ApplyDefaultsStep{Profile: profile}}}
	aerospike := webhook{service: svc, steps: []*krmdv1.Step{defaults}}
	if profile == "aerospike" {
		// Operator 3.4.1 does not put back a label that an Update removes.
		aerospike.createOnly = "/metadata/labels"
	}
	mux.Handle("POST /mutate-asdb-aerospike-com-v1-aerospikecluster", web.Handler(runner, "admission", "MutateAerospike", aerospike.respond))
	if pipeline != nil {
		policy := webhook{service: svc, steps: pipeline.Steps(), allow: pipeline.Allow(), mayPileUp: true}
		mux.Handle("POST /v1/admit", web.Handler(runner, "admission", "Admit", policy.respond))
	}
	return mux
}

// CheckPipeline refuses a pipeline that could do more than edit the one object under review.
func CheckPipeline(ctx context.Context, svc *service.Service, name string, pipeline *service.Pipeline) error {
	empty := &krmdv1.Document{Text: &krmdv1.Document_Yaml{}}
	_, err := svc.Run(ctx, &krmdv1.RunRequest{ResourceList: empty, Steps: pipeline.Steps(), ForAdmission: true})
	// Other failures, such as a required match, come from the empty list.
	refusal, ok := errors.AsType[*apierror.Error](err)
	if !ok || refusal.Reason != apierror.InvalidRequest {
		return nil
	}
	refusal.File, refusal.Line = name, pipeline.Line(refusal)
	return errors.New(refusal.Describe())
}

func (h webhook) respond(ctx context.Context, c *call.Call, _ *http.Request, body []byte, header http.Header) (*web.Answer, error) {
	if err := c.ReserveCopies(); err != nil {
		return nil, err
	}
	var asked review
	if decode(body, &asked) != nil || asked.APIVersion != reviewVersion || asked.Request == nil {
		return nil, apierror.Newf(apierror.InvalidRequest, "the body is not an AdmissionReview of %s with a request", reviewVersion)
	}
	verdict := &response{UID: asked.Request.UID, Allowed: true}
	err := h.mutate(ctx, c.Ticket, asked.Request, verdict)
	if err != nil {
		refusal := denialIn(err)
		if refusal == nil {
			return nil, err
		}
		verdict.Allowed = false
		verdict.Status = &denial{Code: http.StatusForbidden, Reason: "Forbidden", Message: h.describe(*refusal)}
	}
	header.Set("Content-Type", "application/json")
	answer, marshalErr := json.Marshal(review{APIVersion: reviewVersion, Kind: "AdmissionReview", Response: verdict}, jsontext.AllowInvalidUTF8(true))
	if marshalErr != nil {
		return nil, marshalErr
	}
	// A denial is sent as an answer, and its error is returned too, so that it is counted.
	return web.Bytes(answer), err
}

// denialIn returns nil for a failure that says nothing about the object, which is left to the webhook's failurePolicy.
func denialIn(err error) *apierror.Error {
	refusal, ok := errors.AsType[*apierror.Error](err)
	if !ok || refusal.Reason == apierror.Overloaded || refusal.Reason == apierror.LimitExceeded {
		return nil
	}
	return refusal
}

// describe words a refusal or a warning for the user of kubectl, to whom a
// line of the API server's JSON means nothing, and nor does the number of the only step.
func (h webhook) describe(e apierror.Error) string {
	e.Line = 0
	if len(h.steps) == 1 {
		e.Step = nil
	}
	return e.Describe()
}

func (h webhook) warningsOf(findings []*krmdv1.Finding) []string {
	var warnings []string
	for _, finding := range findings {
		// A policy for several kinds always has edits that are for another one.
		if finding.GetCode() == string(apierror.NoMatch) {
			continue
		}
		warning := apierror.Error{Cause: finding.GetMessage(), Resource: finding.GetResource()}
		if finding.Step != nil {
			warning.Step = new(int(finding.GetStep()))
		}
		warnings = append(warnings, h.describe(warning))
	}
	return warnings
}
