package pipeline

import (
	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// seal encrypts all that the call has opened, so that each file has one data key and one MAC, as the sops program needs.
// It waits for the end of the call, since only then is it known which file holds what.
func (c *Call) seal(list *document.List) error {
	g := &c.guard
	if len(g.opened) == 0 && len(g.hasNewKey) == 0 {
		return nil
	}
	files, err := filesOf(list)
	if err != nil {
		return err
	}
	if err := c.open(list, g.newAmongOthers(files), sops.ToEdit); err != nil {
		return err
	}
	for _, unit := range g.unitsOf(list, files) {
		if g.opened[unit[0]] == nil {
			continue
		}
		if err := c.sealUnit(list, unit); err != nil {
			return err
		}
	}
	// A resource that has lost its block is in no unit.
	for r := range list.All() {
		if g.opened[r] != nil {
			return r.Blame(r.ID, apierror.Newf(apierror.Encrypted, "its sops block was removed, which would leave its values in the clear"))
		}
	}
	return nil
}

// newAmongOthers returns each Secret that the call has encrypted by itself, and that has come to share a file.
func (g *guard) newAmongOthers(files [][]*document.Resource) [][]*document.Resource {
	var units [][]*document.Resource
	for _, file := range files {
		for _, r := range file {
			if g.hasNewKey[r] && g.isEncrypted(r) && len(file) > 1 {
				units = append(units, []*document.Resource{r})
			}
		}
	}
	return units
}

func (c *Call) sealUnit(list *document.List, unit []*document.Resource) error {
	g := &c.guard
	first := g.opened[unit[0]]
	parts := make([]sops.Hashed, len(unit))
	err := list.EachOf(unit, func(cursor *document.Cursor) error {
		layout, root, err := cursor.Source()
		if o := g.opened[cursor.Resource]; o != nil && o.SharingGroup() != first.SharingGroup() {
			err = apierror.Newf(apierror.Conflict, "it shares its data key with the rest of its file, so all of that must get the same recipients")
		}
		if err == nil {
			parts[cursor.Index], err = first.Hash(layout, root)
		}
		return cursor.Blame(cursor.ID, err)
	})
	if err != nil {
		return err
	}
	seal, err := first.Seal(&edit.Env{Budget: c.Budget, Memory: c.Budget}, parts)
	if err != nil {
		return err
	}
	return list.EachOf(unit, func(cursor *document.Cursor) error {
		o := g.opened[cursor.Resource]
		if o == nil {
			return nil
		}
		delete(g.opened, cursor.Resource)
		if err := c.sealResource(cursor, o, seal); err != nil {
			return cursor.Blame(cursor.ID, err)
		}
		return cursor.Blame(cursor.ID, g.watchSealed(cursor, unit))
	})
}

func (c *Call) sealResource(cursor *document.Cursor, o *opening, seal sops.Seal) error {
	if cursor.Text() == o.opened && seal.Keeps(o.Document) {
		return cursor.ReplaceText(o.closed)
	}
	layout, root, err := cursor.Source()
	if err != nil {
		return err
	}
	root, err = seal.Values(&edit.Env{Budget: c.Budget, Memory: cursor.Memory()}, o.Document, layout, root)
	if err != nil {
		return err
	}
	afresh, err := cursor.Store(root, nil)
	if err != nil {
		return err
	}
	if afresh {
		c.Log.Add(cursor.Locate(document.WrittenAfresh()))
	}
	cursor.Reopen()
	layout, root, err = cursor.Source()
	if err != nil {
		return err
	}
	text, err := seal.Text(o.Document, layout, root)
	if err != nil {
		return err
	}
	return cursor.ReplaceText(text)
}

// watchSealed has the guard see a resource as it is now, and as a part of the unit that its MAC covers.
func (g *guard) watchSealed(cursor *document.Cursor, unit []*document.Resource) error {
	fresh, err := g.newWatch(cursor)
	if err != nil {
		return err
	}
	w := g.watches[cursor.Resource]
	w.Snapshot, w.sealedWith = fresh.Snapshot, unit
	return nil
}
