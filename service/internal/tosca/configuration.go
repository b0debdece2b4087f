package tosca

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	edgeKey    = "edge"
	sourceEdge = "source"
	targetEdge = "target"
)

// defaultEdge returns the end on which an operation of Configure runs, or "".
func defaultEdge(operation string) string {
	switch operation {
	case "pre_configure_source", "post_configure_source", "add_target", "target_changed", "remove_target":
		return sourceEdge
	case "pre_configure_target", "post_configure_target", "add_source":
		return targetEdge
	}
	return ""
}

// setting is configuration under construction: a value, or a mapping of settings.
type setting struct {
	value    *yaml.Node
	keys     []string
	children map[string]*setting
}

func (s *setting) child(key string) *setting {
	if s.children[key] == nil {
		if s.children == nil {
			s.children = map[string]*setting{}
		}
		s.keys, s.children[key] = append(s.keys, key), &setting{}
	}
	return s.children[key]
}

// assign reports false if the way leads through a value that is no mapping.
func (s *setting) assign(path []string, value *yaml.Node) bool {
	for _, key := range path {
		if s.value != nil && !tree.IsMap(s.value) {
			return false
		}
		for key, field := range tree.Fields(s.value) {
			s.child(key).value = field
		}
		s.value = nil
		s = s.child(key)
	}
	*s = setting{value: value}
	return true
}

func (s *setting) node() *yaml.Node {
	if s.value != nil {
		return s.value
	}
	fields := make([]tree.Field, len(s.keys))
	for i, key := range s.keys {
		fields[i] = tree.F(key, s.children[key].node())
	}
	return tree.Map(fields...)
}

// readDependencies sorts dependencies into files, which go to op, and configuration.
func (p *planner) readDependencies(op *krmdv1.Operation, given implementation, configures bool) (*yaml.Node, error) {
	var configuration setting
	if edge := defaultEdge(op.GetOperationName()); configures && edge != "" {
		configuration.assign([]string{edgeKey}, tree.String(edge))
	}
	if edge := strings.ToLower(tree.Text(given.field("operation_host").Node)); edge == sourceEdge || edge == targetEdge {
		configuration.assign([]string{edgeKey}, tree.String(edge))
	}
	for i, dependency := range tree.Elements(given.field("dependencies").Node) {
		file, err := p.artifacts.fileOf(dependency)
		if err != nil {
			return nil, err
		}
		key, text, configured := split(tree.Text(dependency))
		if file != "" || !configured {
			op.Dependencies = append(op.Dependencies, cmp.Or(file, text))
			continue
		}
		depth := strings.Count(key, ".") + 1
		if depth > p.budget.Depth {
			return nil, fault.OnLine(p.budget.TooDeep(), dependency.Line)
		}
		if err := p.parser.Memory.Reserve(depth * 4 * budget.NodeBytes); err != nil {
			return nil, err
		}
		path := strings.Split(key, ".")
		if slices.Contains(path, "") {
			p.warnf("the key of dependency %d has an empty part", i)
		}
		value, err := p.settingValue(text)
		if fault.Is(err, apierror.InvalidDocument) || err == nil && checkData(value, "") != nil {
			err = invalid(dependency, "the value of dependency %d is not YAML that JSON can hold; put it in quotes", i)
		}
		if err != nil {
			return nil, fault.Amend(err, func(e *apierror.Error) { e.Line = dependency.Line })
		}
		if !configuration.assign(path, value) {
			return nil, invalid(dependency, "dependency %d sets a key under one that already has a value", i)
		}
	}
	if configuration.children["runs_on"] != nil {
		p.warnf("runs_on does not choose where an operation runs; edge does")
	}
	return configuration.node(), nil
}

func (p *planner) settingValue(text string) (*yaml.Node, error) {
	if !p.yamlValues {
		return tree.String(text), nil
	}
	return p.parser.ParseValue(text)
}
