package tosca

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// template is a service template being parsed.
type template struct {
	planner
	*catalog
	topology      written
	nodes         []*node
	nodesByName   map[string]*node
	relationships map[string]written
	*directory
	operations []*krmdv1.Operation
}

// node is a node template.
type node struct {
	written
	name     string
	kind     *entityType
	outbound []*relationship
	hosting
}

// ParseTemplate lists the operations and plugins of a service template.
func ParseTemplate(b *budget.Budget, log *fault.Log, req *krmdv1.ParseTemplateRequest) (*krmdv1.ParseTemplateResponse, error) {
	if req.GetEntry() == "" {
		return nil, fault.Request("entry is missing: name the service template among the files")
	}
	t, err := load(b, log, req)
	if err != nil {
		return nil, err
	}
	plugins, err := t.readPlugins()
	for _, stage := range []func() error{t.readNodes, t.fillRequirements, t.findHosts, t.listNodes, t.listGroups} {
		if err == nil {
			err = stage()
		}
	}
	return &krmdv1.ParseTemplateResponse{Operations: t.operations, Plugins: plugins}, err
}

func load(b *budget.Budget, log *fault.Log, req *krmdv1.ParseTemplateRequest) (*template, error) {
	l := newLoader(b, fetchFrom(req.GetFiles()))
	if err := l.loadBuiltins(); err != nil {
		return nil, err
	}
	entry, err := l.load(req.GetEntry())
	if err != nil {
		return nil, err
	}
	whole := written{entry.root, entry}
	versions := []string{
		"tosca_simple_yaml_1_0", "tosca_simple_yaml_1_1", "tosca_simple_yaml_1_2", "tosca_simple_yaml_1_3",
		// ARIA spells the NFV profile in the first way, and OpenStack's tosca-parser in the second.
		"tosca_simple_profile_for_nfv_1_0", "tosca_simple_profile_for_nfv_1_0_0",
	}
	if version := whole.get(versionKey); !slices.Contains(versions, version.text()) {
		return nil, version.errorf("%s must be one of %s", versionKey, strings.Join(versions, ", "))
	}
	t := &template{
		planner:     planner{budget: b, log: log, parser: syntax.NewParser(b), yamlValues: req.GetYamlValues(), plugins: map[string]bool{}},
		catalog:     &catalog{entry.home, l.builtin},
		topology:    whole.get("topology_template"),
		nodesByName: map[string]*node{},
	}
	for _, f := range l.order {
		for _, defined := range f.types {
			if err := cmp.Or(b.Err(), t.link(defined, nil)); err != nil {
				return nil, err
			}
		}
		if f != entry && tree.Get(f.root, "topology_template") != nil {
			log.Addf(fault.Ignored, "the topology_template of the import %s is ignored", f.name)
		}
	}
	return t, cmp.Or(t.topology.checkMapping("topology_template"),
		t.topology.get("policies").checkEntries("policies"), t.topology.get("groups").checkEntries("groups"))
}

func (t *template) readPlugins() ([]*krmdv1.Plugin, error) {
	var plugins []*krmdv1.Plugin
	for name, policy := range t.topology.get("policies").entries() {
		if err := cmp.Or(t.budget.Err(), policy.checkMapping("policy "+name)); err != nil {
			return nil, err
		}
		kind := t.find(policyKind, policy.get("type"), nil)
		if kind == nil || kind.broken != nil {
			t.log.Addf(fault.Ignored, "the policy %s is ignored, since its type is unknown", name)
		}
		if !isA(kind, "aria.Plugin") {
			continue
		}
		if _, repeated := t.plugins[name]; repeated {
			return nil, policy.errorf("the plugin %s is declared twice; remove one", name)
		}
		constantProperty := func(key string) *yaml.Node {
			given := propertyOf(policy, kind, key)
			value := constant(given)
			if value == nil && given != nil {
				t.log.Addf(fault.Ignored, "policy %s: %s is ignored, since it depends on a function", name, key)
			}
			return value
		}
		plugin := &krmdv1.Plugin{Name: name, Enabled: true}
		if version := constantProperty("version"); !tree.IsUnset(version) {
			plugin.Version = tree.Spelling(version)
			if !tree.IsScalar(version) {
				return nil, policy.errorf("policy %s: version is %s; it must be text such as 1.10", name, tree.TypeOf(version))
			}
		}
		if enabled := constantProperty("enabled"); !tree.IsUnset(enabled) {
			plugin.Enabled = tree.IsTrue(enabled)
			if tree.TypeOf(enabled) != tree.BoolType {
				return nil, policy.errorf("policy %s: enabled is %s; it must be true or false", name, tree.TypeOf(enabled))
			}
		}
		plugins, t.plugins[name] = append(plugins, plugin), plugin.GetEnabled()
	}
	return plugins, nil
}

