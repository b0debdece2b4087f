package check

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// This file has the constraints that judge a value as a whole: the alternatives of OpenAPI, and the rules in CEL.

// judge applies them, unless the value is not all there. Like the server, it runs no rule on a value that has faults inside.
func (w *walk) judge(p *place, all []*constraints, hasFaults, hasStandIns bool) {
	if w.subject.IsFragment && !tree.IsScalar(p.value) {
		return
	}
	for _, c := range all {
		if !hasStandIns {
			w.checkAlternatives(p, c)
		}
		if hasFaults || w.isTrial || c.validations == nil || w.subject.mayRewrite(p) {
			continue
		}
		for _, v := range c.validations {
			w.validate(p, v, hasStandIns)
		}
	}
}

func (w *walk) checkAlternatives(p *place, c *constraints) {
	if c.anyOf != nil && !slices.ContainsFunc(c.anyOf, func(alternative *constraints) bool { return w.fits(p, alternative) }) {
		w.reportf(p, "fits none of the forms that its definition allows%s", aboutAlternatives(c.anyOf))
	}
	if c.not != nil && w.fits(p, c.not) {
		w.reportf(p, "has a form that its definition forbids")
	}
	fitting := 0
	for _, alternative := range c.oneOf {
		if w.fits(p, alternative) {
			fitting++
		}
	}
	if c.oneOf != nil && fitting != 1 {
		w.reportf(p, "must fit exactly one of the forms that its definition allows%s", aboutAlternatives(c.oneOf))
	}
}

// aboutAlternatives names the fields by which they differ, if they do.
func aboutAlternatives(alternatives []*constraints) string {
	var fields []string
	for _, c := range alternatives {
		if c.required != nil {
			fields = append(fields, listOf(c.required, "and"))
		}
	}
	if fields == nil {
		return ""
	}
	return ", which have " + listOf(fields, "or")
}

func (w *walk) fits(p *place, c *constraints) bool {
	trial := walk{Checker: w.Checker, subject: w.subject, isTrial: true}
	trial.value(&place{parent: p.parent, key: p.key, index: p.index, value: p.value}, nil, appendSet(nil, c), asStored)
	w.err = cmp.Or(w.err, trial.err)
	return trial.faults == 0
}

func (w *walk) validate(p *place, v celRule, hasStandIns bool) {
	program, err := w.program(v.source)
	holds := false
	if err == nil {
		holds, err = program.On(p.value).Holds(p.value)
	}
	refusal, isRefusal := errors.AsType[*apierror.Error](err)
	switch {
	case holds:
	case err != nil && (!isRefusal || refusal.Reason != apierror.InvalidExpression && refusal.Reason != apierror.LimitExceeded):
		w.err = err
	case hasStandIns:
		w.add(fault.Rule, p, "holds a placeholder or ciphertext, and so could not be checked against the rule: "+v.message, true)
	case err != nil:
		w.add(fault.Rule, p, "could not be checked against a rule, since "+refusal.Message+"; the rule is: "+v.message, true)
	default:
		w.reportf(p, "breaks a rule of its kind: %s", v.message)
	}
}

// program compiles each rule once for a call.
func (c *Checker) program(source string) (*expr.Program, error) {
	c.mu.Lock()
	compile := c.programs[source]
	if compile == nil {
		compile = sync.OnceValues(func() (*expr.Program, error) { return c.compiler.Validation(c.budget, withPlainFields(source)) })
		c.programs[source] = compile
	}
	c.mu.Unlock()
	return compile()
}

var (
	oldSelf = regexp.MustCompile(`\boldSelf\b`)
	// escapedField matches a string, or a field whose name Kubernetes has escaped, such as .__namespace__ or .a__dash__b.
	escapedField = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\.\??\w*__\w+__\w*`)
)

// validationsOf reads x-kubernetes-validations. It leaves out the rules about a change, as the server does when a resource is created.
func validationsOf(list *yaml.Node) (all []celRule) {
	for _, entry := range tree.Elements(list) {
		source := tree.Text(tree.Get(entry, "rule"))
		if tree.IsTrue(tree.Get(entry, "optionalOldSelf")) || !oldSelf.MatchString(source) {
			// A messageExpression is not used, since it may quote values.
			message := cmp.Or(tree.Text(tree.Get(entry, "message")), source)
			all = append(all, celRule{source, strings.Join(strings.Fields(message), " ")})
		}
	}
	return all
}

// withPlainFields spells each escaped field of a rule by its own name, in CEL's backquotes.
func withPlainFields(source string) string {
	return escapedField.ReplaceAllStringFunc(source, func(match string) string {
		escaped := strings.TrimLeft(match, ".?")
		if escaped == match {
			return match
		}
		name := strings.NewReplacer("__underscores__", "__", "__dot__", ".", "__dash__", "-", "__slash__", "/").Replace(escaped)
		if name == escaped {
			// It is a reserved word.
			name = strings.Trim(name, "_")
		}
		return strings.TrimSuffix(match, escaped) + "`" + name + "`"
	})
}
