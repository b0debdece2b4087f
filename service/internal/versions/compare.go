package versions

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/secrets/diff"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/compare"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Compare lists how the data of some files differ. Resources pair whatever their file or order.
func Compare(b *budget.Budget, table *schema.Table, files []diff.File) ([]*krmdv1.Change, error) {
	c := comparison{reader: newReader(b, table), veil: veil{budget: b}}
	for _, f := range files {
		if err := c.read(f); err != nil {
			return nil, err
		}
	}
	pairer := pair.New(b)
	partners, err := pairer.Documents(c.before, c.after)
	if err != nil {
		return nil, err
	}
	isKept := map[*pair.Document]bool{}
	c.after = slices.DeleteFunc(c.after, func(d *pair.Document) bool {
		old := partners[d]
		isKept[old] = true
		c.veil.note(old, d)
		return old != nil && compare.IsSame(old.Root, d.Root)
	})
	for _, d := range c.before {
		if !isKept[d] {
			c.veil.note(d, nil)
		}
	}
	for _, d := range c.after {
		if err := c.compare(pairer, partners[d], d); err != nil {
			return nil, err
		}
	}
	for _, d := range c.before {
		if !isKept[d] {
			c.add(d, compare.Change{Kind: compare.Removed, Line: d.Root.Line})
		}
	}
	return c.changes, b.Err()
}

// comparison is one run of Compare.
type comparison struct {
	*reader
	veil          veil
	before, after []*pair.Document
	changes       []*krmdv1.Change
}

func (c *comparison) read(f diff.File) error {
	if f.Before == f.After && !f.Added && !f.Removed {
		c.veil.unchanged = append(c.veil.unchanged, f.Before)
		return nil
	}
	earlier, later, same := c.split(f)
	before, isEarlierText, err := c.resources(f.Name, f.Before, earlier)
	if err != nil {
		return fault.InFile(err, "before/"+f.Name)
	}
	after, isLaterText, err := c.resources(f.Name, f.After, later)
	if err != nil {
		return fault.InFile(err, "after/"+f.Name)
	}
	if !isEarlierText && !isLaterText {
		c.before, c.after = append(c.before, before...), append(c.after, after...)
		if same > 0 {
			// This stands for the documents that were not read, so that none of the others counts as alone in its file.
			rest := &pair.Document{Source: &source.Value{}, Root: tree.Bool(true), File: f.Name, Identity: f.Name}
			c.before, c.after = append(c.before, rest), append(c.after, rest)
		}
		return nil
	}
	// Nothing is known of what such a file holds, so none of it is shown.
	kind := compare.Changed
	if f.Added {
		kind = compare.Added
	} else if f.Removed {
		kind = compare.Removed
	}
	c.add(&pair.Document{File: f.Name}, compare.Change{Kind: kind})
	return nil
}

// split returns the documents of each version of a file, less the resources that have the same text in both, which it counts.
func (c *comparison) split(f diff.File) (earlier, later []syntax.Source, same int) {
	sourcesOf := func(text string) (all []syntax.Source, counts map[string]int) {
		text, _ = syntax.Normalize(text)
		all, counts = slices.Collect(syntax.Documents(text, 1)), map[string]int{}
		for _, src := range all {
			counts[src.Text]++
		}
		return all, counts
	}
	earlier, inEarlier := sourcesOf(f.Before)
	later, inLater := sourcesOf(f.After)
	// A document with no header may pair by its place among the others, and so has to stay.
	isSame := func(src syntax.Source) bool {
		return inEarlier[src.Text] == 1 && inLater[src.Text] == 1 && strings.Contains(src.Text, "kind")
	}
	for _, src := range earlier {
		if isSame(src) {
			c.veil.unchanged, same = append(c.veil.unchanged, src.Text), same+1
		}
	}
	return slices.DeleteFunc(earlier, isSame), slices.DeleteFunc(later, isSame), same
}

// resources returns the documents of a text that have content, with the items of each list of resources in its place. isText is set for what is no YAML.
func (c *comparison) resources(file, text string, sources []syntax.Source) (all []*pair.Document, isText bool, err error) {
	documents, err := c.documents(file, slices.Values(sources))
	if isNoYAML(text, err) || isProse(documents) || fault.Is(err, apierror.InvalidDocument) && !isYAMLByName(file) {
		return nil, true, nil
	}
	for _, d := range documents {
		items := tree.Elements(d.Root)
		if role, _, _ := krm.Classify(d.Root); role == krm.ListRole {
			items = tree.Elements(tree.Get(d.Root, krm.ItemsField))
			if len(items) == 0 {
				continue
			}
		} else if tree.IsUnset(d.Root) {
			continue
		}
		if len(items) == 0 || slices.ContainsFunc(items, func(item *yaml.Node) bool { return krm.HeaderOf(item).Key() == "" }) {
			all = append(all, d)
			continue
		}
		for _, item := range items {
			all = append(all, c.described(pair.Document{Source: d.Source, Root: item, File: file}))
		}
	}
	return all, false, err
}

func (c *comparison) compare(pairer *pair.Pairer, before, after *pair.Document) error {
	if before == nil {
		c.add(after, compare.Change{Kind: compare.Added, Line: after.Root.Line})
		return nil
	}
	earlier, later, err := c.veil.over(before, after)
	if err != nil {
		return err
	}
	comparer := compare.Comparer{Budget: c.budget, Pairer: pairer, Parser: c.parser, MayShow: func(n *yaml.Node, isLater bool) bool {
		if isLater {
			return later.mayShow(n)
		}
		return earlier.mayShow(n)
	}}
	changes, err := comparer.Compare(after.Shape, before.Root, after.Root)
	for _, change := range changes {
		message := c.add(after, change)
		if change.Kind == compare.Removed {
			message.File = before.File
		}
		var earlierErr, laterErr error
		message.Before, earlierErr = earlier.valueOf(change.Before, change.IsInString)
		message.After, laterErr = later.valueOf(change.After, change.IsInString)
		if err = cmp.Or(err, earlierErr, laterErr); err != nil {
			break
		}
	}
	return err
}

func (c *comparison) add(d *pair.Document, change compare.Change) *krmdv1.Change {
	line := int32(change.Line) //nolint:gosec // A request has fewer lines than that.
	message := &krmdv1.Change{Resource: d.Name, Path: change.Path, Change: string(change.Kind), File: d.File, Line: line}
	c.changes = append(c.changes, message)
	return message
}
