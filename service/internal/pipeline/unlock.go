package pipeline

import (
	"errors"
	"slices"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/secrets/sops"
)

// With a private key, a call decrypts the values of its encrypted resources before the first step, and encrypts
// them again after the last. So every step works on them as on any other, and the text in the clear stays in memory.

// opening is a resource whose values stand in the clear until the call ends.
type opening struct {
	*sops.Document
	// closed is its text as it came, and opened that text in the clear.
	closed, opened string
}

// lock is a resource that the call could not open.
type lock struct {
	resource *document.Resource
	// cause says why, and isSpoilt whether a key was there but the file is damaged.
	cause    error
	isSpoilt bool
}

// keyring returns that of the call. It must first be called outside a visit.
func (c *Call) keyring() *sops.Keyring {
	if c.ring == nil {
		c.ring = sops.NewKeyring(c.Budget, c.Identities)
	}
	return c.ring
}

// CouldUseKeys reports whether private keys might give a better result than the call has had without them. err is its failure, or nil.
func (c *Call) CouldUseKeys(err error) bool {
	_, isRefusal := errors.AsType[*apierror.Error](err)
	return c.hadCiphertext && (isRefusal || c.wantsKeys.Load() || c.Log.Has(fault.NoMatch))
}

// readsValues is for an action whose result depends on what the values of its resource are. On ciphertext that result would be wrong without an error.
func (v *visit) readsValues() {
	if v.cursor.Encrypted {
		v.call.wantsKeys.Store(true)
	}
}

// noteHiddenFields asks for keys if more is encrypted than the values of a Secret.
// Selectors, paths and references go by such fields, and would pass over ciphertext without an error.
func (c *Call) noteHiddenFields() {
	for _, w := range c.guard.watches {
		if w.HidesFields() || w.HasCiphertext() && !sops.IsSecret(w.id) {
			c.wantsKeys.Store(true)
		}
	}
}

// NoteCiphertextOf has CouldUseKeys count the input of an inner call too.
func (c *Call) NoteCiphertextOf(inner *Call) {
	c.hadCiphertext = c.hadCiphertext || inner.hadCiphertext
}

// openInput opens each file of the input for which there is a key.
func (c *Call) openInput(list *document.List, purpose sops.Purpose) error {
	if c.Identities == nil || c.guard.judge == nil {
		return nil
	}
	files, err := filesOf(list)
	if err != nil {
		return err
	}
	return c.open(list, c.guard.unitsOf(list, files), purpose)
}

// unitsOf returns, for each MAC of the list, the documents that it covers.
func (g *guard) unitsOf(list *document.List, files [][]*document.Resource) [][]*document.Resource {
	var units [][]*document.Resource
	inFile := setOf(slices.Concat(files...))
	for _, file := range files {
		if g.isRearranged(file) {
			units = append(units, g.unitsIn(file, g.sharingGroupOf)...)
			continue
		}
		// Files that are joined into one stream still have their names.
		for _, named := range groupBy(file, (*document.Resource).File) {
			units = append(units, g.unitsIn(named, g.macOf)...)
		}
	}
	loose := slices.DeleteFunc(list.Resources(), func(r *document.Resource) bool { return inFile[r] || g.watches[r] == nil })
	return append(units, groupBy(loose, g.macOf)...)
}

// unitsIn returns a file as one unit if the sops program could take it for one, and else its encrypted documents by what they have in common.
func (g *guard) unitsIn(file []*document.Resource, common func(*document.Resource) string) [][]*document.Resource {
	encrypted := slices.DeleteFunc(slices.Clone(file), func(r *document.Resource) bool { return !g.isEncrypted(r) })
	units := groupBy(encrypted, common)
	if len(units) == 1 && encrypted[0] == file[0] {
		return [][]*document.Resource{file}
	}
	return units
}

// isRearranged reports whether the encrypted documents of a file have other neighbours than they came with.
func (g *guard) isRearranged(file []*document.Resource) bool {
	at := slices.IndexFunc(file, g.isEncrypted)
	hasNewKey := func(r *document.Resource) bool { return g.hasNewKey[r] }
	return at >= 0 && (!slices.Equal(g.watches[file[at]].neighbours, file) || slices.ContainsFunc(file, hasNewKey))
}

