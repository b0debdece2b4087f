package pipeline

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// generator is a ConfigMap or Secret step.
type generator interface {
	GetName() string
	GetNamespace() string
	GetData() map[string]string
	GetFilename() string
}

// generated is a ConfigMap or Secret that a step has made.
type generated struct {
	krm.ID
	root     *yaml.Node
	filename string
	// plain holds the values of a Secret as stringData has them.
	plain map[string]string
}

func (c *Call) configMap(spec *krmdv1.ConfigMapStep) (Step, error) {
	g, err := generate(c.Budget, "ConfigMap", spec, func(text string) string { return text }, nil)
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		_, outcomes, err := c.put(list, g)
		return outcomes, err
	}
	return Step{Run: run}, err
}

func (c *Call) secret(spec *krmdv1.SecretStep) (Step, error) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	g, err := generate(c.Budget, "Secret", spec, encode, tree.StringIfSet(spec.GetType()))
	if err != nil {
		return Step{}, err
	}
	var policyOf policyFinder
	if len(spec.GetAgeRecipients()) > 0 {
		policyOf, err = c.policies(spec.GetAgeRecipients())
	}
	g.plain = spec.GetData()
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		secrets, outcomes, err := c.put(list, g)
		if err != nil {
			return nil, err
		}
		if policyOf == nil {
			c.watchClear(secrets)
			return outcomes, nil
		}
		t, err := c.encryptAll(list, action{only: setOf(secrets)}, policyOf)
		outcomes[0].Changed = max(outcomes[0].GetChanged(), t.total()[0].GetChanged())
		return outcomes, err
	}
	return Step{Run: run}, err
}

func generate(b *budget.Budget, kind string, spec generator, encode func(string) string, secretType *yaml.Node) (generated, error) {
	if spec.GetName() == "" {
		return generated{}, fault.Request("the %s needs a name", kind)
	}
	namespace := krm.NamespaceOrDefault(spec.GetNamespace())
	err := cmp.Or(checkName("name", spec.GetName(), validation.IsDNS1123Subdomain), checkName("namespace", namespace, validation.IsDNS1123Label))
	var data []tree.Field
	for _, key := range slices.Sorted(maps.Keys(spec.GetData())) {
		if err == nil {
			err = cmp.Or(checkName("key", key, validation.IsConfigMapKey), b.Err())
		}
		data = append(data, tree.F(key, tree.String(encode(spec.GetData()[key]))))
	}
	metadata := tree.Map(tree.F("name", tree.String(spec.GetName())), tree.F("namespace", tree.String(namespace)))
	root := tree.Map(
		tree.F("apiVersion", tree.String("v1")), tree.F("kind", tree.String(kind)), tree.F("metadata", metadata),
		tree.F("data", tree.Map(data...)), tree.F("type", secretType))
	return generated{ID: krm.HeaderOf(root).ID, root: root, filename: spec.GetFilename()}, cmp.Or(err, optionalFilename(spec.GetFilename()))
}

var placeholder = regexp.MustCompile(`\$\{[^{}]+\}|\$[A-Za-z_]\w*`)

// checkName applies one of Kubernetes' own rules. A placeholder passes, since a later step or Flux fills it in.
func checkName(what, name string, rule func(string) []string) error {
	if problems := rule(placeholder.ReplaceAllString(name, "x")); len(problems) > 0 {
		return fault.Request("Kubernetes would refuse the %s %q: %s", what, name, problems[0])
	}
	return nil
}

// isTwin reports whether a resource is the one that g stands for. One without a namespace counts as in the default one.
func (g generated) isTwin(id krm.ID) bool {
	id.Namespace = krm.NamespaceOrDefault(id.Namespace)
	return id == g.ID
}

// replaceValues is the action that gives a twin the generated values, and leaves the rest of it alone.
func (g generated) replaceValues(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	return g.withValues(env, withStringDataAsData(sops.WithoutBlock(root)), "data", tree.Get(g.root, "data"))
}

