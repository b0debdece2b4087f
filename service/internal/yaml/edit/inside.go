package edit

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Inside makes an Env a keypath.Opener.
func (e *Env) Inside(holder keypath.Holder, change keypath.Change) (*yaml.Node, error) {
	if holder.Depth >= e.Budget.Depth {
		return nil, e.Budget.TooDeep()
	}
	if holder.Format == keypath.Base64 {
		return e.inBase64(holder.Node, change)
	}
	return e.inDocument(holder, change)
}

// revision returns the string that takes the place of old.
func (e *Env) revision(old *yaml.Node, text string) (*yaml.Node, error) {
	if old != nil && tree.TypeOf(old) == tree.StringType && tree.Text(old) == text {
		return old, nil
	}
	return tree.Revision(text), e.Memory.Reserve(budget.NodeBytes + len(text))
}

func (e *Env) inDocument(holder keypath.Holder, change keypath.Change) (*yaml.Node, error) {
	parser := syntax.NewParser(e.Budget)
	defer parser.Release()
	held, err := e.open(parser, holder)
	if err != nil {
		return nil, err
	}
	outer := e.Text
	e.Text = held.Reader()
	root, err := change(held.Root)
	e.Text = outer
	if err == nil && root != nil && e.fits() {
		root = e.Type.OfValue(keypath.Trail{{Format: holder.Format}}).Fit(held.Root, root)
	}
	if err != nil || root == held.Root {
		return holder.Node, err
	}
	if root == nil {
		// The document is the string, so they go together.
		return nil, nil
	}
	if holder.Depth+e.Weigh(root).Depth > e.Budget.Depth {
		return nil, e.Budget.TooDeep()
	}
	root = tree.InPlaceOf(held.Root, root)
	if held.Aliased > 0 {
		root = e.followOrReportAliases(held.Root, root)
	}
	text, afresh, err := held.Write(root)
	if err != nil {
		return nil, fault.Amend(err, func(e *apierror.Error) { e.Line = 0 })
	}
	if afresh && tree.TypeOf(root) == tree.TypeOf(held.Root) {
		e.Report(fault.Findingf(fault.WrittenAfresh, "a document in a string was written afresh, without its comments and layout").At("", holder.Node.Line))
	}
	return e.revision(holder.Node, text)
}

// open parses a string. Its nodes have the lines of the whole input, or none.
func (e *Env) open(parser *syntax.Parser, holder keypath.Holder) (source.Held, error) {
	n := tree.Resolve(holder.Node)
	hasLines := tree.HasInputLines(n)
	firstLine := 1
	if hasLines {
		firstLine = n.Line + 1
	}
	held, err := source.OpenHeld(parser, tree.Text(n), firstLine, holder.Format == keypath.JSON)
	if err != nil {
		return held, fault.Amend(err, func(e *apierror.Error) {
			place := "in the string"
			if !hasLines && e.Line > 0 {
				place, e.Line = fmt.Sprintf("on line %d of the string", e.Line), 0
			}
			e.Message = place + ": " + e.Message
		})
	}
	if held.Root == nil {
		return held, nil
	}
	held.InBlock = n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	if !hasLines {
		forgetLines(held.Root)
	}
	if err := e.Budget.CountAliased(held.Aliased); err != nil {
		return held, err
	}
	if holder.Depth+e.Weigh(held.Root).Depth > e.Budget.Depth {
		return held, e.Budget.TooDeep()
	}
	return held, nil
}

func forgetLines(n *yaml.Node) {
	n.Line = 0
	for _, child := range n.Content {
		forgetLines(child)
	}
}

// followOrReportAliases lets the aliases in a string's document follow a write, or reports that they have not.
func (e *Env) followOrReportAliases(before, after *yaml.Node) *yaml.Node {
	rewritten := tree.RewrittenAnchors(before, after)
	if e.FollowAliases {
		return tree.Reattach(tree.NewSuccessors(rewritten).Follow(after))
	}
	after = tree.Reattach(after)
	targets := map[*yaml.Node]bool{}
	tree.AliasTargets(after, targets)
	for _, r := range rewritten {
		if targets[r.Old] {
			e.Report(AliasesDetached(r.Old, true))
		}
	}
	return after
}

// AliasesDetached returns the finding for a write at an anchored node whose aliases keep its old value.
// canFollow is whether an edit made the write, since no other step has followAliases.
func AliasesDetached(anchored *yaml.Node, canFollow bool) fault.Finding {
	remedy := "write out in their places the values that they should have"
	if canFollow {
		remedy = apierror.FollowAliases.Advice()
	}
	return fault.Findingf(fault.AliasesDetached,
		"the anchor &%s was changed, and its aliases keep the old value; %s", anchored.Anchor, remedy).At("", anchored.Line)
}

func (e *Env) inBase64(n *yaml.Node, change keypath.Change) (*yaml.Node, error) {
	encoded := tree.Text(n)
	data, err := base64.StdEncoding.DecodeString(encoded)
	switch {
	case err != nil && tree.LooksEncrypted(encoded):
		return nil, apierror.Newf(apierror.InvalidDocument, "the string is encrypted with SOPS, so it is not base64; decrypt it first, or leave it out with a selector")
	case err != nil:
		return nil, apierror.Newf(apierror.InvalidDocument, "the string is not base64")
	case !utf8.Valid(data):
		return nil, apierror.Newf(apierror.InvalidDocument, "the base64 string holds binary data, and no UTF-8 text")
	}
	var old *yaml.Node
	if !tree.IsUnset(n) {
		old = tree.String(string(data))
	}
	value, err := change(old)
	switch {
	case err != nil || value == old:
		return n, err
	case value == nil:
		return nil, nil
	case !tree.IsScalar(value) || tree.IsUnset(value):
		return nil, apierror.Newf(apierror.TypeMismatch, "base64 holds text, not %s; add [yaml] or [json] to the path to write a document", tree.TypeOf(value))
	}
	text := tree.Spelling(value)
	if base64.StdEncoding.EncodedLen(len(text)) > e.Budget.ResultBytes {
		return nil, e.Budget.TooLarge()
	}
	return e.revision(n, wrapLike(encoded, base64.StdEncoding.EncodeToString([]byte(text))))
}

// wrapLike breaks base64 into lines as long as those of the text that it replaces.
func wrapLike(old, encoded string) string {
	body := strings.TrimRight(old, "\r\n")
	width := strings.IndexAny(body, "\r\n")
	if width <= 0 {
		return encoded + old[len(body):]
	}
	eol := "\n"
	if body[width] == '\r' {
		eol = "\r\n"
	}
	var lines []string
	for line := range slices.Chunk([]byte(encoded), width) {
		lines = append(lines, string(line))
	}
	return strings.Join(lines, eol) + old[len(body):]
}
