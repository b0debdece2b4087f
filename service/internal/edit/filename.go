package edit

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/tree"
)

// checkFilename refuses a name that could lead out of a folder, on any system.
func checkFilename(name string) error {
	slashed := strings.ReplaceAll(name, `\`, "/")
	switch {
	case path.Clean(slashed) == "." || strings.HasSuffix(slashed, "/"):
		return fault.Request("the filename is empty or names a folder")
	case slashed[0] == '/' || strings.HasPrefix(slashed[1:], ":/") || slices.Contains(strings.Split(slashed, "/"), ".."):
		return fault.Request("the filename must be a relative path with no .. in it")
	}
	return nil
}

func annotation(key string) keypath.Path {
	return keypath.Keys(yaml.MetadataField, yaml.AnnotationsField, key)
}

// SetFilename annotates resources with their file or, in a folder, moves them there.
func SetFilename(spec *krmdv1.SetFilename) (Action, error) {
	if err := checkFilename(spec.GetFilename()); err != nil {
		return Action{}, err
	}
	if spec.GetIndex() < 0 {
		return Action{}, fault.Request("the index cannot be negative")
	}
	var steps []transform
	annotate := func(key, text string) {
		for _, key := range []string{key, document.InternalPrefix + key} {
			steps = append(steps, along(annotation(key), keypath.Create, Upsert(tree.String(text)), tree.Weight{Nodes: 1, Bytes: len(text)}))
		}
	}
	if spec.Index != nil {
		annotate(document.IndexAnnotation, strconv.Itoa(int(spec.GetIndex())))
	}
	annotate(document.PathAnnotation, spec.GetFilename())
	annotateAll := inTurn(steps)
	return Action{Apply: func(c *document.Cursor) (bool, error) {
		if c.InFolder() {
			return c.MoveTo(document.Destination{File: spec.GetFilename(), Index: int(spec.GetIndex())}), nil
		}
		return annotateAll.apply(c)
	}}, nil
}

func inTurn(steps []transform) transform {
	return func(c *document.Cursor, root *yaml.Node) (_ *yaml.Node, err error) {
		for _, step := range steps {
			if root, err = step(c, root); err == nil {
				err = c.Budget().Err() // a step that writes nothing has not looked
			}
			if err != nil {
				return nil, err
			}
		}
		return root, nil
	}
}

// FollowFilename moves a resource that arrives in a folder to the file that its
// own annotations name, and removes them.
func FollowFilename(c *document.Cursor) error {
	_, err := transform(followFilename).apply(c)
	return err
}

func followFilename(c *document.Cursor, root *yaml.Node) (*yaml.Node, error) {
	metadata := tree.Get(root, yaml.MetadataField)
	annotations := tree.Get(metadata, yaml.AnnotationsField)
	rest, to := annotations, document.Destination{}
	for key, value := range tree.Fields(annotations) {
		switch strings.TrimPrefix(key, document.InternalPrefix) {
		case document.PathAnnotation:
			to.File = tree.Spelling(value)
		case document.IndexAnnotation:
			to.Index, _ = strconv.Atoi(tree.Spelling(value)) // a missing index means 0
		}
		if document.IsOrchestrators(key) {
			rest = tree.Put(rest, key, nil)
		}
	}
	if to.File != "" {
		if err := checkFilename(to.File); err != nil {
			return nil, err
		}
		c.MoveTo(to)
	}
	if rest == annotations {
		return root, nil
	}
	if len(tree.Pairs(rest)) == 0 {
		rest = nil
	}
	return tree.Put(root, yaml.MetadataField, tree.Put(metadata, yaml.AnnotationsField, rest)), nil
}
