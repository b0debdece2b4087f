package emit

import (
	"encoding/base64"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// A node's properties are its anchor and its tag: "&name !tag value".

// unchanged reports whether the text of old can stand for value. If so, it
// takes note of the anchors in that text.
func (w *writer) unchanged(old, value *yaml.Node) bool {
	switch {
	case old.Kind == yaml.AliasNode:
		// An alias stands for what its anchor holds in the output, which may have changed.
		target := w.anchors[old.Value]
		return target != nil && !w.stopped() && tree.Equal(target, value) && !bringsComments(value, target)
	case old != value && (len(old.Content) > 0 || !tree.Equal(old, value)):
		return false
	case w.anchors == nil:
		return true
	}
	for _, child := range old.Content {
		if !w.unchanged(child, child) {
			return false
		}
	}
	w.noteAnchor(old, value)
	return true
}

// bringsComments reports whether an entry inside value has a comment to write, for which an alias of target has no room.
func bringsComments(value, target *yaml.Node) bool {
	return value != target && slices.ContainsFunc(value.Content, func(child *yaml.Node) bool {
		return tree.Origin(child) >= 0 && tree.CarriesComments(child) || bringsComments(child, nil)
	})
}

// noteAnchor records that the anchor of old, if it has one, now stands for value.
func (w *writer) noteAnchor(old, value *yaml.Node) {
	if old.Anchor != "" && w.anchors != nil {
		w.anchors[old.Anchor] = value
	}
}

// sharesAnchor reports whether value has taken over the anchor of old, so that
// the anchor must be written whatever shape value has.
func sharesAnchor(old, value *yaml.Node) bool { return old.Anchor != "" && old.Anchor == value.Anchor }

// keepAnchor writes the anchor of old, if it has one, for value.
func (w *writer) keepAnchor(old, value *yaml.Node) {
	if old.Anchor != "" {
		w.write("&" + old.Anchor + " ")
		w.noteAnchor(old, value)
	}
}

// keepProperties writes the anchor of a replaced node, and its tag if that still fits.
func (w *writer) keepProperties(old, value *yaml.Node) {
	if !w.tagFits(old, value) {
		w.keepAnchor(old, value)
		return
	}
	w.write(w.slice(w.Start(old), w.PropertiesEnd(old)) + " ")
	w.noteAnchor(old, value)
}

// tagFits reports whether old has a tag that should stay on the string that replaces it:
//
//	!vault old     =>  !vault new
//	!!str 1        =>  !!str new
//	!!binary aGk=  =>  new
func (w *writer) tagFits(old, value *yaml.Node) bool {
	if old.Style&yaml.TaggedStyle == 0 || tree.TypeOf(old) != tree.StringType || value.Tag != tree.StringTag {
		return false
	}
	// ReplaceInText changes a part of the scalar, which leaves what the tag says of it true.
	if w.ReplaceInText != nil {
		return true
	}
	// A tag on a variable, as in "!!binary ${DATA}", is meant for the text that fills it in.
	hadVariable := strings.Contains(old.Value, "$")
	switch old.Tag {
	case "!!binary":
		return hadVariable && isBase64(value.Value)
	case "!!timestamp":
		return hadVariable && timestamp.MatchString(value.Value)
	case "!!map", "!!seq", "!!set", "!!omap", "!!pairs", "!!value", "!!yaml":
		return false
	case tree.StringTag:
		// A bare "!" is read as a string too.
		isBare := slices.Contains(strings.Fields(w.slice(w.Start(old), w.PropertiesEnd(old))), "!")
		return !isBare || hadVariable
	}
	return !tree.IsUnfit(old)
}

func isBase64(text string) bool {
	_, err := base64.StdEncoding.DecodeString(text)
	return err == nil
}

// renameKey copies the text from an offset up to the key old, and writes key in its
// place, unless the two are the same. It returns the offset from which to go on copying.
func (w *writer) renameKey(from int, old, key *yaml.Node, inFlow bool) int {
	if w.unchanged(old, key) {
		return from
	}
	w.copy(from, w.Start(old))
	if sharesAnchor(old, key) {
		w.keepAnchor(old, key)
	}
	w.renderKey(key, old, inFlow)
	return w.End(old)
}
