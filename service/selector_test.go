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

// reasonOf returns the reason of an error, or "" for none.
func reasonOf(err error) apierror.Reason {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return refusal.Reason
	}
	return ""
}

func nestedNot(depth int) *krmdv1.Selector {
	selector := &krmdv1.Selector{Kind: "Pod"}
	for range depth {
		selector = client.Except(nil, selector)
	}
	return selector
}

func TestSelectorsPickTheSameResourcesForAFilterAndForAnEdit(t *testing.T) {
	items := map[rune]string{
		'a': "- {apiVersion: v1, kind: Service, metadata: {name: web-a, annotations: {config.kubernetes.io/path: ./apps/x/a.yaml}}}\n",
		'b': "- {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: web-b, labels: {canary: x}}}\n",
		'c': "- {apiVersion: v1, kind: Pod, metadata: {name: db, annotations: {internal.config.kubernetes.io/path: c.yaml}}}\n",
		'd': "- {kind: Nameless}\n",
	}
	listOf := func(letters string) string {
		text := "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"
		for _, letter := range letters {
			text += items[letter]
		}
		return text
	}
	for name, c := range map[string]struct {
		selector *krmdv1.Selector
		want     string
	}{
		"a group":                      {&krmdv1.Selector{Group: "serving.knative.dev"}, "b"},
		"core needs an apiVersion":     {&krmdv1.Selector{Group: "core"}, "ac"},
		"kinds":                        {client.Kinds("Pod", "Nameless"), "cd"},
		"kind and kinds both hold":     {&krmdv1.Selector{Kind: "Pod", Kinds: []string{"Pod", "Service"}}, "c"},
		"a star needs a name":          {&krmdv1.Selector{NamePattern: "*"}, "abc"},
		"choices":                      {&krmdv1.Selector{NamePattern: "{db,web-[b-z]}"}, "bc"},
		"a star stays in its folder":   {&krmdv1.Selector{File: "*.yaml"}, "c"},
		"two stars go below":           {&krmdv1.Selector{File: "./apps/**"}, "a"},
		"not of a header":              {client.Except(client.Kinds("Service"), &krmdv1.Selector{Group: "core"}), "b"},
		"not of a header and a label":  {client.Except(nil, &krmdv1.Selector{Kind: "Service", Labels: "canary"}), "acd"},
		"not of a field that is unset": {client.Except(nil, &krmdv1.Selector{NamePattern: "web-*"}), "cd"},
		"not, as deep as it may be":    {nestedNot(16), "c"},
	} {
		t.Run(name, func(t *testing.T) {
			svc, input := service.New(service.Limits{}), client.YAML(listOf("abcd"))
			kept, err := svc.Filter(t.Context(), &krmdv1.FilterRequest{ResourceList: input, Mode: &krmdv1.FilterRequest_Keep{Keep: c.selector}})
			if got := client.Text(kept.GetResourceList()); got != listOf(c.want) {
				t.Errorf("got %v\n%swant %s", err, got, c.want)
			}
			edited, err := svc.Patch(t.Context(), &krmdv1.PatchRequest{ResourceList: input, Edits: client.For(c.selector, client.Upsert("x", 1))})
			for letter, item := range items {
				if changed := !strings.Contains(client.Text(edited.GetResourceList()), item); changed != strings.ContainsRune(c.want, letter) {
					t.Errorf("%c changed: %v, %v", letter, changed, err)
				}
			}
		})
	}
}

func TestBadSelectorsAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		selector *krmdv1.Selector
		reason   apierror.Reason
		mentions string
	}{
		"an open bracket":    {&krmdv1.Selector{NamePattern: "web-["}, apierror.InvalidRequest, "namePattern is not a glob"},
		"an open brace":      {client.Except(nil, &krmdv1.Selector{File: "{a,b"}), apierror.InvalidRequest, "not: the selector's file is not a glob"},
		"a long glob":        {&krmdv1.Selector{File: strings.Repeat("*a", 300)}, apierror.InvalidRequest, "longer than 256"},
		"braces in a row":    {&krmdv1.Selector{NamePattern: strings.Repeat("{a,a}", 50)}, apierror.InvalidRequest, "more than 32 choices"},
		"braces in braces":   {&krmdv1.Selector{NamePattern: strings.Repeat("{{a},a}", 35)}, apierror.InvalidRequest, "more than 32 choices"},
		"an empty kind":      {client.Kinds("Pod", ""), apierror.InvalidRequest, "kinds is empty"},
		"not, too deep":      {nestedNot(17), apierror.InvalidRequest, "more than 16"},
		"a name beyond test": {client.Except(nil, &krmdv1.Selector{NamePattern: "a*"}), apierror.LimitExceeded, "more than 4096"},
	} {
		t.Run(name, func(t *testing.T) {
			input := client.YAML("apiVersion: v1\nkind: Pod\nmetadata: {name: " + strings.Repeat("a", 5000) + "}\n")
			request := &krmdv1.FilterRequest{ResourceList: input, Mode: &krmdv1.FilterRequest_Delete{Delete: c.selector}}
			_, err := service.New(service.Limits{}).Filter(t.Context(), request)
			if reasonOf(err) != c.reason || !strings.Contains(err.Error(), c.mentions) {
				t.Errorf("got %.200v", err)
			}
		})
	}
}
