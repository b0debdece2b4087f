package service_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestTheGuardFollowsResourcesFromFileToFile(t *testing.T) {
	secret := func(name, mac string) string {
		return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + "}\ndata: ENC[" + name + "]\nsops: {mac: " + mac + "}\n"
	}
	files := filesOf(map[string]string{
		"one.yaml":   secret("one", "m1"),
		"pair.yaml":  secret("pair-a", "m2") + "---\n" + secret("pair-b", "m2"),
		"plain.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: plain}\n",
	})
	move := func(pattern, filename string) string {
		return "[{patch: {edits: [{selector: {namePattern: '" + pattern + "'}, setFilename: {filename: " + filename + "}}]}}]"
	}
	// Each case gives the Secrets whose files the sops program will refuse.
	cases := map[string][]string{
		"[{sort: {}}]":                        nil,
		"[{filter: {delete: {name: plain}}}]": nil,
		move("one", "new.yaml"):               nil,
		move("pair-*", "new.yaml"):            nil,
		move("pair-b", "new.yaml"):            {"pair-a", "pair-b"},
		move("one", "plain.yaml"):             {"one"},
		move("plain", "one.yaml"):             {"one"},
		move("one", "pair.yaml"):              {"pair-a"},
	}
	for steps, want := range cases {
		request := &krmdv1.RunRequest{Files: files, Steps: parseSteps(t, steps), Allow: []string{"SOPS_MAC"}}
		response := orFail(service.New(service.Limits{}).Run(t.Context(), request))(t)
		var got []string
		for _, finding := range response.GetFindings() {
			if finding.GetCode() == "SOPS_MAC" {
				got = append(got, strings.TrimPrefix(finding.GetResource(), "Secret "))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want findings for %q", steps, response.GetWarnings(), want)
		}
	}
}

func TestTheGuardHoldsForPlainDocuments(t *testing.T) {
	for _, values := range []*krmdv1.Document{
		client.YAML("db:\n  user: ENC[a]\nsops: {mac: m}\n"),
		client.JSON(`{"db": {"user": "ENC[a]"}, "sops": {"mac": "m"}}`),
	} {
		for _, edit := range []*krmdv1.Edit{client.Upsert("db.password", "hunter2"), client.Reject("sops")} {
			request := &krmdv1.PatchRequest{ResourceList: values, Plain: true, Edits: []*krmdv1.Edit{edit}}
			if _, err := service.New(service.Limits{}).Patch(t.Context(), request); refusalOf(t, err).Reason != apierror.Encrypted {
				t.Errorf("%v on %v gives %v", edit, values, err)
			}
		}
	}
}
