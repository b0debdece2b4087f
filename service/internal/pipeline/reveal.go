package pipeline

import (
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/tree"
)

// Reveal decrypts a list for good, as sops -d does. It fails if it cannot decrypt a resource that the query selects.
func (q Query) Reveal(list *document.List) error {
	c := q.call
	if err := c.reveal(list); err != nil {
		return err
	}
	for _, l := range c.locks {
		err := list.EachOf([]*document.Resource{l.resource}, func(cursor *document.Cursor) error {
			selected, err := q.picks.Matches(cursor)
			if selected && cursor.Encrypted {
				err = l.refusal()
			}
			return cursor.Blame(cursor.ID, err)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) reveal(list *document.List) error {
	defer func() { c.guard = guard{} }()
	if err := c.watchInput(list); err != nil {
		return err
	}
	if err := c.openInput(list, sops.ToRead); err != nil {
		return err
	}
	list.TrackLines(true)
	return list.Each(func(cursor *document.Cursor) error {
		if c.guard.opened[cursor.Resource] == nil {
			return nil
		}
		root, err := cursor.Root()
		if err == nil {
			_, err = cursor.Store(sops.WithoutBlock(root), nil)
		}
		return cursor.Blame(cursor.ID, err)
	})
}

// HoldTheSame reports whether two encrypted files have the same recipients, rule and data. That takes a key that opens both.
func (c *Call) HoldTheSame(a, b string) (bool, error) {
	hasher := tree.NewHasher(c.Budget)
	first, err := c.contentOf(hasher, a)
	if err != nil || first == nil {
		return false, err
	}
	second, err := c.contentOf(hasher, b)
	return slices.Equal(first, second), err
}

// documentContent stands for the data of a document, and for who can read them.
type documentContent struct {
	data         uint64
	sharingGroup string
}

// contentOf returns nil for a text that is not encrypted, or cannot be opened.
func (c *Call) contentOf(hasher tree.Hasher, text string) ([]documentContent, error) {
	if c.Identities == nil || !strings.Contains(text, tree.CiphertextPrefix) {
		return nil, nil
	}
	inner := c.Inner()
	list, err := document.Read(c.Budget, inner.Log, document.Input{Text: text, Plain: true})
	defer list.Release()
	if fault.Is(err, apierror.InvalidDocument) {
		return nil, nil
	}
	if err == nil {
		err = inner.watchInput(list)
	}
	if err == nil {
		err = inner.openInput(list, sops.ToRead)
	}
	if err != nil || len(inner.locks) > 0 || len(inner.guard.opened) == 0 {
		return nil, err
	}
	var all []documentContent
	err = list.EachInOrder(func(cursor *document.Cursor) error {
		root, err := cursor.Root()
		content := documentContent{data: hasher.Hash(sops.WithoutBlock(root))}
		if o := inner.guard.opened[cursor.Resource]; o != nil {
			content.sharingGroup = o.SharingGroup()
		}
		all = append(all, content)
		return err
	})
	return all, err
}
