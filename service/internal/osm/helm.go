package osm

import (
	"cmp"
	"encoding/base64"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// generated is a ConfigMap or Secret that holds a HelmRelease's values.
type generated struct {
	// at is the reference that names it.
	at     field
	source *krmdv1.ValuesSource
	// namespace is values-namespace until the brick has been applied. releaseNamespace is the one that the entry gives its release.
	namespace, releaseNamespace string
	// values is empty for a Secret that is only referred to, or whose values were not given.
	values *yaml.Node
	// valuesName is create-secret's reference to the values, and isWanted whether there is a create-secret at all.
	valuesName field
	isWanted   bool
	// ageKey is the brick's public-age-key, for a Secret.
	ageKey field
}

// readHelmValues adds an entry of hrset-values to a brick.
func (r *renderer) readHelmValues(b *brick, f field, variables *scope) {
	r.countEdit()
	f = f.withKeys("name", "HelmRelease", "inline-values", "valuesFrom", "values-namespace", "create-cm", "create-secret")
	release := f.get("HelmRelease").withKeys("name", "namespace")
	spec := &krmdv1.HelmValues{Name: release.get("name").required().filledName(), Namespace: release.get("namespace").filledName()}
	if inline := f.get("inline-values"); inline.mapping() != nil {
		text, err := emit.JSON(r.budget, inline.node)
		r.record(inline.blame(err))
		spec.Values = &krmdv1.Value{Json: text}
	}
	references := f.get("valuesFrom").withKeys("configMapKeyRef", "secretKeyRef")
	namespace := f.get("values-namespace").filledName()

	configMap := readReference(references.get("configMapKeyRef"), "ConfigMap", f.get("create-cm"))
	configMap.values = f.get("create-cm").mapping()

	valuesName := f.get("create-secret").withKeys("env-values-reference").get("env-values-reference")
	secret := readReference(references.get("secretKeyRef"), "Secret", valuesName)
	secret.ageKey = b.at.get("public-age-key")
	if secret.source != nil {
		secret.valuesName, secret.isWanted = valuesName, !f.get("create-secret").isEmpty()
		secret.values = secretValues(valuesName, variables)
	}

	for _, g := range []generated{configMap, secret} {
		if g.source == nil {
			continue
		}
		spec.ValuesFrom = append(spec.ValuesFrom, g.source)
		if isEmpty(g.values) && !g.isSecret() {
			continue
		}
		if strings.ContainsAny(g.source.GetName(), `/\`) {
			g.at.get("name").fail("has a slash, and so cannot name a file")
		}
		g.namespace, g.releaseNamespace = namespace, krm.NamespaceOrDefault(spec.GetNamespace())
		b.generated = append(b.generated, g)
	}
	if spec.GetValues() != nil || len(spec.GetValuesFrom()) > 0 {
		r.record(f.blame(r.addPatches(b, spec)))
	}
}

// readReference reads {name, key}. The result has no source if there is no name. values is the field that would fill it.
func readReference(f field, kind string, values field) generated {
	f = f.withKeys("name", "key")
	name := f.get("name").filledName()
	if name != "" {
		key := cmp.Or(f.get("key").filledName(), "values.yaml")
		return generated{at: f, source: &krmdv1.ValuesSource{Kind: kind, Name: name, ValuesKey: key}}
	}
	if !values.isEmpty() {
		values.warn(fault.Ignored, "was ignored, since valuesFrom names no %s", kind)
	}
	return generated{}
}

// secretValues returns the mapping that a field names, or nil.
func secretValues(name field, variables *scope) *yaml.Node {
	if name.isEmpty() {
		return nil
	}
	values, _ := variables.get(name.text())
	if !isEmpty(values) && !tree.IsMap(values) {
		name.fail("names %s; it must name a mapping", tree.TypeOf(values))
	}
	return values
}

func (r *renderer) addPatches(b *brick, spec *krmdv1.HelmValues) error {
	if r.stopped() {
		return nil
	}
	entries, err := flux.HelmValues(r.budget, spec)
	if err != nil {
		return err
	}
	add, err := r.patches.Add(entries)
	b.patches = append(b.patches, add)
	return err
}

// resource returns the ConfigMap or the Secret, in the clear.
func (r *renderer) resource(g generated) (*yaml.Node, error) {
	text, err := emit.YAML(r.budget, tree.Expand(g.values), emit.Style{}, 0)
	if err != nil {
		return nil, err
	}
	// If the text ends in a block scalar, its last line break may be part of that value.
	if !strings.HasSuffix(tree.Text(lastScalar(g.values)), "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	if g.isSecret() {
		text = base64.StdEncoding.EncodeToString([]byte(text))
	}
	metadata := tree.Map(tree.F("name", tree.String(g.source.GetName())), tree.F("namespace", tree.String(g.namespace)))
	return tree.Map(
		tree.F("apiVersion", tree.String("v1")), tree.F("kind", tree.String(g.source.GetKind())), tree.F("metadata", metadata),
		tree.F("data", tree.Map(tree.F(g.source.GetValuesKey(), tree.String(text))))), nil
}

func (g generated) identity() identity {
	return identity{kind: g.source.GetKind(), namespace: g.namespace, name: g.source.GetName()}
}

func (g generated) isSecret() bool { return g.source.GetKind() == "Secret" }

func lastScalar(n *yaml.Node) *yaml.Node {
	content := tree.Children(n)
	if len(content) == 0 {
		return n
	}
	return lastScalar(content[len(content)-1])
}

// generate adds a ConfigMap or a Secret to the output.
func (r *renderer) generate(out *output, p *pattern, g generated) error {
	if isEmpty(g.values) {
		out.withoutValues = append(out.withoutValues, g)
		return nil
	}
	root, err := r.resource(g)
	if err != nil {
		return g.at.blame(err)
	}
	name := g.source.GetName() + ".yaml"
	ageKey := ""
	if g.isSecret() {
		ageKey = g.ageKey.text()
	}
	// Secrets are compared in the clear, since no two ciphertexts are alike.
	isNew, err := out.claim(root, origin{pattern: p, place: g.at.path, file: name, ageKey: ageKey})
	if err != nil || !isNew || r.stopped() {
		return cmp.Or(r.modelErr, g.at.blame(err))
	}
	if g.isSecret() && ageKey == "" {
		out.inTheClear = append(out.inTheClear, g)
		g.at.warn(fault.NotEncrypted, "names a Secret that is written in the clear; give the brick a public-age-key")
	}
	text, err := emit.YAML(r.budget, root, emit.Style{}, 0)
	if err != nil {
		return g.at.blame(err)
	}
	out.add(name, piece{text: text, at: g.at, encrypted: ageKey != "", awaitsEncryption: ageKey != "", ageKey: g.ageKey, generated: true})
	return r.budget.CountGrowth(len(text))
}
