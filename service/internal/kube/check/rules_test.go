package check

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
)

func unlimitedBudget() *budget.Budget {
	return budget.New(context.Background(), budget.Limits{ResultBytes: math.MaxInt32, Depth: math.MaxInt16, AliasNodes: math.MaxInt32}, nil)
}

// stableTypes returns by name each type that a stable version of one of Kubernetes' kinds has in it.
func stableTypes(t *testing.T) map[string]*schema.Type {
	types := map[string]*schema.Type{}
	var add func(*schema.Type)
	add = func(found *schema.Type) {
		if found == nil || types[found.Name()] != nil {
			return
		}
		types[found.Name()] = found
		add(found.Element())
		for _, field := range found.Fields() {
			add(field.Type)
		}
	}
	kinds := schema.NewKinds(unlimitedBudget(), &schema.Table{})
	for kind, groups := range schema.KindsOfKubernetes() {
		for _, group := range groups {
			for _, version := range []string{"v1", "v2"} {
				listed, err := kinds.Lookup(strings.TrimPrefix(group+"/"+version, "/"), kind)
				if err != nil {
					t.Fatal(err)
				}
				add(listed.Type)
			}
		}
	}
	for kind, version := range map[string]string{"Alert": "v1beta3", "Receiver": "v1"} {
		ofFlux, err := kinds.Lookup("notification.toolkit.fluxcd.io/"+version, kind)
		if err != nil {
			t.Fatal(err)
		}
		add(ofFlux.Type)
	}
	return types
}

// wantOnlyFieldsOf fails for each field that a schema of rules.yaml names and a type lacks, and for each keyword that cannot apply to the type.
func wantOnlyFieldsOf(t *testing.T, of *schema.Type, rule *yaml.Node) {
	typeOfField := func(name string) *schema.Type {
		field, isAllowed := of.Field(name)
		if !isAllowed || of.Shape() != schema.Mapping {
			t.Errorf("%s has no field %s", of.Name(), name)
		}
		return field.Type
	}
	wantShape := func(keyword string, shapes ...schema.Shape) {
		if !slices.Contains(shapes, of.Shape()) {
			t.Errorf("%s does not apply to %s", keyword, of.Name())
		}
	}
	for keyword, value := range tree.Fields(rule) {
		switch keyword {
		case "required", "x-one-of", "x-at-most-one", "x-at-least-one", "x-none-of", "x-not-empty", "x-unchecked", "x-ignored", "x-nested":
			for _, name := range textsOf(value) {
				typeOfField(name)
			}
		case "properties":
			for name, property := range tree.Fields(value) {
				wantOnlyFieldsOf(t, typeOfField(name), property)
			}
		case "additionalProperties":
			wantOnlyFieldsOf(t, typeOfField("any other key"), value)
		case "x-keys":
			typeOfField("any other key")
		case "items":
			wantShape(keyword, schema.List)
			wantOnlyFieldsOf(t, of.Element(), value)
		case "x-kubernetes-list-map-keys":
			wantOnlyFieldsOf(t, of.Element(), tree.Map(tree.F("required", value)))
		case "maxItems", "x-kubernetes-list-type":
			wantShape(keyword, schema.List)
		case "minimum", "maximum":
			wantShape(keyword, schema.Integer, schema.IntOrString)
		case "format", "enum", "pattern":
			wantShape(keyword, schema.String, schema.Boolean, schema.Integer, schema.IntOrString, schema.Quantity)
		case "allOf":
			for _, included := range tree.Elements(value) {
				wantOnlyFieldsOf(t, of, included)
			}
		case "x-when":
			for name, cases := range tree.Fields(value) {
				typeOfField(name)
				for _, chosen := range tree.Fields(cases) {
					wantOnlyFieldsOf(t, of, chosen)
				}
			}
		}
	}
}

func TestEachEntryLoadsAndNamesOnlyWhatTheTableHas(t *testing.T) {
	var rules Rules
	if err := rules.load(); err != nil {
		t.Fatal(err)
	}
	types := stableTypes(t)
	for _, name := range []string{anyResource, namespacedResource, customResource} {
		types[name] = types["core/v1.ConfigMap"]
	}
	for name, entry := range rules.written {
		if name == "shared" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if types[name] == nil {
				t.Fatal("no stable kind has such a type")
			}
			if _, err := rules.of(name, types[name]); err != nil {
				t.Fatal(err)
			}
			wantOnlyFieldsOf(t, types[name], entry)
			for _, field := range textsOf(tree.Get(entry, "x-unchecked")) {
				if !strings.Contains(types[name].Rules(), `"`+field+`"`) {
					t.Errorf("the table has no rule about %s", field)
				}
			}
		})
	}
}

func TestNoEntryOrKeywordIsWrittenTwice(t *testing.T) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(ownRules), &root); err != nil {
		t.Fatal(err)
	}
	var visit func(n *yaml.Node)
	visit = func(n *yaml.Node) {
		if key := tree.AnyRepeated(n); n.Kind == yaml.MappingNode && key != nil {
			t.Errorf("line %d repeats %s", key.Line, key.Value)
		}
		for _, child := range n.Content {
			visit(child)
		}
	}
	visit(root.Content[0])
}

func TestEachFormatAndRelationIsUsed(t *testing.T) {
	words := strings.FieldsFunc(ownRules, func(r rune) bool { return strings.ContainsRune(" \n,[]{}", r) })
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(ownFormats())), maps.Keys(relations())) {
		if !slices.Contains(words, name) {
			t.Errorf("rules.yaml does not name %s", name)
		}
	}
}