// replaceOpenedValues is replaceValues for a twin that stays encrypted. If that has only stringData, the values go there, so that equal ones keep their ciphertext.
func (g generated) replaceOpenedValues(o *opening) edit.Action {
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		hasOnlyStrings := tree.Get(root, "data") == nil && tree.Get(root, "stringData") != nil
		switch {
		case g.Kind == "Secret" && hasOnlyStrings && o.Covers("stringData"):
			return g.withValues(env, root, "stringData", tree.Strings(g.plain))
		case g.Kind == "Secret" && !o.Covers("data"):
			return nil, apierror.Newf(apierror.Encrypted, "the rule in its sops block does not encrypt all of data; change each value with an edit")
		}
		return g.withValues(env, withStringDataAsData(root), "data", tree.Get(g.root, "data"))
	}
}

func (g generated) withValues(env *edit.Env, root *yaml.Node, field string, data *yaml.Node) (*yaml.Node, error) {
	root = tree.Put(root, field, tree.Reconcile(env.Budget, tree.Get(root, field), data))
	if binary := tree.Get(root, "binaryData"); tree.IsMap(binary) {
		// Kubernetes refuses a key that is in both.
		root = tree.Put(root, "binaryData", tree.Overlay(binary, data, func(string, *yaml.Node, *yaml.Node) *yaml.Node { return nil }))
	}
	if secretType := tree.Get(g.root, "type"); secretType != nil {
		root = tree.Put(root, "type", tree.Replace(env.Budget, tree.Get(root, "type"), secretType))
	}
	return root, env.Charge(env.Weigh(data))
}

// withStringDataAsData removes stringData, whose values would win over the new ones.
// If there is no data, it renames the key instead, so that the comments below it stay.
func withStringDataAsData(root *yaml.Node) *yaml.Node {
	pairs := slices.Clone(tree.Resolve(root).Content)
	at, isOwn := tree.Positions(pairs)["stringData"]
	if !isOwn || tree.Get(root, "data") != nil {
		return tree.Put(root, "stringData", nil)
	}
	pairs[at] = tree.InPlaceOf(pairs[at], tree.String("data"))
	return tree.WithContent(root, pairs)
}

// put updates the twins of a generated resource, or appends it if it has none. It returns the resources that hold its values.
func (c *Call) put(list *document.List, g generated) ([]*document.Resource, []*krmdv1.Outcome, error) {
	twins, err := findTwins(list, g.isTwin)
	if err == nil {
		twins, err = meantBy(g.filename, twins)
	}
	if err != nil {
		return nil, nil, err
	}
	if len(twins) == 0 {
		added, err := c.appendGenerated(list, g)
		return added, outcome(1, 1), err
	}
	var updated []*document.Resource
	for _, t := range twins {
		updated = append(updated, t.Resource)
	}
	t, err := c.applyOne(list, action{only: setOf(updated), apply: func(v *visit) (bool, error) {
		replace := g.replaceValues
		if o := c.guard.opened[v.cursor.Resource]; o != nil {
			replace = g.replaceOpenedValues(o)
		} else if w := c.guard.watches[v.cursor.Resource]; w != nil {
			w.overwritten = v.blameAction(clearOverEncrypted())
			c.wantsKeys.Store(true)
		}
		changed, err := v.run(replace)
		if err != nil {
			return false, err
		}
		moved, err := v.placeIfNamed(g.filename)
		return changed || moved, err
	}})
	return updated, t.total(), err
}

func (c *Call) appendGenerated(list *document.List, g generated) ([]*document.Resource, error) {
	// As JSON it has no layout of its own, and so takes that of the list.
	text, err := emit.JSON(c.Budget, g.root)
	if err != nil {
		return nil, err
	}
	addition, err := c.readAddition(list, document.Input{Text: text, JSON: true}, g.filename)
	if err != nil {
		return nil, err
	}
	added := addition.Resources()
	return added, list.Append(addition)
}
