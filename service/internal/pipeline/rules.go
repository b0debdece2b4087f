package pipeline

import (
	"cmp"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/check"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/expr"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Rule is one of the caller's own, checked.
type Rule struct {
	*krmdv1.Rule
	query   Query
	program *expr.Program
}

// ReadRules reads a Rules object. Its errors carry lines.
func (c *Call) ReadRules(root *yaml.Node) ([]Rule, error) {
	nodes, err := c.listOfObject(root, "Rules", "rule file", "rules")
	if err != nil {
		return nil, err
	}
	if err := c.count(len(nodes)); err != nil {
		return nil, err
	}
	rules := make([]Rule, len(nodes))
	for i, node := range nodes {
		rules[i], err = c.rule(node)
		if err != nil {
			return nil, fault.OnLine(err, node.Line)
		}
	}
	return rules, nil
}

func (c *Call) rule(node *yaml.Node) (Rule, error) {
	rule := Rule{Rule: &krmdv1.Rule{}}
	text, err := emit.JSON(c.Budget, node)
	if err == nil {
		err = restjson.UnmarshalTyped([]byte(text), rule.Rule)
	}
	if err != nil {
		return rule, err
	}
	if rule.GetName() == "" || rule.GetRequire() == "" {
		return rule, fault.Request("a rule needs a name, and a condition under require")
	}
	rule.query, err = c.Query(rule.GetSelector(), rule.GetPath())
	if err == nil {
		rule.program, err = c.Expressions.Validation(c.Budget, rule.GetRequire())
	}
	return rule, fault.In(err, "rule "+rule.GetName())
}

// apply returns a finding for each value of a resource that breaks the rule. Of a fragment, only the values at a path can.
func (r Rule) apply(cursor *document.Cursor, isFragment bool) ([]check.Finding, error) {
	if isFragment && r.GetPath() == "" {
		return nil, nil
	}
	var findings []check.Finding
	report := func(place keypath.Place, problem string, isWarning bool) error {
		finding := check.Finding{Finding: fault.Findingf(fault.Rule, "%s: %s", r.GetName(), problem).At(place.Path, place.Line), IsWarning: isWarning}
		if place.Path != "" && place.Value.Line == place.Line {
			finding.Column = cursor.Column(place.Value)
		}
		err := finding.Charge(r.query.call.Budget)
		findings = append(findings, finding)
		return err
	}
	var evaluator *expr.Evaluator
	_, _, err := find(r.query, cursor, func(place keypath.Place, _ *source.Reader) (none struct{}, err error) {
		if tree.LooksEncrypted(tree.Text(place.Value)) {
			return none, report(place, "it cannot be evaluated, since the value is encrypted", true)
		}
		if evaluator == nil {
			root, _ := cursor.Root() // find has read it.
			evaluator = r.program.On(root)
		}
		holds, err := evaluator.Holds(place.Value)
		switch cause, isFailure := failureOf(err); {
		case isFailure:
			return none, report(place, cause, isFragment)
		case err != nil || holds:
			return none, err
		}
		return none, report(place, cmp.Or(r.GetMessage(), "it requires "+r.GetRequire()), false)
	})
	if cause, isFailure := failureOf(err); isFailure {
		err = report(keypath.Place{}, cause, isFragment)
	}
	return findings, err
}

// failureOf words an error that one resource has caused in a rule. Any other ends the call.
func failureOf(err error) (cause string, isFailure bool) {
	refusal, isRefusal := errors.AsType[*apierror.Error](err)
	if !isRefusal || refusal.Reason != apierror.InvalidExpression && refusal.Reason != apierror.InvalidDocument && refusal.Reason != apierror.TypeMismatch {
		return "", false
	}
	return "it cannot be evaluated: " + refusal.Message, true
}
