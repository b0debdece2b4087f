package sops

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Seal is the data key and the sops block that the documents of one file get when they are encrypted again.
type Seal struct {
	key   *Key
	block *yaml.Node
}

// Seal returns the seal for a file that begins with this document. The MAC and its time stay as they are if they still fit.
func (d *Document) Seal(env *edit.Env, parts []Hashed) (Seal, error) {
	s := Seal{d.key, d.blockNode}
	if d.newRecipients != nil {
		key, wrapped, err := d.newRecipients.newKey(env)
		if err != nil {
			return Seal{}, err
		}
		s.key, s.block = key, tree.Put(tree.Put(tree.Put(s.block, "age", wrapped), "key_groups", nil), "shamir_threshold", nil)
	} else if d.MatchesMAC(parts) {
		return s, nil
	}
	now := time.Now().UTC().Format(time.RFC3339)
	s.block = tree.Put(s.block, "lastmodified", tree.String(now))
	s.block = tree.Put(s.block, "mac", tree.String(s.key.seal(value{d.mac(parts), stringKind}, now)))
	return s, nil
}

// Keeps reports whether a document that no edit has changed would come back as it was.
func (s Seal) Keeps(d *Document) bool { return s.key == d.key && tree.Equal(s.block, d.blockNode) }

// Values returns a document's tree with its values encrypted. The comments are left to Text.
func (s Seal) Values(env *edit.Env, d *Document, layout *syntax.Layout, root *yaml.Node) (*yaml.Node, error) {
	block := tree.Get(root, BlockKey)
	if !tree.Equal(block, d.blockNode) {
		return nil, refusal(apierror.Encrypted, cmp.Or(block, root), keypath.Keys(BlockKey),
			"it says how the values are encrypted, and cannot be edited along with them; use encrypt to change the recipients")
	}
	unused := maps.Clone(d.sealed)
	root, err := d.walk(layout, root, func(p *place) error {
		if spelling(p.value) == "" {
			return nil
		}
		at := placedValue{p.context, valueOf(p.value)}
		bits := wholeBits
		if !d.hides(p) && !syntax.IsBlock(root) {
			bits = jsonWholeBits
		}
		switch {
		case overflows(p.value, bits) && !d.clearValues[at]:
			return p.fail("is a number with more digits than sops can keep; write it as a string")
		case !d.hides(p) && d.sealed[at] != nil && !d.clearValues[at]:
			return p.fail("was encrypted, and would now stand in the clear")
		case !d.hides(p):
			return nil
		case p.isShared:
			return p.fail("is to be encrypted, but " + sharedValues)
		case isSealedComment(p.value):
			p.value = withText(p.value, s.comment(d, at.plain, p))
			return nil
		case isCiphertext(at.plain):
			return p.fail("would hold ciphertext from elsewhere; give the value itself")
		}
		sealed := sealedValue{value: at.value}
		if known := unused[at]; len(known) > 0 {
			sealed, unused[at] = known[0], known[1:]
		}
		if sealed.ciphertext == "" || s.key != d.key {
			sealed.ciphertext = s.key.seal(sealed.value, p.keys())
		}
		p.value = withText(p.value, sealed.ciphertext)
		return env.Charge(tree.Weight{Nodes: 1, Bytes: len(sealed.ciphertext)})
	})
	if err != nil {
		return nil, err
	}
	return tree.Put(root, BlockKey, tree.Reconcile(env.Budget, block, s.block)), nil
}

func withText(old *yaml.Node, text string) *yaml.Node {
	if tree.Text(old) == text {
		return old
	}
	return tree.InPlaceOf(old, tree.String(text))
}

// comment returns the ciphertext that an encrypted comment needs in a collection. One that nobody could open stays as it is.
func (s Seal) comment(d *Document, ciphertext string, collection *place) string {
	d.ring.lock.Lock()
	defer d.ring.lock.Unlock()
	known, isKnown := d.ring.comments[ciphertext]
	switch {
	case !isKnown, known.context == collection.context && known.key == s.key:
		return ciphertext
	case known.context != collection.context:
		known.keys = collection.keys()
	}
	return s.key.seal(value{known.plain, commentKind}, known.keys)
}

// Text finishes the text in which the result of Values is written. It encrypts the comments, and spells each ciphertext as it was spelled before.
func (s Seal) Text(d *Document, layout *syntax.Layout, root *yaml.Node) (string, error) {
	var changes syntax.Replacements
	entries := commentOwners{layout: layout}
	_, err := d.walk(layout, root, func(p *place) error {
		entries.add(p)
		if !d.hides(p) || syntax.IsBlockScalar(p.value) {
			return nil
		}
		if header := d.headers[p.value.Value]; header != "" && !p.isInBrackets() {
			at := layout.Indicator(p.value)
			if syntax.NextLine(layout.Text, at) == syntax.LineStart(layout.Text, layout.Body(p.value)) {
				changes.Add(at, at, header)
			}
		}
		// Ciphertext has commas, and so needs its quotes between brackets.
		if token := cmp.Or(d.tokens[p.value.Value], p.value.Value); !tree.LooksEncrypted(token) || !p.isInBrackets() {
			changes.Add(layout.Body(p.value), layout.End(p.value), token)
		}
		return nil
	})
	for _, c := range layout.Comments(0, len(layout.Text)) {
		if err != nil || len(entries.entries) == 0 {
			break
		}
		var text string
		text, err = s.commentText(d, &entries, c)
		changes.Add(c.Start(), c.End(), text)
	}
	return changes.ApplyTo(layout.Text), err
}

// commentText returns what is to stand in the place of a comment.
func (s Seal) commentText(d *Document, entries *commentOwners, c syntax.Comment) (string, error) {
	words, owner := entries.layout.Words(c), entries.ownerOf(c)
	if rest, hasDash := strings.CutPrefix(words, "-"); hasDash && isCiphertext(strings.Trim(rest, ` "'`)) {
		ciphertext := strings.Trim(rest, ` "'`)
		if element := entries.elementBeside(c); element != nil && !d.clearComments[words] {
			return strings.Replace(words, ciphertext, s.comment(d, ciphertext, element), 1), nil
		}
		if !d.clearComments[words] {
			words = ciphertext
		}
	}
	if isCiphertext(words) {
		return "#" + s.comment(d, words, owner.parent), nil
	}
	isHidden, err := d.hidesComment(words, owner)
	// A comment that came encrypted stays so, wherever it has come to stand.
	earlier := d.ring.ciphertextOf("#" + words)
	if !isHidden && earlier == "" || words == "" || d.clearComments[words] {
		return "#" + words, err
	}
	comment := value{words, commentKind}
	if ciphertext := cmp.Or(d.sealedComments[placedValue{owner.parent.context, comment}], earlier); ciphertext != "" {
		return "#" + s.comment(d, ciphertext, owner.parent), nil
	}
	return "#" + s.key.seal(comment, owner.parent.keys()), nil
}

// hidesComment reports whether the rule encrypts a comment. One that is itself a mark has to stay readable.
func (d *Document) hidesComment(words string, owner *place) (bool, error) {
	rule := d.block.rule
	if rule.by != byComment {
		return owner.parent.isMarked == rule.encrypts, nil
	}
	isMark, err := d.ring.matches(rule.text, words)
	return !isMark && owner.isMarked == rule.encrypts, err
}