func (g *guard) macOf(r *document.Resource) string { return g.watches[r].MAC() }

// sharingGroupOf is the same for the documents that can come to share a data key.
func (g *guard) sharingGroupOf(r *document.Resource) string {
	if o := g.opened[r]; o != nil && o.SharingGroup() != "" {
		return o.SharingGroup()
	}
	return g.macOf(r)
}

func groupBy(resources []*document.Resource, key func(*document.Resource) string) [][]*document.Resource {
	var groups [][]*document.Resource
	positions := map[string]int{}
	for _, r := range resources {
		at, exists := positions[key(r)]
		if !exists {
			at, groups = len(groups), append(groups, nil)
			positions[key(r)] = at
		}
		groups[at] = append(groups[at], r)
	}
	return groups
}

// open decrypts units, each as a whole or not at all. One that stays closed gets a lock.
func (c *Call) open(list *document.List, units [][]*document.Resource, purpose sops.Purpose) error {
	for _, unit := range units {
		err := c.openUnit(list, unit, purpose)
		if fault.Is(err, apierror.Encrypted) {
			for _, r := range unit {
				c.locks = append(c.locks, lock{r, err, errors.As(err, new(damage))})
			}
		} else if err != nil {
			return err
		}
	}
	return nil
}

// damage is the error of a file that the sops program would refuse even with its key.
type damage struct{ error }

func (d damage) Unwrap() error { return d.error }

func (c *Call) openUnit(list *document.List, unit []*document.Resource, purpose sops.Purpose) error {
	g := &c.guard
	all := make([]sops.Opened, len(unit))
	parts := make([]sops.Hashed, len(unit))
	err := list.EachOf(unit, func(cursor *document.Cursor) error {
		layout, root, err := cursor.Source()
		switch i := cursor.Index; {
		case err != nil:
		case cursor.SharesAnchors():
			err = apierror.Newf(apierror.Encrypted, "it stands in a list that is in brackets or shares anchors")
		case g.isEncrypted(cursor.Resource):
			all[i], err = c.keyring().Open(layout, root, purpose)
			parts[i] = all[i].Hashed
		default:
			parts[i], err = all[0].Hash(layout, root)
		}
		return err
	})
	if refusal, ok := errors.AsType[*apierror.Error](err); ok && refusal.Path != "" {
		return damage{err}
	}
	if err != nil {
		return err
	}
	if !all[0].MatchesMAC(parts) {
		return damage{apierror.Newf(apierror.Encrypted, "its MAC does not match, so it was changed without its key")}
	}
	return list.EachOf(unit, func(cursor *document.Cursor) error {
		opened := all[cursor.Index]
		if opened.Document == nil {
			return nil
		}
		g.opened[cursor.Resource] = &opening{opened.Document, cursor.Text(), opened.Text}
		closedID := cursor.ID
		err := cursor.ReplaceText(opened.Text)
		if cursor.ID != closedID {
			c.Log.Conceal(cursor.String())
		}
		return err
	})
}

// ExplainLock adds to a refusal why no key has helped. It takes the place of one about a file that is damaged.
func (c *Call) ExplainLock(err error) error {
	return fault.Amend(err, func(e *apierror.Error) {
		e.Message = c.Log.Concealed(e.Message)
		at := slices.IndexFunc(c.locks, func(l lock) bool {
			file, _ := l.resource.Place(0)
			return file == e.File
		})
		if at < 0 || e.Reason != apierror.Encrypted && e.Reason != apierror.Conflict && e.Code != string(fault.SOPSMAC) {
			return
		}
		if l := c.locks[at]; l.isSpoilt {
			e.Reason, e.Code, e.Message = apierror.Encrypted, "", l.refusal().Error()
		} else {
			e.Message += " (" + l.cause.Error() + ")"
		}
	})
}

func (l lock) refusal() error {
	if l.isSpoilt {
		return apierror.Newf(apierror.Encrypted, "the file does not decrypt as it is: %s; restore it, or review and mend it with sops --ignore-mac", l.cause)
	}
	return apierror.Newf(apierror.Encrypted, "it cannot be decrypted: %s", l.cause)
}
