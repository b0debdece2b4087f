package admission

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/krmd/krmd/server/internal/memory"
)

const (
	// Each level reads all that is below it again, so anything deeper than this is replaced whole.
	deepest = 16
	// memberBytes is the memory of one key in a map that grows, and in the sorted keys.
	memberBytes = 160
	// operationBytes is the memory of one operation, without its path and value.
	operationBytes = 256
	// A path and a value are held in the operation, in the patch as it grows, and as base64 in the answer.
	copiesOfPatch = 5
)

// operation is a step of an RFC 6902 patch.
type operation struct {
	Op    string           `json:"op"`
	Path  jsontext.Pointer `json:"path"`
	Value jsontext.Value   `json:"value,omitzero"`
}

// versions are the texts of one place in an object. Each is nil where that version lacks the place.
type versions struct {
	before, after jsontext.Value
	// stored is what the API server has. It matters only for the frozen parts of an update.
	stored jsontext.Value
	frozen frozenParts
}

// differ finds the operations that turn one version of an object into another.
// Edits keep all other bytes, so comparing text finds what changed.
type differ struct {
	ticket *memory.Ticket
	// entersLists makes it compare any two lists of one length by element. Otherwise a list is replaced whole, unless it is frozen.
	entersLists bool
	patch       []operation
}

func (d differ) diff(object versions) ([]operation, error) {
	err := d.compare("", "add", object)
	return d.patch, err
}

// compare appends the operations for one place. verb is the one that writes there: in an object add also replaces, but in a list it inserts.
func (d *differ) compare(path jsontext.Pointer, verb string, v versions) error {
	if bytes.Equal(v.before, v.after) {
		return nil
	}
	isFrozen := v.frozen.covers(path)
	if isFrozen && bytes.Equal(v.before, v.stored) {
		return nil
	}
	// Nothing is frozen in a collection that the update itself brings.
	if v.stored.Kind() != v.before.Kind() || !isFrozen && !v.frozen.liesBelow(path) {
		v.stored, v.frozen = nil, nil
	}
	if v.before.Kind() == v.after.Kind() && strings.Count(string(path), "/") < deepest {
		if v.before.Kind() == '{' {
			return d.compareMembers(path, v)
		}
		if v.before.Kind() == '[' && (v.frozen != nil || d.entersLists) && length(v.before) == length(v.after) {
			return d.compareElements(path, v)
		}
	}
	if v.after == nil {
		verb = "remove"
	}
	d.patch = append(d.patch, operation{Op: verb, Path: path, Value: v.after})
	return d.ticket.Reserve(operationBytes + copiesOfPatch*(len(path)+len(v.after)))
}

func (d *differ) compareMembers(path jsontext.Pointer, v versions) error {
	byKey := map[string]versions{}
	collect := func(object jsontext.Value, put func(*versions, jsontext.Value)) error {
		if object == nil {
			return nil
		}
		members, err := newReader(object)
		for err == nil && members.more() {
			key, value, readErr := members.member()
			member, known := byKey[key]
			put(&member, value)
			byKey[key] = member
			err = readErr
			if err == nil && !known {
				err = d.ticket.Reserve(memberBytes)
			}
		}
		return err
	}
	err := errors.Join(
		collect(v.before, func(member *versions, value jsontext.Value) { member.before = value }),
		collect(v.after, func(member *versions, value jsontext.Value) { member.after = value }),
		collect(v.stored, func(member *versions, value jsontext.Value) { member.stored = value }))
	if err != nil {
		return err
	}
	keys := slices.Sorted(maps.Keys(byKey))
	for _, removals := range []bool{true, false} {
		for _, key := range keys {
			member := byKey[key]
			if (member.after == nil) != removals || bytes.Equal(member.before, member.after) {
				continue
			}
			member.frozen = v.frozen
			if err := d.compare(path.AppendToken(key), "add", member); err != nil {
				return err
			}
		}
	}
	d.ticket.Reuse(len(byKey) * memberBytes)
	return nil
}

func (d *differ) compareElements(path jsontext.Pointer, v versions) error {
	if v.stored == nil {
		v.stored = jsontext.Value("[]")
	}
	before, beforeErr := newReader(v.before)
	after, afterErr := newReader(v.after)
	stored, storedErr := newReader(v.stored)
	err := errors.Join(beforeErr, afterErr, storedErr)
	for i := 0; err == nil && before.more(); i++ {
		element := versions{frozen: v.frozen}
		element.before, beforeErr = before.value()
		element.after, afterErr = after.value()
		if stored.more() {
			element.stored, storedErr = stored.value()
		}
		err = errors.Join(beforeErr, afterErr, storedErr)
		if err == nil && !bytes.Equal(element.before, element.after) {
			err = d.compare(path.AppendToken(strconv.Itoa(i)), "replace", element)
		}
	}
	return err
}

// length counts the elements of a list.
func length(list jsontext.Value) int {
	count := 0
	elements, err := newReader(list)
	for ; err == nil && elements.more(); count++ {
		_, err = elements.value()
	}
	return count
}
