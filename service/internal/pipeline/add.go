package pipeline

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/selector"
	"github.com/krmd/krmd/service/internal/tree"
)

// naming returns the action that gives a resource its filename, if there is one.
func naming(filename string) (edit.Action, error) {
	if filename == "" {
		return edit.Action{Apply: func(*document.Cursor) (bool, error) { return false, nil }}, nil
	}
	return edit.SetFilename(&krmdv1.SetFilename{Filename: filename})
}

func (k *Compiler) add(spec *krmdv1.AddStep) (Step, error) {
	input, err := Input("resources", spec.GetResources())
	if err != nil {
		return nil, err
	}
	name, err := naming(spec.GetFilename())
	return func(list *document.List) ([]*krmdv1.Outcome, error) { return appendTo(list, input, name) }, err
}

func appendTo(list *document.List, input document.Input, name edit.Action) ([]*krmdv1.Outcome, error) {
	addition, err := list.ReadAddition(input)
	if err == nil {
		err = addition.Each(func(c *document.Cursor) error {
			var err error
			if c.InFolder() {
				err = edit.FollowFilename(c)
			}
			if err == nil {
				_, err = name.Apply(c)
			}
			return c.Blame(err)
		})
	}
	if err != nil {
		// The line is one of the added text, so it must not pass for one of the list's.
		return nil, fault.Amend(fault.In(fault.Locate(err), "resources"), func(e *apierror.Error) { e.Line = 0 })
	}
	count := len(addition.Resources())
	return outcome(count, count), list.Append(addition)
}

// generator is a ConfigMap or Secret step.
type generator interface {
	GetName() string
	GetNamespace() string
	GetData() map[string]string
	GetFilename() string
}

func (k *Compiler) configMap(spec *krmdv1.ConfigMapStep) (Step, error) {
	return k.generate("ConfigMap", spec, func(text string) string { return text }, nil)
}

func (k *Compiler) secret(spec *krmdv1.SecretStep) (Step, error) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	step, err := k.generate("Secret", spec, encode, tree.StringIfSet(spec.GetType()))
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		k.Budget.Warnf("the Secret %s is not encrypted; encrypt it before you commit it", spec.GetName())
		return step(list)
	}, err
}

func (k *Compiler) generate(kind string, spec generator, encode func(string) string, secretType *yaml.Node) (Step, error) {
	if spec.GetName() == "" {
		return nil, fault.Request("the %s needs a name", kind)
	}
	name, err := naming(spec.GetFilename())
	if err != nil {
		return nil, err
	}
	id := document.ID{APIVersion: "v1", Kind: kind, Name: spec.GetName(), Namespace: cmp.Or(spec.GetNamespace(), "default")}
	var data []tree.Field
	for _, key := range slices.Sorted(maps.Keys(spec.GetData())) {
		data = append(data, tree.F(key, tree.String(encode(spec.GetData()[key]))))
	}
	generated := tree.Map(
		tree.F("apiVersion", tree.String(id.APIVersion)), tree.F("kind", tree.String(kind)),
		tree.F("metadata", tree.Map(tree.F("name", tree.String(id.Name)), tree.F("namespace", tree.String(id.Namespace)))),
		tree.F("data", tree.Map(data...)), tree.F("type", secretType))
	replaceTwin := targeted{picks: &selector.Selector{}, Action: edit.Action{
		Accepts: func(other document.ID) bool { return other == id },
		Apply:   func(c *document.Cursor) (bool, error) { return replace(c, generated, name) },
	}}
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := applyOne(list, replaceTwin)
		if err != nil {
			return nil, err
		}
		if t.byAny.matched.Load() > 0 {
			return t.total(), nil
		}
		// As JSON it has no layout of its own, and so takes that of the list.
		text, err := emit.JSON(k.Budget, generated)
		if err != nil {
			return nil, err
		}
		return appendTo(list, document.Input{Text: text, JSON: true}, name)
	}, nil
}

func replace(c *document.Cursor, generated *yaml.Node, name edit.Action) (bool, error) {
	old, err := c.Root()
	if err == nil {
		err = c.Spend(tree.Weigh(generated, c.Budget().ResultBytes))
	}
	if err != nil {
		return false, err
	}
	replaced, err := c.Set(tree.Replace(old, document.KeepAnnotations(old, generated, document.IsOrchestrators)))
	if err != nil {
		return false, err
	}
	renamed, err := name.Apply(c)
	return replaced || renamed, err
}
