package pipeline

import (
	"cmp"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Slip names a word of the query that the list lacks, and the one that was probably meant. It returns "" if there is none.
func (q Query) Slip(list *document.List) (string, error) {
	var ids []krm.ID
	seen := keypath.SeenKeys{}
	err := list.EachInOrder(func(cursor *document.Cursor) error {
		ids = append(ids, cursor.ID)
		return q.noteKeys(cursor, seen)
	})
	return cmp.Or(q.picks.Slip(ids), q.path.Slip(seen)), err
}

// noteKeys follows the path in a resource, if that is selected, only to see the keys on the way.
func (q Query) noteKeys(cursor *document.Cursor, seen keypath.SeenKeys) error {
	if q.path.Len() == 0 {
		return nil
	}
	selected, err := q.picks.Matches(cursor)
	if !selected {
		return err
	}
	root, err := cursor.Root()
	if err != nil || cursor.IsPlaceholder() {
		return err
	}
	env := edit.Env{Budget: q.call.Budget, Memory: cursor.Memory(), Text: cursor.Reader(), Unsearched: unsearched(q.picks, cursor.ID)}
	how := env.Walk(keypath.Find)
	how.Seen = seen
	_, err = keypath.Read(q.path, root, how, func(keypath.Place) (struct{}, error) { return struct{}{}, nil })
	return err
}
