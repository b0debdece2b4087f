package sops

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/yaml/expr"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// rule says which values sops encrypts. A key is marked by its name or by a comment, and its mark holds for all below it.
type rule struct {
	by   markKind
	text string
	// encrypts is whether the marked values are the encrypted ones, or else all the others are.
	encrypts bool
}

type markKind uint8

const (
	bySuffix markKind = iota
	byRegex
	byComment
)

// ruleOf reads the fields of a sops block. sops refuses a block with several rules.
func ruleOf(fields map[string]*yaml.Node) rule {
	names := [...]string{bySuffix: "encrypted_suffix", byRegex: "encrypted_regex", byComment: "encrypted_comment_regex"}
	for by := range markKind(len(names)) {
		if text := spelling(fields[names[by]]); text != "" {
			return rule{by, text, true}
		}
		if text := spelling(fields["un"+names[by]]); text != "" {
			return rule{by, text, false}
		}
	}
	return rule{bySuffix, "_unencrypted", false}
}

// marks reports whether a rule marks an entry, given its key and the comments on it. An element of a list has no key.
func (g *Guard) marks(r rule, at *place, comments []string) (bool, error) {
	switch r.by {
	case bySuffix:
		return !at.isElement && strings.HasSuffix(at.key, r.text), nil
	case byRegex:
		if at.isElement {
			return false, nil
		}
		return g.matches(r.text, at.key)
	}
	for _, comment := range comments {
		if marked, err := g.matches(r.text, comment); marked || err != nil {
			return marked, err
		}
	}
	return false, nil
}

// pattern is a compiled regular expression. One that does not compile is nil, and matches nothing, as in sops.
type pattern struct {
	*regexp.Regexp
	instructions int
}

func (g *Guard) matches(regex, text string) (bool, error) {
	// A match cannot be cancelled, and takes at worst a step for each instruction and byte.
	const mostSteps = 10_000_000
	p, err := g.compile(regex)
	switch {
	case err != nil || p.Regexp == nil:
		return false, err
	case p.instructions*len(text) > mostSteps:
		return false, ruleTooLarge()
	}
	return p.MatchString(text), nil
}

func (g *Guard) compile(regex string) (pattern, error) {
	const bytesPerInstruction = 100
	g.mu.Lock()
	defer g.mu.Unlock()
	if p, known := g.patterns[regex]; known {
		return p, nil
	}
	instructions, err := expr.RegexSize(regex)
	if errors.Is(err, expr.ErrLargeRegex) {
		return pattern{}, ruleTooLarge()
	}
	compiled, _ := regexp.Compile(regex)
	g.patterns[regex] = pattern{compiled, instructions}
	return g.patterns[regex], g.budget.Reserve(instructions * bytesPerInstruction)
}

func ruleTooLarge() error {
	return apierror.Newf(apierror.LimitExceeded, "the regular expression in its sops block is too costly to tell what it encrypts (a fixed limit)")
}

// commentsOn returns the comments that sops ties to the entry of a block collection that begins with a node:
// those above it that are indented no further, and, if inline is set, the one on its line.
func commentsOn(layout *syntax.Layout, first *yaml.Node, inline bool) []string {
	start := layout.Start(first)
	below := syntax.LineStart(layout.Text, start)
	if strings.Trim(layout.Text[below:start], " -") != "" {
		return nil
	}
	column := start - below
	var comments []string
	if c, found := layout.CommentOnLine(start); found && inline {
		comments = append(comments, layout.Words(c))
	}
	for _, c := range slices.Backward(layout.Comments(0, below)) {
		if !syntax.IsBlankLine(layout.Text[c.End():below]) || !layout.StandsAlone(c) || layout.Column(c.Start()) > column {
			break
		}
		comments = append(comments, layout.Words(c))
		below = c.Start()
	}
	return comments
}
