package pipeline

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

func (c *Call) copy(spec *krmdv1.CopyStep) (Step, error) {
	from, err := c.places("from", spec.GetFrom())
	if err != nil {
		return Step{}, err
	}
	if spec.GetEach() {
		return c.copyEach(from, spec.GetTo())
	}
	to, err := c.places("to", spec.GetTo())
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		value, level, err := from.soleValue(list)
		if err != nil {
			return nil, fault.In(err, "from")
		}
		write := edit.Along(to.path, keypath.Create, edit.Upsert(c.Budget, value), tree.Weigh(value, c.Budget.ResultBytes))
		upsert := onTree(write)
		if level != noSecret {
			upsert = onTreeWithSecret(write, level)
		}
		upsert.picks, upsert.reach = to.picks, alsoPatches
		t, err := c.applyOne(list, upsert)
		c.checkStars(to.path, nil)
		if !t.reached(0) {
			c.Log.Add(fault.Findingf(fault.NoMatch, "the value was copied nowhere: no resource matched, or had a place for %s", to.path).At(to.path.String(), 0))
		}
		return t.total(), err
	}
	return Step{Run: run, admissible: true}, err
}

func (c *Call) places(name string, spec *krmdv1.Places) (Query, error) {
	if spec.GetPath() == "" {
		return Query{}, fault.Request("%s needs a path", name)
	}
	q, err := c.Query(spec.GetSelector(), spec.GetPath())
	return q, fault.In(err, name)
}

// soleValue returns a copy of the one value that the query names, at however many places.
func (q Query) soleValue(list *document.List) (value *yaml.Node, level secrecy, err error) {
	b := q.call.Budget
	var owner string
	err = list.EachInOrder(func(cursor *document.Cursor) error {
		_, _, err := find(q, cursor, func(place keypath.Place, text *source.Reader) (none struct{}, err error) {
			name := q.nameOf(cursor, place)
			if value != nil && !tree.Equal(value, place.Value) {
				return none, fault.At(place.Line, apierror.Conflict, "%s differs from %s; narrow the selector or the path to one value", name, owner)
			}
			if value == nil {
				owner = name + " of " + cmp.Or(cursor.Locate(fault.Finding{}).Resource, "another document")
				value, err = borrow(b, place.Value, text)
			}
			if err == nil && level == noSecret {
				level, err = q.secrecyOf(cursor, place.Value)
			}
			if err == nil && cursor.Encrypted {
				err = fault.OnLine(refuseCiphertext(tree.Resolve(value)), place.Line)
			}
			return none, err
		})
		return err
	})
	if err == nil && value == nil {
		err = q.foundNothing()
	}
	return value, level, err
}

func (q Query) foundNothing() error {
	return fault.InPath(apierror.Newf(apierror.NoMatch, "no selected resource has it, so there is nothing to copy"), q.path.String())
}

// nameOf returns how a message may call a place that the query has found.
func (q Query) nameOf(cursor *document.Cursor, place keypath.Place) string {
	if q.path.EntersString() && q.call.guard.opened[cursor.Resource] != nil {
		// The keys inside a decrypted string are a part of the secret.
		return "a value at " + q.path.String()
	}
	return place.Path
}

// borrow returns a value that outlives the visit of its resource, with what its text says of it.
func borrow(b *budget.Budget, value *yaml.Node, text *source.Reader) (*yaml.Node, error) {
	if err := reserveCopy(b, value); err != nil {
		return nil, err
	}
	return text.Borrow(value, source.SpellOutLinks), nil
}

func reserveCopy(b *budget.Budget, value *yaml.Node) error {
	weight := tree.Weigh(value, b.ResultBytes)
	if weight.Bytes > b.ResultBytes {
		return b.TooLarge()
	}
	return b.Reserve(weight.Nodes * budget.NodeBytes)
}

// refuseCiphertext fails if a value from an encrypted resource holds ciphertext, which is bound to its key and its place.
// The guard would not know it again inside a string.
func refuseCiphertext(value *yaml.Node) error {
	if tree.LooksEncrypted(value.Value) {
		return apierror.Newf(apierror.Encrypted, "it holds ciphertext of SOPS, which decrypts only where it stands; the copy needs a private key")
	}
	for _, child := range value.Content {
		if err := refuseCiphertext(child); err != nil {
			return err
		}
	}
	return nil
}
