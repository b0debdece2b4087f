package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// MaskSecrets returns text with the values of its Secrets hidden, line for line.
func MaskSecrets(b *budget.Budget, text string) (string, error) {
	rest, crOnly := syntax.Normalize(text)
	masked := []string{text[:len(text)-len(rest)]}
	parser := syntax.NewParser(b)
	for rest != "" {
		document := rest[:documentLength(rest)]
		rest = rest[len(document):]
		parser.Reset()
		parsed, err := parser.Parse(syntax.Source{Text: document, Line: 1, JSON: syntax.LooksLikeJSON(document)})
		if err != nil {
			return "", err
		}
		if parsed.Root != nil {
			document = emit.Mask(document, secretValues(parsed.Root, false, nil))
		}
		masked = append(masked, document)
	}
	if text = strings.Join(masked, ""); crOnly {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return text, nil
}

// secretValues appends the secret scalars at or below n, wherever a Secret stands.
func secretValues(n *yaml.Node, secret bool, found []*yaml.Node) []*yaml.Node {
	if tree.IsScalar(n) && secret {
		return append(found, tree.Resolve(n))
	}
	for _, element := range tree.Elements(n) {
		found = secretValues(element, secret, found)
	}
	isSecret := tree.Text(tree.Get(n, yaml.KindField)) == "Secret"
	for key, value := range tree.Fields(n) {
		found = secretValues(value, secret || isSecret && (key == "data" || key == "stringData"), found)
	}
	if applied := tree.Get(n, yaml.MetadataField, yaml.AnnotationsField, "kubectl.kubernetes.io/last-applied-configuration"); isSecret && applied != nil {
		found = secretValues(applied, true, found)
	}
	return found
}
