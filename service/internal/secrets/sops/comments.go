package sops

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Beside a Secret's value, people note its plain text or the value that it replaced. So those comments are encrypted too.

// comment is one that stands under data or stringData.
type comment struct {
	syntax.Comment
	field *yaml.Node
	// column is that of the field's entries, or 0 if they stand in brackets.
	column int
}

// HasComments reports whether a Secret has comments among its values that are to be encrypted.
func (e *Encryption) HasComments(layout *syntax.Layout, root *yaml.Node) bool {
	return len(e.payloadComments(layout, root)) > 0
}

// EndsInDisabledEntry reports whether the text below a Secret has a comment that looks like one more of its values.
func EndsInDisabledEntry(root *yaml.Node, below string) bool {
	pairs := tree.Pairs(root)
	if len(pairs) == 0 || !IsPayload(pairs[len(pairs)-2].Value) {
		return false
	}
	for line := range strings.Lines(below) {
		line = strings.TrimSpace(line)
		if line != "" && !syntax.IsCommentLine(line) {
			return false
		}
		// An item that was commented out is none of this Secret's.
		if strings.HasPrefix(strings.TrimLeft(line, "# "), "- ") {
			return false
		}
		if strings.HasPrefix(strings.TrimLeft(line, "#"), "  ") && strings.Contains(line, ":") {
			return true
		}
	}
	return false
}

// EncryptComments returns a Secret's text with the comments among its values encrypted.
// sops decrypts only those that it finds among the entries, so the others move there:
//
//	data: # a         data:
//	  x: eA== # b       #ENC[a]
//	# c           =>    x: eA== #ENC[b]
//	                    #ENC[c]
func (e *Encryption) EncryptComments(env *edit.Env, layout *syntax.Layout, root *yaml.Node) (string, error) {
	text := layout.Text
	var out strings.Builder
	copied := 0
	for _, c := range e.payloadComments(layout, root) {
		plain := layout.Words(c.Comment)
		if err := env.Charge(tree.Weight{Bytes: c.column + sealedBytes(plain)}); err != nil {
			return "", err
		}
		before := strings.TrimRight(text[copied:c.Start()], " \t")
		if isCiphertext(plain) {
			// Its key went with the old values, so nobody could read it again.
			out.WriteString(strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r"))
			copied = c.End()
			continue
		}
		switch {
		case c.column > 0 && syntax.LineStart(text, c.Start()) <= layout.Start(c.field):
			out.WriteString(before + emit.LineEnding(text) + strings.Repeat(" ", c.column))
		case c.column > 0 && strings.HasSuffix(before, "\n"):
			out.WriteString(before + strings.Repeat(" ", c.column))
		default:
			out.WriteString(text[copied:c.Start()])
		}
		out.WriteString("#" + e.key.seal(value{plain, commentKind}, c.field.Value+":"))
		copied = c.End()
	}
	return out.String() + text[copied:], nil
}

func (e *Encryption) payloadComments(layout *syntax.Layout, root *yaml.Node) []comment {
	var all []comment
	for pair := range slices.Chunk(root.Content, 2) {
		field, values := pair[0], pair[1]
		if !IsPayload(field.Value) || !e.ring.covers(e.policy.rule, field.Value) {
			continue
		}
		below := layout.CommentsAfter(layout.End(values))
		for len(below) > 0 && isAboutWhatFollows(layout, below[len(below)-1], field) {
			below = below[:len(below)-1]
		}
		column := 0
		if syntax.IsBlock(values) {
			column = layout.Column(layout.Start(values.Content[0]))
		}
		for _, c := range slices.Concat(layout.Comments(layout.End(field), layout.End(values)), below) {
			if strings.ContainsFunc(layout.Words(c), func(r rune) bool { return r != '#' && !unicode.IsSpace(r) }) {
				all = append(all, comment{c, field, column})
			}
		}
	}
	return all
}

// disabledEntry matches a line of YAML that an editor has turned into a comment.
var disabledEntry = regexp.MustCompile(`^#*(\s\s|\s*[\w.-]+:\s)`)

// isAboutWhatFollows is for a comment below the last value. It is true unless the comment is indented, or is a disabled entry.
func isAboutWhatFollows(layout *syntax.Layout, c syntax.Comment, field *yaml.Node) bool {
	isIndented := layout.Column(c.Start()) > layout.Column(layout.Start(field))
	return layout.StandsAlone(c) && !isIndented && !disabledEntry.MatchString(layout.Words(c))
}
