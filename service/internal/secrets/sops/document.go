package sops

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Document is a document whose values stand in the clear for a while. It remembers how
// they were encrypted, so that those which stay the same get the same ciphertext again.
type Document struct {
	ring *Keyring
	key  *Key
	// block is what blockNode says. That is a copy of the sops block, which stays in the document meanwhile.
	block     block
	blockNode *yaml.Node
	// newRecipients is set if the document is to get a new data key.
	newRecipients Recipients

	// sealed holds the ciphertexts of each value in their order, since a list may have a value twice.
	sealed map[placedValue][]sealedValue
	// tokens holds each ciphertext as it was spelled.
	tokens map[string]string
	// headers holds the header of each ciphertext that was a block scalar, with the space before it.
	headers map[string]string
	// clearValues and clearComments hold what was not encrypted.
	clearValues   map[placedValue]bool
	clearComments map[string]bool
	// sealedComments holds the ciphertext of each comment.
	sealedComments map[placedValue]string
}

// placedValue is a value in its context.
type placedValue struct {
	context uint64
	value
}

type sealedValue struct {
	value
	ciphertext string
}

// Hashed is what a document adds to the MAC of its file.
type Hashed []byte

func (r *Keyring) newDocument(root *yaml.Node, key *Key) *Document {
	return &Document{ring: r, key: key, block: blockOf(root), blockNode: tree.Expand(tree.Get(root, BlockKey))}
}

// walk is the Guard's, with each place marked by the document's rule.
func (d *Document) walk(layout *syntax.Layout, root *yaml.Node, visit func(*place) error) (*yaml.Node, error) {
	return d.ring.rewrite(root, func(p *place) (err error) {
		var comments []string
		if d.block.rule.by == byComment && layout.Has(p.first) {
			comments = commentsOn(layout, p)
		}
		if !p.isMarked {
			p.isMarked, err = d.ring.marks(d.block.rule, p, comments)
		}
		if err != nil {
			return err
		}
		return visit(p)
	})
}

// hides reports whether a place holds a value that the rule encrypts.
func (d *Document) hides(p *place) bool {
	return p.isMarked == d.block.rule.encrypts && spelling(p.value) != ""
}

// Covers reports whether the rule encrypts all that stands under a top-level key, whatever the comments say.
func (d *Document) Covers(key string) bool { return d.ring.covers(d.block.rule, key) }

// Hash returns what a document in the clear adds to the MAC of this one's file.
func (d *Document) Hash(layout *syntax.Layout, root *yaml.Node) (Hashed, error) {
	var hashed Hashed
	_, err := d.walk(layout, root, func(p *place) (err error) {
		switch {
		case !d.hides(p):
			hashed, err = d.withClear(hashed, p)
		case !isSealedComment(p.value):
			hashed = append(hashed, valueOf(p.value).plain...)
		}
		return err
	})
	return hashed, err
}

// withClear adds a place that is not encrypted to what the MAC takes.
func (d *Document) withClear(hashed Hashed, p *place) (Hashed, error) {
	switch {
	case d.block.macOnlyEncrypted:
		return hashed, nil
	case p.parent.hasMergeKey:
		return nil, p.fail("stands beside a merge key, which sops reads in another way than Kubernetes; spell the merge key out")
	case spelling(p.value) == "":
		return hashed, nil
	}
	return append(hashed, hashedText(p.value)...), nil
}

// mac returns the sum over the documents of a file.
func (d *Document) mac(parts []Hashed) string {
	sum := sha512.New()
	if d.block.macOnlyEncrypted {
		// This beginning tells a MAC of the encrypted values from a MAC of all.
		beginning := sha256.Sum256([]byte("sops"))
		sum.Write(beginning[:])
	}
	for _, part := range parts {
		sum.Write(part)
	}
	return fmt.Sprintf("%X", sum.Sum(nil))
}

// MatchesMAC reports whether the MAC in the block is that of the given documents.
func (d *Document) MatchesMAC(parts []Hashed) bool {
	// sops binds the MAC to the time in a spelling of its own.
	modified, err := time.Parse(time.RFC3339, d.block.lastModified)
	stored, isOwn := d.key.open(d.block.mac, modified.Format(time.RFC3339))
	return err == nil && isOwn && stored.plain == d.mac(parts)
}

// SetRecipients has the document encrypted for these alone. If that needs a new data key, it reports a change.
func (d *Document) SetRecipients(recipients Recipients) (changed bool, err error) {
	if recipients.areThoseOf(d.blockNode) {
		d.newRecipients = nil
		return false, nil
	}
	lost := otherKeyKinds(d.blockNode)
	if len(keyGroups(d.blockNode)) > 1 {
		lost = append(lost, "key_groups")
	}
	if len(lost) > 0 {
		return false, apierror.Newf(apierror.Conflict, "it is encrypted for %s too, which krmd cannot write; change its keys with sops", strings.Join(lost, " and "))
	}
	d.newRecipients = recipients
	return true, nil
}

// SharingGroup is the same for the documents that could share a sops block. It is empty for one that can share only the block that it has.
func (d *Document) SharingGroup() string {
	if len(otherKeyKinds(d.blockNode)) > 0 || len(keyGroups(d.blockNode)) > 1 {
		return ""
	}
	recipients := ageRecipients(d.blockNode)
	if d.newRecipients != nil {
		recipients = d.newRecipients.sorted()
	}
	return fmt.Sprint(recipients, d.block.rule, d.block.macOnlyEncrypted)
}

// Secrets returns the nodes of a tree that the rule encrypts.
func (d *Document) Secrets(layout *syntax.Layout, root *yaml.Node) (map[*yaml.Node]bool, error) {
	secrets := map[*yaml.Node]bool{}
	_, err := d.walk(layout, root, func(p *place) error {
		if d.hides(p) {
			secrets[tree.Resolve(p.value)] = true
		}
		return nil
	})
	return secrets, err
}

// Decoy returns a tree with another value in the place of each that the rule encrypts.
func (d *Document) Decoy(layout *syntax.Layout, root *yaml.Node) (*yaml.Node, error) {
	return d.walk(layout, root, func(p *place) error {
		if d.hides(p) {
			p.value = tree.InPlaceOf(p.value, tree.String(rand.Text()))
		}
		return nil
	})
}

// Shown stands for all that a tree has in the clear.
type Shown struct {
	// Values is for the values that the rule leaves alone, and their places. Keys is for the keys, which no rule encrypts.
	Values, Keys uint64
}

// Shown returns what anybody could read of a tree once it is encrypted.
func (d *Document) Shown(layout *syntax.Layout, root *yaml.Node) (shown Shown, err error) {
	_, err = d.walk(layout, root, func(p *place) error {
		shown.Keys += p.context
		if !d.hides(p) && spelling(p.value) != "" {
			shown.Values += d.ring.below(p.context, spelling(p.value))
		}
		return nil
	})
	// The walk leaves out the sops block and the annotations of kpt and kustomize, but anybody can read those too.
	shown.Values += d.ring.fingerprint(0, tree.Get(root, BlockKey))
	for key, annotation := range tree.Fields(krm.Annotations(root)) {
		if krm.IsHostAnnotation(key) {
			shown.Values += d.ring.fingerprint(d.ring.below(0, key), annotation)
		}
	}
	return shown, err
}

// fingerprint adds the keys and values of a tree to a hash.
func (g *Guard) fingerprint(hash uint64, n *yaml.Node) uint64 {
	hash = g.below(hash, spelling(n))
	for _, child := range tree.Children(n) {
		hash = g.fingerprint(hash, child)
	}
	return hash
}