// readTemplates returns the templates of a section by name, each merged over the one that it copies.
func (t *template) readTemplates(section, role string) (map[string]written, error) {
	all := t.topology.get(section)
	if err := all.checkMapping(section); err != nil {
		return nil, err
	}
	own, done := tree.Index(all.Node), map[string]written{}
	for name := range all.entries() {
		// Follow the copies to one that is finished, and merge on the way back.
		var chain []string
		for waiting := map[string]bool{}; done[name].Node == nil; {
			body := written{own[name], all.file}
			source := body.get("copy")
			if err := cmp.Or(body.checkMapping(role+" "+name), source.checkName("copy of "+role+" "+name)); err != nil {
				return nil, err
			}
			waiting[name] = true
			switch {
			case !source.isSet():
				done[name] = body
			case own[source.text()] == nil:
				return nil, source.errorf("%s %s copies %q, which is unknown", role, name, source.text())
			case waiting[source.text()]:
				return nil, source.errorf("%s %s copies itself, by way of %s", role, name, source.text())
			default:
				chain, name = append(chain, name), source.text()
			}
		}
		for _, copier := range slices.Backward(chain) {
			// A copy shares its nodes with the original, but for one pointer each.
			if err := cmp.Or(t.budget.Err(), t.budget.Reserve(budget.PointerBytes*tree.Weigh(done[name].Node, t.budget.ResultBytes).Nodes)); err != nil {
				return nil, err
			}
			done[copier] = written{mergeDeeply(done[name].Node, own[copier]), all.file}
			name = copier
		}
	}
	return done, nil
}

func (t *template) typeOf(kind typeKind, name string, body written) (*entityType, error) {
	if err := cmp.Or(t.budget.Err(), body.checkMapping(string(kind)+" "+name)); err != nil {
		return nil, err
	}
	if !body.get("type").isSet() {
		return nil, body.errorf("%s %s has no type", kind, name)
	}
	found, err := t.require(kind, body.get("type"))
	return found, fault.In(err, string(kind)+" "+name)
}

func (t *template) readNodes() error {
	bodies, err := t.readTemplates("node_templates", "node")
	if err != nil {
		return err
	}
	for name := range t.topology.get("node_templates").entries() {
		n := &node{written: bodies[name], name: name}
		n.kind, err = t.typeOf(nodeKind, name, n.written)
		if err != nil {
			return err
		}
		t.nodes, t.nodesByName[name] = append(t.nodes, n), n
	}
	t.relationships, err = t.readTemplates("relationship_templates", "relationship")
	return err
}

func interfaceLayers(kind *entityType, body written) []layer {
	return append(typeLayers(kind.inherited("interfaces")), layer{body.get("interfaces"), true})
}

func (t *template) listNodes() error {
	index := artifactIndex{}
	for _, n := range t.nodes {
		var err error
		t.artifacts, err = index.artifactsOf(t.budget, n)
		if err != nil {
			return err
		}
		actor := &krmdv1.Actor{Role: &krmdv1.Actor_Node{Node: &krmdv1.NodeActor{Name: n.name, Host: n.host}}}
		if err := cmp.Or(t.budget.Err(), t.listOperations(actor, "node "+n.name, interfaceLayers(n.kind, n.written))); err != nil {
			return err
		}
		for _, r := range n.outbound {
			actor := &krmdv1.Actor{Role: &krmdv1.Actor_Relationship{Relationship: &krmdv1.RelationshipActor{
				Name: r.name, Source: n.name, Target: r.target.name, SourceHost: n.host, TargetHost: r.target.host,
			}}}
			if err := t.listOperations(actor, "node "+n.name+": requirement "+r.name, r.interfaces); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *template) listGroups() error {
	t.artifacts = nil
	for name, group := range t.topology.get("groups").entries() {
		kind, err := t.typeOf(groupKind, name, group)
		if err == nil {
			actor := &krmdv1.Actor{Role: &krmdv1.Actor_Group{Group: &krmdv1.GroupActor{Name: name}}}
			err = t.listOperations(actor, "group "+name, interfaceLayers(kind, group))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
