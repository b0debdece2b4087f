package versions

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/secrets/mask"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// veil hides in a list of changes what a unified diff would hide in the text.
type veil struct {
	budget *budget.Budget
	// earlier and later hold the texts that were read, and unchanged the others, from whose Secrets a value may have been copied.
	earlier, later []*source.Value
	unchanged      []string

	// The rest is set when the first change is found.
	masker  *mask.Masker
	covered map[*source.Value]mask.Covered
}

// note takes the versions of a document, of which one may be nil.
func (v *veil) note(before, after *pair.Document) {
	if before != nil {
		v.earlier = append(v.earlier, before.Source)
	}
	if after != nil {
		v.later = append(v.later, after.Source)
	}
}

// over returns the two versions of a document as they may be shown.
func (v *veil) over(before, after *pair.Document) (earlier, later veiled, err error) {
	if v.masker == nil {
		err = v.study()
	}
	return veiled{v.budget, before, v.covered[before.Source], nil}, veiled{v.budget, after, v.covered[after.Source], v.masker}, err
}

// study shows the masker the texts in the order that it needs. The items of a list share one.
func (v *veil) study() (err error) {
	v.masker, v.covered = mask.New(v.budget), map[*source.Value]mask.Covered{}
	maskEach := func(texts []*source.Value, mask func(string) (string, error)) {
		for _, text := range texts {
			if _, isDone := v.covered[text]; !isDone && err == nil {
				_, err = mask(text.Text)
				v.covered[text] = v.masker.Covered()
			}
		}
	}
	for _, text := range v.unchanged {
		err = cmp.Or(err, v.masker.Unchanged(text))
	}
	maskEach(v.earlier, v.masker.Before)
	v.later = slices.Compact(v.later)
	for _, text := range v.later {
		err = cmp.Or(err, v.masker.Later(text.Text))
	}
	maskEach(v.later, v.masker.After)
	return err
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
		return !v.covered.Hides(0, len(v.Source.Text))
	}
	if n.Kind == yaml.ScalarNode {
		start, end := layout.Content(n)
		return !v.covered.Hides(start, end)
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
	// JSON has no way to say these.
	if _, isFinite := tree.JSONNumber(n); tree.IsScalar(n) && (tree.OwnTag(n) != "" || tree.TypeOf(n) == tree.NumberType && !isFinite) {
		n = tree.String(strings.TrimSpace(tree.OwnTag(n) + " " + tree.Spelling(n)))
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
