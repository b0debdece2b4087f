package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
)

// walk is the check of one resource against one kind.
type walk struct {
	*Checker
	subject  Subject
	findings []Finding
	err      error
	// faults counts what does not fit, even if it is not reported. standIns counts the placeholders and ciphertexts.
	faults, standIns int
	// isTrial is set within anyOf, oneOf and not, where a fault is only counted.
	isTrial bool
	// dropsUnknownFields is set within a nested mapping, which the server reads less strictly.
	dropsUnknownFields bool
	// isIgnored holds the first node of each place of which only the types count.
	isIgnored map[*yaml.Node]bool
}

// reading is how the API server reads a part of a resource.
type reading uint8

const (
	// asCustom is by a definition: a null is dropped, defaults are filled in, and an empty value is a value.
	asCustom reading = iota
	// asStored is for a value that has been read so already.
	asStored
	// asGo is into Go's types, where an empty string or list is the same as none.
	asGo
	// onlyTypes is for a status, which the server reads and then drops.
	onlyTypes
)

// value checks a place, and returns its value as a rule in CEL would see it.
func (w *walk) value(p *place, t *schema.Type, all []*constraints, how reading) *yaml.Node {
	w.err = cmp.Or(w.err, w.budget.Err())
	if w.isIgnored[p.first] {
		all, how = nil, onlyTypes
	}
	switch {
	case w.err != nil, tree.IsUnset(p.value):
		return p.value
	case p.standsIn():
		w.standIns++
		return p.value
	case !t.Takes(p.value):
		w.report(fault.WrongType, p, t.WhyWrong(p.trail(), p.value))
		return p.value
	case tree.IsScalar(p.value):
		return w.scalar(p, t, all, how)
	}
	faults, standIns := w.faults, w.standIns
	if tree.IsMap(p.value) {
		all = w.withRulesOf(p, t, all, how)
		w.noteIgnored(p, all)
		p.value = w.mapping(p, t, all, how)
	} else {
		p.value = w.list(p, t, all, how)
	}
	for _, c := range all {
		w.collection(p, c, how)
	}
	w.judge(p, all, w.faults > faults, w.standIns > standIns)
	return p.value
}

func (w *walk) scalar(p *place, t *schema.Type, all []*constraints, how reading) *yaml.Node {
	faults := w.faults
	w.checkFormat(p, formatOfScalar(t.Name()))
	if len(all) == 0 || how == asGo && !p.isSet() && p.index == notAnElement {
		return p.value
	}
	for _, c := range all {
		// One finding about a value is enough, and several schemas may ask the same of it.
		if w.faults == faults {
			w.checkValue(p, c)
		}
	}
	if tag := all[0].tag; tag != "" && w.faults == faults {
		typed := *tree.Resolve(p.value)
		typed.Tag = tag
		p.value = &typed
	}
	w.judge(p, all, w.faults > faults, false)
	return p.value
}

// withRulesOf adds to the constraints of a mapping those of its type, and those that follow from its values.
func (w *walk) withRulesOf(p *place, t *schema.Type, all []*constraints, how reading) []*constraints {
	if t.Name() != "" && how != onlyTypes {
		all = append(all, w.rulesOf(t.Name(), t, how)...)
	}
	for i := 0; i < len(all); i++ {
		for _, c := range all[i].cases {
			all = appendSet(all, w.choose(c, p.field(c.field)))
		}
	}
	return all
}

// choose returns the constraints that go with the value of a field, or nil if that value is not known.
func (w *walk) choose(c valueCase, field *place) *constraints {
	switch {
	case field.standsIn(), w.subject.mayRewrite(field):
		return nil
	case !field.isSet() && w.subject.IsFragment:
		return nil
	case !field.isSet():
		return c.byValue[""]
	case !tree.IsScalar(field.value):
		return c.byValue["*"]
	}
	return cmp.Or(c.byValue[field.text()], c.byValue["*"])
}

func (w *walk) noteIgnored(p *place, all []*constraints) {
	for _, c := range all {
		for _, find := range c.ignored {
			for _, found := range find(p) {
				if w.isIgnored == nil {
					w.isIgnored = map[*yaml.Node]bool{}
				}
				w.isIgnored[found.first] = true
			}
		}
	}
}

func (w *walk) rulesOf(name string, t *schema.Type, how reading) []*constraints {
	known, err := w.rules.of(name, t)
	switch {
	case err != nil:
		w.err = err
		return nil
	case how == asGo:
		return known.ofServer
	}
	return known.ofSource
}

func (w *walk) mapping(p *place, t *schema.Type, all []*constraints, how reading) *yaml.Node {
	if key := tree.AnyRepeated(p.value); key != nil && !w.isTrial {
		w.add(fault.InvalidDocument, &place{parent: p, key: tree.Spelling(key), index: notAnElement, first: key}, "appears twice", false)
	}
	if how == asCustom && len(all) > 0 {
		p.value = withDefaults(p.value, all)
	}
	return w.eachEntry(p, func(entry *place) *yaml.Node { return w.field(entry, t, all, how) })
}

