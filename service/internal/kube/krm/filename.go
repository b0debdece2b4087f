package krm

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Placement is a file, and a position among the resources that go there.
type Placement struct {
	File string
	// Index is nil if the position is left open.
	Index *int
}

// Check refuses a negative index, and a name that could lead out of a folder on any system.
func (p Placement) Check() error {
	slashed := strings.ReplaceAll(p.File, `\`, "/")
	switch {
	case path.Clean(slashed) == "." || strings.HasSuffix(slashed, "/"):
		return fault.Request("the filename is empty or names a folder")
	case slashed[0] == '/' || strings.HasPrefix(slashed[1:], ":/") || slices.Contains(strings.Split(slashed, "/"), ".."):
		return fault.Request("the filename must be a relative path with no .. in it")
	case p.Index != nil && *p.Index < 0:
		return fault.Request("the index cannot be negative")
	}
	return nil
}

// Annotate returns the action that writes the placement into a resource's annotations.
func (p Placement) Annotate(b *budget.Budget) edit.Action {
	var actions []edit.Action
	annotate := func(key, text string) {
		write, weight := edit.Upsert(b, tree.String(text)), tree.Weight{Nodes: 1, Bytes: len(text)}
		actions = append(actions,
			edit.Along(annotationPath(key), keypath.Create, write, weight),
			edit.Along(annotationPath(InternalPrefix+key), keypath.Create, write, weight))
	}
	if p.Index != nil {
		annotate(indexAnnotation, strconv.Itoa(*p.Index))
	}
	annotate(PathAnnotation, p.File)
	return edit.InTurn(actions...)
}

// PlacementOf reads a resource's placement from its annotations. Its File is empty if they name none.
func PlacementOf(root *yaml.Node) Placement {
	var p Placement
	for key, value := range tree.Fields(Annotations(root)) {
		switch strings.TrimPrefix(key, InternalPrefix) {
		case PathAnnotation:
			p.File = tree.Spelling(value)
		case indexAnnotation:
			if index, err := strconv.Atoi(tree.Spelling(value)); err == nil && index >= 0 {
				p.Index = &index
			}
		}
	}
	return p
}
