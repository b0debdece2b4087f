package osm

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// ksu is a Kubernetes Software Unit: the patterns that are rendered into one folder.
type ksu struct {
	name     string
	target   location
	sync     bool
	patterns []*pattern
}

// pattern is a folder of templates, and what is done to them.
type pattern struct {
	at        field
	source    location
	variables *scope
	bricks    []*brick
	// templates are the files under source, once they have been found.
	templates []template
}

func (r *renderer) readModel(doc *krmdv1.Document, variables *scope, op operation) ([]ksu, error) {
	root, err := r.parseModel(doc)
	if err != nil {
		return nil, err
	}
	r.writtenKeys = map[string]bool{}
	collectKeys(root, r.writtenKeys)
	model := field{r: r, node: root, line: max(root.Line, 1)}.required()
	written := tree.Elements(tree.Get(root, "spec", "ksus"))
	// A removal reads only names and targets, so that a fault elsewhere cannot keep an App from being deleted.
	readsAll := op != remove && !r.locationsOnly
	if readsAll {
		model = model.substituted(variables).withoutSlips("metadata", "spec")
		model.get("metadata").get("name").required().filledName()
	}
	list := model.get("spec").get("ksus")
	if list.isUnset() {
		list.required()
	} else {
		list.mustBe(tree.ListType)
	}
	var ksus []ksu
	for i, f := range list.elements() {
		if r.stopped() {
			break
		}
		if !readsAll {
			f = r.placesOf(f, op).substituted(variables)
		}
		k := r.readKSU(f, variables, op)
		if i < len(written) {
			checkOwnFolder(k.target.at, tree.Get(written[i], "target"))
		}
		ksus = append(ksus, k)
	}
	return ksus, r.modelErr
}

// readPreviousModel returns the KSUs that an App had, with only their names and targets. The operation create clears none of those.
func (r *renderer) readPreviousModel(doc *krmdv1.Document, variables *scope, op operation) ([]ksu, error) {
	if doc.GetText() == nil || op == create {
		return nil, nil
	}
	// A line would be taken for one of the model, so findings and errors name the previous model instead.
	r.log = &fault.Log{}
	ksus, err := r.readModel(doc, variables, remove)
	for _, finding := range r.log.Findings() {
		finding.Message = "previousModel: " + finding.Message
		r.call.Log.Add(finding.At(finding.Path, 0))
	}
	r.log = r.call.Log
	for i := range ksus {
		ksus[i].target.at.path, ksus[i].target.at.line = "previousModel: "+ksus[i].target.at.path, 0
	}
	return ksus, fault.InOther(err, "previousModel")
}

// placesOf returns a KSU without all that has no bearing on the folders of an operation.
func (r *renderer) placesOf(k field, op operation) field {
	if op == remove {
		return k.only("name", "target")
	}
	k = k.only("name", "target", "sync", "patterns")
	var patterns []*yaml.Node
	for _, p := range k.get("patterns").elements() {
		// A source that cannot be written names no parameter, and is refused when it is read.
		source, _ := emit.JSON(r.budget, tree.OrEmpty(p.get("source").node))
		var used []string
		for name := range tree.Fields(p.get("parameters").mapping()) {
			if strings.Contains(source, "$"+name) || strings.Contains(source, "${"+name) {
				used = append(used, name)
			}
		}
		patterns = append(patterns, tree.Put(p.only("name", "source").node, "parameters", p.get("parameters").only(used...).node))
	}
	if len(patterns) > 0 {
		k.node = tree.Put(k.node, "patterns", tree.List(patterns...))
	}
	return k
}

func (r *renderer) parseModel(doc *krmdv1.Document) (*yaml.Node, error) {
	if doc.GetText() == nil {
		return nil, fault.Request("model is missing")
	}
	text := doc.GetYaml() + doc.GetJson()
	normal, _ := syntax.Normalize(text)
	r.isJSON = syntax.LooksLikeJSON(normal)
	root, err := syntax.NewParser(r.budget).ParseValue(text)
	if err != nil {
		return nil, fault.In(err, "the model")
	}
	// The passes leave a copy of the model in which aliases are spelled out, and the bricks another of their values.
	const copies = 2
	return root, r.budget.Reserve(copies * budget.NodeBytes * tree.Weigh(root, r.budget.ResultBytes).Nodes)
}

func collectKeys(n *yaml.Node, keys map[string]bool) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			keys[child.Value] = true
		}
		collectKeys(child, keys)
	}
}

func (r *renderer) readKSU(f field, variables *scope, op operation) ksu {
	variables = variables.with(ksuName, f.get("name").required().text())
	f = f.substituted(variables)
	k := ksu{name: f.get("name").text(), target: readLocation(f.get("target")), sync: f.get("sync").boolean(false)}
	if op == remove {
		return k
	}
	f.withoutSlips("name", "target", "sync", "patterns").get("name").filledName()
	for _, element := range f.get("patterns").required().elements() {
		if r.stopped() {
			break
		}
		k.patterns = append(k.patterns, r.readPattern(element, variables))
	}
	return k
}

func (r *renderer) readPattern(f field, variables *scope) *pattern {
	variables = variables.with(patternName, f.get("name").required().text())
	variables = withParameters(variables, f.get("parameters"))
	// The parameters have had their pass, and do not see one another.
	f.node = tree.Put(tree.OrEmpty(f.node), "parameters", nil)
	f = f.substituted(variables)
	f.withoutSlips("name", "source", "parameters", "bricks").get("name").filledName()
	p := &pattern{at: f, source: readLocation(f.get("source")), variables: variables}
	for _, element := range f.get("bricks").elements() {
		if r.stopped() {
			break
		}
		p.bricks = append(p.bricks, r.readBrick(element, variables))
	}
	return p
}

// countEdit counts a brick or an entry of hrset-values, each of which is an edit of a Kustomization.
func (r *renderer) countEdit() {
	r.edits++
	if r.edits > r.budget.Edits {
		r.record(budget.Exceeded("the model has more than %d bricks and entries of hrset-values", r.budget.Edits, "max-edits"))
	}
}
