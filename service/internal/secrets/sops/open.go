package sops

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Purpose is what a document is opened for.
type Purpose bool

// The purposes. For an edit the comments stay encrypted, so that it cannot take their text anywhere.
const (
	ToEdit Purpose = false
	ToRead Purpose = true
)

// Opened is a document that has been decrypted. It counts only if the MAC of its file matches.
type Opened struct {
	*Document
	// Text has the values in the clear, each on the line of its ciphertext.
	Text   string
	Hashed Hashed
}

// Open decrypts a document as it was parsed. If it cannot, it fails with ENCRYPTED and says why.
func (r *Keyring) Open(layout *syntax.Layout, root *yaml.Node, purpose Purpose) (Opened, error) {
	if !layout.IsKnown() {
		return Opened{}, locked("its text has line breaks that krmd cannot follow")
	}
	d := r.newDocument(root, nil)
	key, err := r.keyOf(d.blockNode, d.block.threshold)
	if err != nil {
		return Opened{}, err
	}
	d.key, d.sealed = key, map[placedValue][]sealedValue{}
	d.tokens, d.headers = map[string]string{}, map[string]string{}
	d.clearValues, d.clearComments, d.sealedComments = map[placedValue]bool{}, map[string]bool{}, map[placedValue]string{}
	o := opener{Document: d, commentOwners: commentOwners{layout: layout}, purpose: purpose}
	if _, err := d.walk(layout, root, o.visit); err != nil {
		return Opened{}, err
	}
	for _, c := range layout.Comments(0, len(layout.Text)) {
		o.openComment(c)
	}
	return Opened{d, o.changes.ApplyTo(layout.Text), o.hashed}, r.budget.Reserve(tree.Weigh(root, r.budget.ResultBytes).Nodes * budget.NodeBytes)
}

// opener is one run of Open.
type opener struct {
	*Document
	commentOwners
	purpose Purpose
	changes syntax.Replacements
	hashed  Hashed
}

func (o *opener) visit(p *place) (err error) {
	o.add(p)
	if !o.hides(p) {
		o.clearValues[placedValue{p.context, valueOf(p.value)}] = true
		o.hashed, err = o.withClear(o.hashed, p)
		return err
	}
	ciphertext := spelling(p.value)
	opened, isOwn := o.key.open(ciphertext, p.keys())
	opened, fits := opened.normalized()
	switch {
	case !isCiphertext(ciphertext):
		return p.fail("is in the clear, where sops expects ciphertext")
	case !isOwn:
		return p.fail("does not decrypt, as if it had been moved or changed")
	case !fits:
		return p.fail("decrypts to bytes that are no text")
	case p.isShared || syntax.HasProperties(p.value):
		return p.fail("has an anchor, an alias or a tag, which sops never writes")
	case opened.kind == commentKind:
		o.openElement(p, opened)
		return nil
	}
	token, err := opened.token(o.ring.budget)
	start, end := o.layout.Body(p.value), o.layout.End(p.value)
	if syntax.IsBlockScalar(p.value) {
		o.takeHeader(p)
		start += strings.LastIndex(o.layout.Text[start:end], ciphertext)
		end = start + len(ciphertext)
	}
	o.changes.Add(start, end, token)
	o.hashed = append(o.hashed, opened.plain...)
	at := placedValue{p.context, opened.asRead()}
	o.sealed[at] = append(o.sealed[at], sealedValue{opened, ciphertext})
	o.tokens[ciphertext] = o.layout.Text[start:end]
	return err
}

// takeHeader removes the header of a block scalar, under which a token would be read as text.
func (o *opener) takeHeader(p *place) {
	start, body := o.layout.Indicator(p.value), o.layout.Body(p.value)
	end := body + strings.IndexAny(o.layout.Text[body:], " \t\r\n")
	o.headers[p.value.Value] = o.layout.Text[start:end]
	o.changes.Add(start, end, "")
}

// openElement is for a comment that sops has stored as an element of a list. It becomes a comment again, so that the indexes are right.
func (o *opener) openElement(p *place, opened value) {
	ciphertext := spelling(p.value)
	o.noteComment(ciphertext, sealedComment{opened.plain, p.keys(), p.context, o.key})
	isValue := func(n *yaml.Node) bool { return !isSealedComment(n) }
	if !p.isElement || p.isInBrackets() || !slices.ContainsFunc(tree.Elements(p.parent.value), isValue) {
		return
	}
	start, end := o.layout.Head(p.value), o.layout.End(p.value)
	if o.purpose == ToRead {
		o.changes.Add(start, end, asComment(opened.plain))
	} else {
		o.changes.Add(start, start, "#")
	}
}

func (o *opener) openComment(c syntax.Comment) {
	words := o.layout.Words(c)
	if !isCiphertext(words) {
		o.clearComments[words] = true
		return
	}
	// Which entry a comment belongs to is a parser's guess, so the neighbours are tried too.
	owner := o.ownerOf(c)
	previous, next := o.around(c)
	for _, p := range []*place{owner, previous, next} {
		for ; p != nil; p = p.parent {
			opened, isOwn := o.key.open(words, p.keys())
			if !isOwn {
				continue
			}
			o.noteComment(words, sealedComment{opened.plain, p.keys(), owner.parent.context, o.key})
			if o.purpose == ToRead {
				o.changes.Add(c.Start(), c.End(), asComment(opened.plain))
			}
			return
		}
	}
}

func (o *opener) noteComment(ciphertext string, c sealedComment) {
	o.sealedComments[placedValue{c.context, value{c.plain, commentKind}}] = ciphertext
	o.ring.lock.Lock()
	defer o.ring.lock.Unlock()
	o.ring.comments[ciphertext], o.ring.ciphertexts[asComment(c.plain)] = c, ciphertext
}

// asComment keeps decrypted words on their line, whatever they hold.
func asComment(words string) string {
	return "#" + strings.Join(strings.FieldsFunc(words, func(r rune) bool { return !syntax.IsPrintable(r) }), " ")
}
