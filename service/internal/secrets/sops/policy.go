package sops

import (
	"regexp"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// Policy says how a Secret is encrypted.
type Policy struct {
	Recipients Recipients
	rule       rule
	// hasFullMAC is whether the MAC is to cover the values in the clear too. Those can then be edited only with a key.
	hasFullMAC bool
}

// PolicyFor returns the policy that encrypts just the values of a Secret, as Flux needs it.
func PolicyFor(recipients Recipients) Policy {
	return Policy{Recipients: recipients, rule: rule{byRegex, payloadRegex, true}}
}

// CreationRules are those of a .sops.yaml.
type CreationRules []creationRule

type creationRule struct {
	path *regexp.Regexp
	node *yaml.Node
}

// ReadCreationRules reads a .sops.yaml.
func ReadCreationRules(root *yaml.Node) (CreationRules, error) {
	var rules CreationRules
	for _, node := range tree.Elements(tree.Get(root, "creation_rules")) {
		path, err := regexp.Compile(spelling(tree.Get(node, "path_regex")))
		if err != nil {
			return nil, fault.At(node.Line, apierror.InvalidRequest, "path_regex is no regular expression")
		}
		rules = append(rules, creationRule{path, node})
	}
	return rules, nil
}

// PolicyOf returns that of the first rule which matches a file, given by its path from the .sops.yaml. found is false if none does.
func (rules CreationRules) PolicyOf(b *budget.Budget, path string) (_ Policy, found bool, _ error) {
	for _, r := range rules {
		if r.path.MatchString(path) {
			policy, err := r.policy(b)
			return policy, true, fault.OnLine(err, r.node.Line)
		}
	}
	return Policy{}, false, nil
}

func (r creationRule) policy(b *budget.Budget) (Policy, error) {
	keys := r.node
	switch groups := tree.Elements(tree.Get(r.node, "key_groups")); len(groups) {
	case 0:
	case 1:
		keys = groups[0]
	default:
		return Policy{}, fault.Request("the rule has several key_groups, which krmd cannot write; encrypt with sops")
	}
	for _, kind := range []string{"pgp", "kms", "gcp_kms", "hckms", "azure_keyvault", "hc_vault", "hc_vault_transit_uri", "merge"} {
		if len(textsOf(tree.Get(keys, kind))) > 0 {
			return Policy{}, fault.Request("the rule has keys of the kind %s, and krmd encrypts only for age keys; encrypt with sops", kind)
		}
	}
	texts := textsOf(tree.Get(keys, "age"))
	if len(texts) == 0 {
		return Policy{}, fault.Request("the rule has no age key")
	}
	recipients, err := parseRecipients(b, "age", texts)
	policy, fields := PolicyFor(recipients), tree.Index(r.node)
	// With no rule, sops would encrypt the kind and the name too, and Flux could not apply the Secret.
	if own, isSet := writtenRule(fields); isSet {
		policy.rule = own
	}
	policy.hasFullMAC = !tree.IsUnset(fields[macOnlyKey]) && !tree.IsTrue(fields[macOnlyKey])
	return policy, err
}

// textsOf reads a list, or a string with commas.
func textsOf(n *yaml.Node) []string {
	texts := strings.FieldsFunc(spelling(n), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	for _, element := range tree.Elements(n) {
		texts = append(texts, spelling(element))
	}
	return texts
}

// newBlock returns a sops block that lacks only its MAC and the time of that.
func (p Policy) newBlock(wrapped *yaml.Node) *yaml.Node {
	var macOnly *yaml.Node
	if !p.hasFullMAC {
		macOnly = tree.Bool(true)
	}
	return tree.Map(
		tree.F("age", wrapped),
		tree.F("lastmodified", tree.Null()),
		tree.F("mac", tree.Null()),
		tree.F(p.rule.name(), tree.String(p.rule.text)),
		tree.F(macOnlyKey, macOnly),
		tree.F("version", tree.String(formatVersion)),
	)
}
