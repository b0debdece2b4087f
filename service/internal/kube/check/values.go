package check

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// checkValue applies the constraints that need only the value itself. It reports the first that fails.
func (w *walk) checkValue(p *place, c *constraints) {
	faults := w.faults
	if c.enum != nil && !slices.ContainsFunc(c.enum, func(allowed *yaml.Node) bool { return tree.Equal(allowed, p.value) }) {
		w.reportf(p, "must be %s", listOf(spellingsOf(c.enum), "or"))
		return
	}
	if w.checkFormat(p, c.format); w.faults > faults {
		return
	}
	for _, b := range c.bounds {
		if b.of == tree.TypeOf(p.value) && !b.allows(measure(p.value)) && (b.isUpper || tree.IsScalar(p.value) || !w.subject.IsFragment) {
			w.reportf(p, "must %s", b)
			return
		}
	}
	if c.multiple > 0 && tree.TypeOf(p.value) == tree.NumberType {
		const tolerance = 1e-9
		if times := tree.Float(p.value) / c.multiple; math.Abs(times-math.Round(times)) > tolerance {
			w.reportf(p, "must be a multiple of %v", c.multiple)
		}
	}
	if c.pattern != nil && tree.TypeOf(p.value) == tree.StringType {
		w.checkPattern(p, c.pattern)
	}
}

func (w *walk) checkFormat(p *place, f format) {
	if f.fits != nil && !f.fits(p.value) {
		w.reportf(p, "must be %s", f.wanted)
	}
}

func (w *walk) checkPattern(p *place, wanted *pattern) {
	compiled, err := wanted.compile()
	switch {
	case err != nil:
		w.add(fault.Rule, p, "was not checked against its pattern, which is invalid or too large", true)
	case !compiled.MatchReader(w.budget.Runes(tree.Text(p.value))):
		w.reportf(p, "must match %s", wanted.source)
	}
}

func measure(value *yaml.Node) float64 {
	switch tree.TypeOf(value) {
	case tree.StringType:
		return float64(utf8.RuneCountInString(tree.Text(value)))
	case tree.ListType:
		return float64(len(tree.Elements(value)))
	case tree.MapType:
		return float64(len(tree.Pairs(value)) / 2)
	default:
		return tree.Float(value)
	}
}

func (b bound) allows(size float64) bool {
	if size == b.limit {
		return !b.isExcluded
	}
	return size < b.limit == b.isUpper
}

// String completes "it must".
func (b bound) String() string {
	relation := "at least "
	switch {
	case b.isUpper && b.isExcluded:
		relation = "less than "
	case b.isUpper:
		relation = "at most "
	case b.isExcluded:
		relation = "more than "
	}
	limit := relation + strconv.FormatFloat(b.limit, 'f', -1, 64)
	switch {
	case b.of == tree.NumberType:
		return "be " + limit
	case b.limit == 1 && !b.isUpper:
		return "not be empty"
	case b.of == tree.StringType:
		return "have " + limit + " characters"
	}
	return "have " + limit + " entries"
}

// collection applies the constraints on a list or a mapping as a whole.
func (w *walk) collection(p *place, c *constraints, how reading) {
	w.checkValue(p, c)
	if w.subject.IsFragment {
		return
	}
	if tree.IsList(p.value) && (c.isSet || c.uniqueBy != nil) {
		w.checkUnique(p, c.uniqueBy)
	}
	if tree.IsMap(p.value) {
		w.checkPresence(p, c, how)
	}
	for _, relation := range c.relations {
		relation(w, p)
	}
}

// checkPresence applies the constraints on which fields a mapping has.
func (w *walk) checkPresence(p *place, c *constraints, how reading) {
	fields := fieldsOf(p, len(c.required))
	for _, name := range c.required {
		field := fields(name)
		if field.value == nil && !field.isTopField("status") {
			w.report(fault.MissingField, field, "is missing")
		} else if how == asGo && !field.isSet() && !field.isTopField("status") {
			w.report(fault.MissingField, field, "is empty")
		}
	}
	for _, choice := range c.choices {
		w.checkChoice(p, choice)
	}
	for _, name := range c.notEmpty {
		if field := p.field(name); !tree.IsUnset(field.value) && !field.isSet() {
			w.reportf(field, "may be left out, but not empty")
		}
	}
}

// fieldsOf returns a function that finds some number of fields in a mapping, in a time that does not grow with both.
func fieldsOf(p *place, count int) func(key string) *place {
	const few = 16
	if count <= few {
		return func(key string) *place { return p.field(key) }
	}
	entries := byKey(p)
	return func(key string) *place { return cmp.Or(entries[key], &place{parent: p, key: key, index: notAnElement}) }
}

func (w *walk) checkChoice(p *place, c choice) {
	var given []*place
	// A placeholder may turn out to be a value or empty, whichever suits.
	open := 0
	for _, name := range c.fields {
		if field := p.field(name); field.standsIn() {
			open++
		} else if field.isSet() {
			given = append(given, field)
		}
	}
	switch {
	case len(given)+open < c.least:
		w.report(fault.MissingField, p, "needs "+listOf(c.fields, "or"))
	case len(given) > c.most && c.most == 0:
		w.reportf(given[0], "may not be set here")
	case len(given) > c.most:
		w.reportf(p, "may have only one of %s and %s", given[0].key, given[1].key)
	}
}

// checkUnique reports each element that has the keys of an earlier one or, with no keys, its value. One that has none of the keys does not count.
func (w *walk) checkUnique(p *place, keys []string) {
	seen := tree.NewBag(w.budget)
	for element := range p.entries() {
		identity, at := element.value, element
		if keys != nil {
			identity, at = identityOf(element, keys), element.field(keys[0])
		}
		switch {
		case identity == nil, at.standsIn(), w.isIgnored[element.first]:
		case seen.Find(identity) == nil:
			seen.Add(identity)
		case keys == nil:
			w.reportf(at, "repeats an earlier element")
		default:
			w.reportf(at, "repeats the %s of an earlier element", listOf(keys, "and"))
		}
	}
}

func identityOf(element *place, keys []string) *yaml.Node {
	values, isSet := make([]*yaml.Node, len(keys)), false
	for i, key := range keys {
		field := element.field(key)
		values[i], isSet = cmp.Or(field.value, tree.Null()), isSet || field.isSet()
	}
	if !isSet {
		return nil
	}
	return tree.List(values...)
}

func spellingsOf(values []*yaml.Node) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = cmp.Or(tree.Spelling(value), `""`)
	}
	return texts
}

// listOf joins words as a sentence does, but only the first few of many.
func listOf(words []string, conjunction string) string {
	const most = 12
	if len(words) > most {
		words = append(slices.Clone(words[:most]), "one of "+strconv.Itoa(len(words)-most)+" more")
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}
