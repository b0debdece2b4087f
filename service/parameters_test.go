package service_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

const parameterInput = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: \"7\"\n"

// withParameters returns the request to run a pipeline of one step on parameterInput.
func withParameters(declared, step, given string) *krmdv1.RunRequest {
	pipeline := "apiVersion: krmd/v1\nkind: Pipeline\nparameters: " + declared + "\nsteps:\n- " + step + "\n"
	return &krmdv1.RunRequest{ResourceList: client.YAML(parameterInput), Pipeline: client.YAML(pipeline), Parameters: &krmdv1.Value{Json: given}}
}

func TestParametersFillAPipeline(t *testing.T) {
	upsert := func(path, value string) string {
		return "patch: {edits: [upsert: {path: " + path + ", value: " + value + "}]}"
	}
	const added = "add:\n    resources: |\n      apiVersion: v1\n      kind: ConfigMap\n      metadata:\n        name: c # kept\n      data:\n        a: $A"
	const addedResult = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c # kept\ndata:\n  a: "
	for name, c := range map[string]struct{ declared, step, given, want string }{
		"a default":                     {"{N: 2}", upsert("spec.replicas", "$N"), "", "spec:\n  replicas: 2\n"},
		"null takes the default":        {"{N: 2}", upsert("spec.replicas", "$N"), `{"N": null}`, "spec:\n  replicas: 2\n"},
		"text for a number":             {"{N: null}", upsert("spec.replicas", "$N"), `{"N": "3"}`, "spec:\n  replicas: 3\n"},
		"a number for a string":         {"{V: null}", upsert("metadata.labels.v", "$V"), `{"V": "1.30"}`, "  labels:\n    v: \"1.30\"\n"},
		"the word null for a string":    {"{V: null}", upsert("metadata.labels.v", "$V"), `{"V": "null"}`, "  labels:\n    v: \"null\"\n"},
		"digits for a string":           {"{V: null}", upsert("metadata.labels.v", "$V"), `{"V": "007"}`, "  labels:\n    v: \"007\"\n"},
		"an empty string":               {"{V: a}", upsert("metadata.labels.v", "$V"), `{"V": ""}`, "  labels:\n    v: \"\"\n"},
		"a value with a placeholder":    {"{A: null, B: b}", upsert("metadata.annotations.a", "$A"), `{"A": "x$B"}`, "  annotations:\n    a: x$B\n"},
		"a placeholder for Flux":        {"{A: a}", upsert("metadata.annotations.a", `"$A-${later}"`), "", "  annotations:\n    a: a-${later}\n"},
		"a mapping":                     {"{M: {}}", upsert("metadata.labels", "$M"), `{"M": {"a": 1}}`, "  labels:\n    a: \"1\"\n"},
		"a mapping as text":             {"{M: {}}", upsert("metadata.labels", "$M"), `{"M": "{a: 1.30}"}`, "  labels:\n    a: \"1.30\"\n"},
		"a mapping for strings":         {"{M: {}}", "configMap: {name: c, data: $M}", `{"M": "{a: 1.30}"}`, "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n  namespace: default\ndata:\n  a: \"1.30\"\n"},
		"a number in a selector":        {"{N: null}", "patch: {edits: [{selector: {name: $N}, upsert: {path: spec.paused, value: true}}]}", `{"N": 7}`, "spec:\n  paused: true\n"},
		"a number in added resources":   {"{A: null}", added, `{"A": 1}`, addedResult + "\"1\"\n"},
		"no structure in what is added": {"{A: null}", added, `{"A": "{b: c} # d"}`, addedResult + "\"{b: c} # d\"\n"},
	} {
		response, err := service.New(service.Limits{}).Run(t.Context(), withParameters(c.declared, c.step, c.given))
		if got := client.Text(response.GetResourceList()); err != nil || got != parameterInput+c.want {
			t.Errorf("%s: got %v and\n%s", name, err, got)
		}
	}
}

func TestParametersThatDoNotFitAreRefused(t *testing.T) {
	const step = "patch: {edits: [upsert: {path: metadata.labels.a, value: x-$A}]}"
	for _, c := range []struct{ declared, given, want string }{
		{"{A: null, B: null}", "", "need a value: A, B"},
		{"{A: a}", `{"B": "hunter2"}`, "there is no parameter B; the pipeline declares A"},
		{"{A: a}", `["hunter2"]`, "must be a mapping"},
		{"{A: null}", `{"A": {"b": "hunter2"}}`, "A is given a mapping"},
		{"{A: a, M: {}}", `{"M": "hunter2"}`, "M is given a string"},
		{"{A: a, M: {}}", `{"M": "{a: *hunter2}"}`, "the parameter M"},
		{"{A: []}", `{"A": ["hunter2"]}`, "cannot stand in a text"},
		{"{a-b: c}", "", "must be named with letters"},
		{"[A]", "", "parameters must be a mapping"},
	} {
		_, err := service.New(service.Limits{}).Run(t.Context(), withParameters(c.declared, step, c.given))
		refusal, refused := errors.AsType[*apierror.Error](err)
		if !refused || !strings.Contains(refusal.Message, c.want) || strings.Contains(refusal.Message, planted) {
			t.Errorf("%s with %s: %v", c.declared, c.given, err)
		}
	}
}

func TestStepsThatNameFilesNeedNoInput(t *testing.T) {
	request := withParameters("{NAME: null}", "configMap: {name: $NAME, filename: $NAME.yaml, data: {a: $NAME}}", `{"NAME": 7}`)
	request.ResourceList = nil
	response, err := service.New(service.Limits{}).Run(t.Context(), request)
	const want = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: \"7\"\n  namespace: default\ndata:\n  a: \"7\"\n"
	if files := response.GetFiles(); err != nil || len(files) != 1 || files[0].GetName() != "7.yaml" || files[0].GetText() != want {
		t.Errorf("%v, %v", err, response)
	}
}