func (w *walk) field(p *place, mapping *schema.Type, outer []*constraints, how reading) *yaml.Node {
	field, isAllowed := mapping.Field(p.key)
	switch {
	case p.isTopField("sops"), w.subject.IsFragment && strings.HasPrefix(p.key, "$"), standsIn(p.key):
		return p.value
	case !isAllowed && (w.dropsUnknownFields || w.subject.IsPatch && tree.IsUnset(p.value)):
		// In a patch, null removes a field.
		return p.value
	case !isAllowed:
		w.report(fault.UnknownField, p, mapping.WhyUnknown(w.budget, p.key))
		return p.value
	case p.isTopField("status") && how == asCustom:
		// Nearly every definition has the server drop it.
		return w.value(p, nil, nil, onlyTypes)
	case p.isTopField("status"):
		return w.value(p, field.Type, nil, onlyTypes)
	case p.isTopField(yaml.MetadataField) && how == asCustom:
		how = asGo
	case w.subject.IsFragment && p.key == yaml.NameField && p.parent.isTopField(yaml.MetadataField):
		// A patch with a target may have any name.
		return p.value
	}
	var all []*constraints
	for _, c := range outer {
		if slices.Contains(c.nested, p.key) && tree.IsMap(p.value) {
			return w.nestedMapping(p, mapping, how)
		}
		all = appendSet(all, c.of(p.key))
		if c.keys != nil {
			w.checkValue(&place{parent: p.parent, key: p.key, index: notAnElement, first: p.first, value: tree.String(p.key)}, c.keys)
		}
	}
	return w.value(p, field.Type, all, how)
}

func (w *walk) nestedMapping(p *place, t *schema.Type, how reading) *yaml.Node {
	before := w.dropsUnknownFields
	w.dropsUnknownFields = true
	value := w.value(p, t, nil, how)
	w.dropsUnknownFields = before
	return value
}

func (w *walk) list(p *place, t *schema.Type, outer []*constraints, how reading) *yaml.Node {
	var all []*constraints
	for _, c := range outer {
		all = appendSet(all, c.items)
	}
	return w.eachEntry(p, func(element *place) *yaml.Node {
		takesNull := t.Element().Shape() == schema.Any || len(all) > 0 && (all[0].isNullable || all[0].hasDefault)
		switch {
		case !tree.IsUnset(element.value):
		case how == asGo:
			element.value = cmp.Or(zeroOf(t.Element()), element.value)
		case how == asCustom && !takesNull:
			w.report(fault.WrongType, element, t.Element().WhyWrong(element.trail(), element.value))
		}
		// Each element may add to the constraints, so it must not get spare capacity.
		return w.value(element, t.Element(), slices.Clip(all), how)
	})
}

// zeroOf returns what Go makes of a null in a list of mappings or strings, and nil for any other type.
func zeroOf(t *schema.Type) *yaml.Node {
	switch t.Shape() {
	case schema.Mapping:
		return tree.Map()
	case schema.String:
		return tree.String("")
	}
	return nil
}

// eachEntry returns a collection with what visit makes of each of its values.
func (w *walk) eachEntry(p *place, visit func(*place) *yaml.Node) *yaml.Node {
	var changed []*yaml.Node
	width, position := 1, -1
	if tree.IsMap(p.value) {
		width = 2
	}
	for entry := range p.entries() {
		position += width
		// A visit may change the value of its place, so that is read first.
		old := entry.value
		if seen := visit(entry); seen != old {
			if changed == nil {
				changed = append(changed, tree.Children(p.value)...)
			}
			changed[position] = seen
		}
	}
	if changed == nil {
		return p.value
	}
	return tree.WithContent(p.value, changed)
}

// withDefaults returns a mapping as the server stores it: with no null where it takes none, and with its defaults.
func withDefaults(m *yaml.Node, all []*constraints) *yaml.Node {
	pairs := tree.Pairs(m)
	kept := make([]*yaml.Node, 0, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		if c := all[0].of(tree.Spelling(pairs[i])); !tree.IsUnset(pairs[i+1]) || c != nil && c.isNullable {
			kept = append(kept, pairs[i], pairs[i+1])
		}
	}
	for _, c := range all {
		if c.defaults == nil {
			continue
		}
		positions := tree.Positions(kept)
		for _, field := range c.defaults {
			if _, isGiven := positions[field.Key]; !isGiven {
				kept = append(kept, tree.String(field.Key), field.Value)
			}
		}
	}
	return tree.WithContentIfChanged(m, kept)
}

// report adds an error, unless kustomize may write something else at its place.
func (w *walk) report(code fault.Code, p *place, problem string) {
	w.faults++
	if !w.isTrial && !w.subject.mayRewrite(p) {
		w.add(code, p, problem, false)
	}
}

// reportf is report for a value that does not fit.
func (w *walk) reportf(p *place, format string, args ...any) {
	w.report(fault.InvalidValue, p, fmt.Sprintf(format, args...))
}

func (w *walk) add(code fault.Code, p *place, problem string, isWarning bool) {
	path := p.trail().String()
	finding := Finding{Finding: fault.Findingf(code, "%s %s", cmp.Or(path, "the resource"), problem), IsWarning: isWarning}
	finding.Path = path
	if at := p.written(); at.first != nil {
		node := at.first
		isAboutValue := at == p && (code == fault.InvalidValue || code == fault.WrongType) && p.value != nil && tree.IsScalar(p.value)
		if isAboutValue && p.value.Line == node.Line {
			node = p.value
		}
		finding.Line, finding.Column = node.Line, w.subject.Column(node)
	}
	w.err = cmp.Or(w.err, finding.Charge(w.budget))
	w.findings = append(w.findings, finding)
}
