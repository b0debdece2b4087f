package pipeline

import (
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
	"github.com/krmd/krmd/service/internal/sops"
	"github.com/krmd/krmd/service/internal/tree"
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
}

func (c *Call) configMap(spec *krmdv1.ConfigMapStep) (Step, error) {
	g, err := generate("ConfigMap", spec, func(text string) string { return text }, nil)
	return Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) { return c.put(list, g, g.overwrite) }}, err
}

func (c *Call) secret(spec *krmdv1.SecretStep) (Step, error) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	g, err := generate("Secret", spec, encode, tree.StringIfSet(spec.GetType()))
	if err != nil {
		return Step{}, err
	}
	if len(spec.GetAgeRecipients()) > 0 {
		c.encrypts = true
		recipients, err := sops.ParseRecipients(c.Budget, spec.GetAgeRecipients())
		return Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) { return c.putEncrypted(list, g, recipients) }}, err
	}
	return Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) { return c.putInTheClear(list, g) }}, nil
}

// putInTheClear is put for a Secret that has no recipients.
func (c *Call) putInTheClear(list *document.List, g generated) ([]*krmdv1.Outcome, error) {
	outcomes, err := c.put(list, g, func(v *visit) (bool, error) {
		if w := c.guard.watches[v.cursor.Resource]; w != nil {
			w.overwritten = v.blameAction(clearOverEncrypted())
		}
		return g.overwrite(v)
	})
	finding := fault.Findingf(fault.NotEncrypted, "the Secret %s is not encrypted; encrypt it before you commit it", g.Name)
	finding.Step = c.Log.Step
	if !c.encrypts {
		c.Log.Add(finding)
		return outcomes, err
	}
	for _, r := range list.Resources() {
		if g.isTwin(r.ID) {
			c.guard.inTheClear = append(c.guard.inTheClear, pendingFinding{r, finding})
		}
	}
	return outcomes, err
}

func generate(kind string, spec generator, encode func(string) string, secretType *yaml.Node) (generated, error) {
	if spec.GetName() == "" {
		return generated{}, fault.Request("the %s needs a name", kind)
	}
	var data []tree.Field
	for _, key := range slices.Sorted(maps.Keys(spec.GetData())) {
		data = append(data, tree.F(key, tree.String(encode(spec.GetData()[key]))))
	}
	metadata := tree.Map(tree.F("name", tree.String(spec.GetName())), tree.F("namespace", tree.String(krm.NamespaceOrDefault(spec.GetNamespace()))))
	root := tree.Map(
		tree.F("apiVersion", tree.String("v1")), tree.F("kind", tree.String(kind)), tree.F("metadata", metadata),
		tree.F("data", tree.Map(data...)), tree.F("type", secretType))
	return generated{krm.HeaderOf(root).ID, root, spec.GetFilename()}, optionalFilename(spec.GetFilename())
}

// isTwin reports whether a resource is the one that g stands for. One without a namespace counts as in the default one.
func (g generated) isTwin(id krm.ID) bool {
	id.Namespace = krm.NamespaceOrDefault(id.Namespace)
	return id == g.ID
}

// overwrite gives a twin the generated content.
func (g generated) overwrite(v *visit) (changed bool, err error) {
	return v.run(func(env *edit.Env, old *yaml.Node) (*yaml.Node, error) {
		return tree.Replace(env.Budget, old, krm.KeepHostAnnotations(old, g.root)), env.Charge(env.Weigh(g.root))
	})
}

// putEncrypted is put for a Secret that is to be encrypted. Without the private key,
// nothing can tell whether an encrypted twin holds the same values, so that one stays as it is.
func (c *Call) putEncrypted(list *document.List, g generated, recipients sops.Recipients) ([]*krmdv1.Outcome, error) {
	placed, err := c.put(list, g, func(v *visit) (bool, error) {
		if !c.guard.isEncrypted(v.cursor.Resource) {
			return g.overwrite(v)
		}
		v.env.Report(fault.Findingf(fault.Ignored, "it is encrypted already, and keeps its values; to replace it, delete it in an earlier step"))
		return false, nil
	})
	if err != nil {
		return nil, err
	}
	t, err := c.encryptAll(list, action{accepts: g.isTwin}, recipients)
	placed[0].Changed = max(placed[0].GetChanged(), t.total()[0].GetChanged())
	return placed, err
}

// put updates the twins of a generated resource, or appends it if it has none.
func (c *Call) put(list *document.List, g generated, update func(*visit) (bool, error)) ([]*krmdv1.Outcome, error) {
	t, err := c.applyOne(list, action{
		accepts: g.isTwin,
		apply: func(v *visit) (bool, error) {
			updated, err := update(v)
			if err != nil {
				return false, err
			}
			moved, err := v.placeIfNamed(g.filename)
			return updated || moved, err
		},
	})
	if err != nil || t.matched(0) > 0 {
		return t.total(), err
	}
	// As JSON it has no layout of its own, and so takes that of the list.
	text, err := emit.JSON(c.Budget, g.root)
	if err != nil {
		return nil, err
	}
	addition, err := c.readAddition(list, document.Input{Text: text, JSON: true}, g.filename)
	if err != nil {
		return nil, err
	}
	return outcome(1, 1), list.Append(addition)
}
