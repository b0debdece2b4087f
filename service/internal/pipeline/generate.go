package pipeline

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// generator is a ConfigMap or Secret step.
type generator interface {
	GetName() string
	GetNamespace() string
	GetData() map[string]string
	GetFilename() string
}

func (c *Call) configMap(spec *krmdv1.ConfigMapStep) (Step, error) {
	return c.generate("ConfigMap", spec, func(text string) string { return text }, nil)
}

func (c *Call) secret(spec *krmdv1.SecretStep) (Step, error) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	step, err := c.generate("Secret", spec, encode, tree.StringIfSet(spec.GetType()))
	return Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) {
		c.Log.Addf(fault.NotEncrypted, "the Secret %s is not encrypted; encrypt it before you commit it", spec.GetName())
		return step.Run(list)
	}}, err
}

func (c *Call) generate(kind string, spec generator, encode func(string) string, secretType *yaml.Node) (Step, error) {
	if spec.GetName() == "" {
		return Step{}, fault.Request("the %s needs a name", kind)
	}
	var data []tree.Field
	for _, key := range slices.Sorted(maps.Keys(spec.GetData())) {
		data = append(data, tree.F(key, tree.String(encode(spec.GetData()[key]))))
	}
	metadata := tree.Map(tree.F("name", tree.String(spec.GetName())), tree.F("namespace", tree.String(cmp.Or(spec.GetNamespace(), "default"))))
	generated := tree.Map(
		tree.F("apiVersion", tree.String("v1")), tree.F("kind", tree.String(kind)), tree.F("metadata", metadata),
		tree.F("data", tree.Map(data...)), tree.F("type", secretType))
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		return c.put(list, generated, spec.GetFilename())
	}
	return Step{Run: run}, optionalFilename(spec.GetFilename())
}

// put replaces the resources that have the identity of a generated one, or else appends it.
func (c *Call) put(list *document.List, generated *yaml.Node, filename string) ([]*krmdv1.Outcome, error) {
	id := krm.HeaderOf(generated).ID
	replace := func(env *edit.Env, old *yaml.Node) (*yaml.Node, error) {
		return tree.Replace(env.Budget, old, krm.KeepHostAnnotations(old, generated)), env.Charge(env.Weigh(generated))
	}
	t, err := c.applyOne(list, action{
		accepts: func(other krm.ID) bool { return other == id },
		apply: func(v *visit) (bool, error) {
			replaced, err := v.run(replace)
			if err != nil {
				return false, err
			}
			moved, err := v.placeIfNamed(filename)
			return replaced || moved, err
		},
	})
	if err != nil || t.matched(0) > 0 {
		return t.total(), err
	}
	// As JSON it has no layout of its own, and so takes that of the list.
	text, err := emit.JSON(c.Budget, generated)
	if err != nil {
		return nil, err
	}
	return c.appendTo(list, document.Input{Text: text, JSON: true}, filename)
}
