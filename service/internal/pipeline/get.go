package pipeline

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Query names values in a list.
type Query struct {
	call  *Call
	picks *selector.Selector
	path  keypath.Path
}

// Query checks a selector and a path. An empty path names each resource itself.
func (c *Call) Query(spec *krmdv1.Selector, path string) (Query, error) {
	q := Query{call: c}
	var err error
	q.picks, err = c.selector(spec)
	if err != nil || path == "" {
		return q, err
	}
	q.path, err = keypath.Parse(path)
	return q, err
}

// find returns what visit makes of each value that the query names in one resource. selected is whether the selector matched.
func find[T any](q Query, cursor *document.Cursor, visit func(keypath.Place, *source.Reader) (T, error)) (found []T, selected bool, err error) {
	selected, err = q.picks.Matches(cursor)
	if !selected || !cursor.MayContain(q.path.Landmark()) {
		return nil, selected, cursor.Blame(cursor.ID, err)
	}
	root, err := cursor.Root()
	if err != nil || cursor.IsPlaceholder() {
		return nil, selected, cursor.Blame(cursor.ID, err)
	}
	env := edit.Env{Budget: q.call.Budget, Memory: cursor.Memory(), Text: cursor.Reader(), Unsearched: unsearched(q.picks, cursor.ID)}
	found, err = keypath.Read(q.path, root, env.Walk(keypath.Find), func(place keypath.Place) (T, error) { return visit(place, &env.Text) })
	return found, selected, cursor.Blame(cursor.ID, err)
}

// Get returns the values that the query names, in the order of the input. withText adds the text of each.
func (q Query) Get(list *document.List, withText bool) ([]*krmdv1.Match, error) {
	matches := make([][]*krmdv1.Match, list.Len())
	selected := make([]bool, len(matches))
	err := list.Each(func(cursor *document.Cursor) (err error) {
		matches[cursor.Index], selected[cursor.Index], err = find(q, cursor, func(place keypath.Place, text *source.Reader) (*krmdv1.Match, error) {
			return q.match(cursor, place, text, withText)
		})
		return err
	})
	all := slices.Concat(matches...)
	q.call.checkStars(q.path, nil)
	switch {
	case !slices.Contains(selected, true):
		q.call.Log.Addf(fault.NoMatch, "the selector matched no resource")
	case len(all) == 0 && q.path.Searches():
		q.call.Log.Add(fault.Findingf(fault.NoMatch, "nothing was found at %s", q.path).At(q.path.String(), 0))
	}
	return all, err
}

func (q Query) match(cursor *document.Cursor, place keypath.Place, text *source.Reader, withText bool) (*krmdv1.Match, error) {
	b := q.call.Budget
	value, err := emit.JSON(b, tree.WithoutRepeats(place.Value))
	if err != nil {
		return nil, err
	}
	file, line := cursor.Place(place.Line)
	match := &krmdv1.Match{
		Resource: cursor.Reference(),
		File:     file,
		Line:     int32(line), //nolint:gosec // A request has fewer lines than that.
		Path:     place.Path,
		Value:    &krmdv1.Value{Json: value},
	}
	if kind := tree.TypeOf(place.Value); (kind == tree.BoolType || kind == tree.NumberType) && tree.Spelling(place.Value) != value {
		match.Value.Yaml = tree.Spelling(place.Value)
	}
	if place.Path != "" {
		above, onLine := text.Comments(place.Value)
		match.CommentAbove, match.Comment = wordsOf(above), wordsOf(onLine)
	}
	if withText {
		own, err := textOf(b, place.Value, text)
		if err != nil {
			return nil, err
		}
		match.Text = &own
	}
	// A match takes fieldBytes in the answer beside its texts.
	const fieldBytes = 100
	texts := len(value) + len(place.Path) + len(file) + len(cursor.APIVersion) + len(cursor.Kind) + len(cursor.Name) + len(cursor.Namespace)
	texts += len(match.GetComment()) + len(match.GetCommentAbove()) + len(match.GetText())
	return match, cmp.Or(b.CountGrowth(fieldBytes+texts), b.Reserve(budget.MatchBytes))
}

// wordsOf returns nil if there is no comment, so that the field is left out of the answer.
func wordsOf(comment string) *string {
	if comment == "" {
		return nil
	}
	return new(edit.CommentText(comment))
}

func textOf(b *budget.Budget, value *yaml.Node, text *source.Reader) (string, error) {
	borrowed, err := borrow(b, value, text)
	if err != nil {
		return "", err
	}
	return emit.Document(b, borrowed)
}
