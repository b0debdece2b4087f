package versions

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/secrets/diff"
	"github.com/krmd/krmd/service/internal/secrets/mask"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// veil hides in a list of changes what a unified diff would hide in the text.
type veil struct {
	budget *budget.Budget
	// changed holds the files that are compared, and unchanged the other texts, from whose Secrets a value may have been copied.
	changed   []diff.File
	unchanged []string

	// The rest is set when the first change is found.
	masker         *mask.Masker
	earlier, later map[string]mask.Covered
}

// over returns the two versions of a document as they may be shown.
func (v *veil) over(before, after *pair.Document) (earlier, later veiled, err error) {
	if v.masker == nil {
		err = v.study()
	}
	return veiled{v.budget, before, v.earlier[before.File], nil}, veiled{v.budget, after, v.later[after.File], v.masker}, err
}

func (v *veil) study() error {
	v.masker, v.earlier, v.later = mask.New(v.budget), map[string]mask.Covered{}, map[string]mask.Covered{}
	for _, text := range v.unchanged {
		if err := v.masker.Unchanged(text); err != nil {
			return err
		}
	}
	for _, f := range v.changed {
		if _, err := v.masker.Before(f.Before); err != nil {
			return err
		}
		v.earlier[f.Name] = v.masker.Covered()
	}
	for _, f := range v.changed {
		if err := v.masker.Later(f.After); err != nil {
			return err
		}
	}
	for _, f := range v.changed {
		if _, err := v.masker.After(f.After); err != nil {
			return err
		}
		v.later[f.Name] = v.masker.Covered()
	}
	return nil
}

// veiled is one version of a document.
type veiled struct {
	budget *budget.Budget
	*pair.Document
	covered mask.Covered
	// masker is set for the later version, whose strings may have a Secret's value as a part.
	masker *mask.Masker
}

// mayShow reports whether none of a scalar is hidden, or none of the keys of a collection.
func (v veiled) mayShow(n *yaml.Node) bool {
	n = tree.Resolve(n)
	layout := &v.Source.Layout
	if len(v.covered) == 0 {
		return true
	}
	if !layout.Has(n) {
		return !v.covered.Hides(v.Offset, v.Offset+len(v.Source.Text))
	}
	if n.Kind == yaml.ScalarNode {
		start, end := layout.Content(n)
		return !v.covered.Hides(v.Offset+start, v.Offset+end)
	}
	pairs := tree.Pairs(n)
	for i := 0; i < len(pairs); i += 2 {
		if !v.mayShow(pairs[i]) {
			return false
		}
	}
	return true
}

// valueOf returns a value with stars for each part that is hidden. One from inside a string was shown, since the string was.
func (v veiled) valueOf(n *yaml.Node, isInString bool) (*krmdv1.Value, error) {
	if n == nil {
		return nil, nil
	}
	if tree.Weigh(n, v.budget.ResultBytes).Bytes > v.budget.ResultBytes {
		return nil, v.budget.TooLarge()
	}
	shown, err := v.withStars(tree.WithoutRepeats(n), isInString)
	if err != nil {
		return nil, err
	}
	text, err := emit.JSON(v.budget, shown)
	if err != nil {
		return nil, err
	}
	return &krmdv1.Value{Json: text}, v.budget.CountGrowth(len(text))
}

func (v veiled) withStars(n *yaml.Node, isInString bool) (_ *yaml.Node, err error) {
	if !isInString && !v.mayShow(n) {
		return tree.String(mask.Stars), nil
	}
	if text := tree.Text(n); text != "" && v.masker != nil {
		text, err = v.masker.Added(text)
		return tree.String(text), err
	}
	if tree.IsScalar(n) {
		return n, nil
	}
	children := append([]*yaml.Node(nil), tree.Children(n)...)
	for i := 0; i < len(children) && err == nil; i++ {
		children[i], err = v.withStars(children[i], isInString)
	}
	return tree.WithContent(n, children), err
}
