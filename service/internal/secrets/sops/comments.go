package sops

import (
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// Beside a Secret's value, people note its plain text or the value that it replaced. So those comments are encrypted too.

// comment is one that stands under data or stringData.
type comment struct {
	// start is the offset of the #, and end that of the line break.
	start, end int
	field      *yaml.Node
	// column is that of the field's entries, or 0 if they stand in brackets.
	column int
}

// HasComments reports whether there are comments among the values of a Secret. root was parsed from text.
func HasComments(text string, root *yaml.Node) bool { return len(payloadComments(text, root)) > 0 }

// EndsInDisabledEntry reports whether the text below a Secret has a comment that looks like one more of its values.
func EndsInDisabledEntry(root *yaml.Node, below string) bool {
	pairs := tree.Pairs(root)
	if len(pairs) == 0 || !IsPayload(pairs[len(pairs)-2].Value) {
		return false
	}
	for line := range strings.Lines(below) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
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

// EncryptComments returns text with the comments among the values of a Secret encrypted. root was parsed from text.
// sops decrypts only those that it finds among the entries, so the others move there:
//
//	data: # a         data:
//	  x: eA== # b       #ENC[a]
//	# c           =>    x: eA== #ENC[b]
//	                    #ENC[c]
func (k *Key) EncryptComments(env *edit.Env, text string, root *yaml.Node) (string, error) {
	var out strings.Builder
	copied := 0
	for _, c := range payloadComments(text, root) {
		plain := text[c.start+len("#") : c.end]
		if err := env.Charge(tree.Weight{Bytes: c.column + sealedBytes(plain)}); err != nil {
			return "", err
		}
		line := lineStart(text, c.start)
		before := strings.TrimRight(text[copied:c.start], " \t")
		if isCiphertext(plain) {
			opened, isOwn := k.former.open(plain, c.field.Value+":")
			if !isOwn {
				// Its key went with the old values, so nobody could read it again.
				out.WriteString(strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r"))
				copied = c.end
				continue
			}
			plain = opened
		}
		switch {
		case c.column > 0 && line <= tree.Origin(c.field):
			out.WriteString(before + emit.LineEnding(text) + strings.Repeat(" ", c.column))
		case c.column > 0 && strings.HasSuffix(before, "\n"):
			out.WriteString(before + strings.Repeat(" ", c.column))
		default:
			out.WriteString(text[copied:c.start])
		}
		out.WriteString("#" + k.seal(plain, c.field.Value+":", "comment"))
		copied = c.end
	}
	return out.String() + text[copied:], nil
}

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func payloadComments(text string, root *yaml.Node) []comment {
	var all []comment
	for i := 0; i < len(root.Content); i += 2 {
		field, values := root.Content[i], root.Content[i+1]
		if !IsPayload(field.Value) {
			continue
		}
		finder := commentFinder{text: text, found: all, like: comment{field: field}}
		if len(values.Content) > 0 && values.Style&yaml.FlowStyle == 0 {
			first := tree.Origin(values.Content[0])
			finder.like.column = first - lineStart(text, first)
		}
		_, finder.at = emit.ValueSpan(text, field)
		finder.passOver(values)
		among := len(finder.found)
		finder.collect(finder.nextWord())
		all = finder.found
		for len(all) > among && all[len(all)-1].isAboutWhatFollows(text) {
			all = all[:len(all)-1]
		}
	}
	return all
}

// disabledEntry matches a line of YAML that an editor has turned into a comment.
var disabledEntry = regexp.MustCompile(`^#+(\s\s|\s*[\w.-]+:\s)`)

// isAboutWhatFollows is for a comment below the last value. It is true unless the comment is indented, or is a disabled entry.
func (c comment) isAboutWhatFollows(text string) bool {
	indent := text[lineStart(text, c.start):c.start]
	fieldColumn := tree.Origin(c.field) - lineStart(text, tree.Origin(c.field))
	return len(indent) <= fieldColumn && strings.TrimSpace(indent) == "" && !disabledEntry.MatchString(text[c.start:c.end])
}

// commentFinder takes each # outside a scalar for the start of a comment.
type commentFinder struct {
	text  string
	at    int
	like  comment
	found []comment
}

// passOver moves to the end of the last scalar in n.
func (f *commentFinder) passOver(n *yaml.Node) {
	for _, child := range n.Content {
		f.passOver(child)
	}
	if n.Kind == yaml.ScalarNode && n.Value != "" {
		start, end := emit.ValueSpan(f.text, n)
		f.collect(start)
		f.at = max(f.at, end)
	} else if n.Kind == yaml.ScalarNode && n.Style != 0 {
		// An empty string has a tag, quotes or a header, and none of those holds a #.
		f.collect(tree.Origin(n))
		f.at = max(f.at, f.endOfWord(tree.Origin(n)))
	}
}

func (f *commentFinder) endOfWord(at int) int {
	if length := strings.IndexAny(f.text[at:], " \t\r\n,}"); length >= 0 {
		return at + length
	}
	return len(f.text)
}

// nextWord returns the offset of the next thing that is neither punctuation nor a comment.
func (f *commentFinder) nextWord() int {
	rest := f.text[f.at:]
	for {
		rest = strings.TrimLeft(rest, " \t\r\n:,{}[]")
		if !strings.HasPrefix(rest, "#") {
			return len(f.text) - len(rest)
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
}

// collect moves on to limit, and notes the comments on the way.
func (f *commentFinder) collect(limit int) {
	for f.at < limit {
		offset := strings.IndexByte(f.text[f.at:limit], '#')
		if offset < 0 {
			f.at = limit
			return
		}
		c := f.like
		c.start = f.at + offset
		line, _, _ := strings.Cut(f.text[c.start:], "\n")
		c.end = c.start + len(strings.TrimSuffix(line, "\r"))
		f.at = c.end
		if strings.Trim(line, "# \t\r") != "" {
			f.found = append(f.found, c)
		}
	}
}
