package check

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"math"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

//go:embed rules.yaml
var ownRules string

// Rules holds the constraints of the types of the table. It reads each when it is first needed, and shares them among calls.
// The zero Rules is ready, and is safe for concurrent use.
type Rules struct {
	mu sync.RWMutex
	// written is the tree of rules.yaml, by entry.
	written map[string]*yaml.Node
	own     reader
	byName  map[string]*typeRules
}

// typeRules are the constraints of one type.
type typeRules struct {
	// ofSource holds those that the table has. ofServer holds those of rules.yaml too, and is for Kubernetes' own kinds.
	ofSource, ofServer []*constraints
}

// vocabulary is the names that rules.yaml may use beside those of OpenAPI.
type vocabulary struct {
	formats   map[string]format
	relations map[string]relation
	finders   map[string]finder
}

// The entries of rules.yaml that are for no type.
const (
	anyResource        = "any resource"
	namespacedResource = "namespaced resource"
	customResource     = "custom resource"
)

// of returns the rules of a type, or with a nil type those of an entry of rules.yaml. An error means that the files of this package are wrong.
func (r *Rules) of(name string, t *schema.Type) (*typeRules, error) {
	r.mu.RLock()
	known := r.byName[name]
	r.mu.RUnlock()
	if known != nil {
		return known, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.load(); err != nil {
		return nil, err
	}
	generated, err := syntax.NewParser(r.own.budget).ParseValue(t.Rules())
	if err != nil {
		return nil, err
	}
	ofTable := reader{budget: r.own.budget}
	known = &typeRules{ofSource: appendSet(nil, without(ofTable.read(generated), textsOf(tree.Get(r.written[name], "x-unchecked"))))}
	known.ofServer = appendSet(slices.Clip(known.ofSource), r.own.read(r.written[name]))
	if err := cmp.Or(ofTable.err, r.own.err); err != nil {
		return nil, fmt.Errorf("the rules of %s: %w", name, err)
	}
	r.byName[name] = known
	return known, nil
}

func (r *Rules) load() error {
	if r.written != nil {
		return nil
	}
	// These texts are krmd's own, and outlive the call that first needs them.
	unlimited := budget.New(context.Background(), budget.Limits{ResultBytes: math.MaxInt32, Depth: math.MaxInt16, AliasNodes: math.MaxInt32}, nil)
	text, _ := syntax.Normalize(ownRules)
	root, err := syntax.NewParser(unlimited).ParseValue(text)
	if err != nil {
		return err
	}
	r.written, r.byName = tree.Index(root), map[string]*typeRules{}
	r.own = reader{budget: unlimited, own: &vocabulary{ownFormats(), relations(), finders()}}
	return nil
}

// without takes out of constraints all that they say of some fields.
func without(c *constraints, fields []string) *constraints {
	if c == nil {
		return nil
	}
	for _, field := range fields {
		delete(c.properties, field)
		c.required = slices.DeleteFunc(c.required, func(name string) bool { return name == field })
	}
	return c
}

// readOwn reads a keyword that only rules.yaml has.
func (r *reader) readOwn(c *constraints, keyword string, value *yaml.Node) {
	switch keyword {
	case "x-keys":
		c.keys = r.read(value)
	case "x-one-of":
		c.choices = append(c.choices, choice{textsOf(value), 1, 1})
	case "x-at-most-one":
		c.choices = append(c.choices, choice{textsOf(value), 0, 1})
	case "x-at-least-one":
		c.choices = append(c.choices, choice{textsOf(value), 1, math.MaxInt})
	case "x-none-of":
		c.choices = append(c.choices, choice{textsOf(value), 0, 0})
	case "x-not-empty":
		c.notEmpty = textsOf(value)
	case "x-nested":
		c.nested = textsOf(value)
	case "x-ignored":
		c.ignored = append(c.ignored, fieldsNamed(textsOf(value)))
	case "x-ignored-by":
		find := r.own.finders[tree.Text(value)]
		if find == nil {
			r.err = fmt.Errorf("there is no finder %s", tree.Text(value))
		}
		c.ignored = append(c.ignored, find)
	case "x-when":
		for field, cases := range tree.Fields(value) {
			byValue := map[string]*constraints{}
			for text, schema := range tree.Fields(cases) {
				byValue[text] = cmp.Or(r.read(schema), &constraints{})
			}
			c.cases = append(c.cases, valueCase{field, byValue})
		}
	case "x-relations":
		for _, name := range textsOf(value) {
			if r.own.relations[name] == nil {
				r.err = fmt.Errorf("there is no relation %s", name)
			}
			c.relations = append(c.relations, r.own.relations[name])
		}
	case "x-unchecked", "exclusiveMinimum", "exclusiveMaximum":
	default:
		r.err = fmt.Errorf("there is no keyword %s", keyword)
	}
}
