package sops

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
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

// name returns the key under which the rule is written.
func (r rule) name() string {
	name := [...]string{bySuffix: "encrypted_suffix", byRegex: "encrypted_regex", byComment: "encrypted_comment_regex"}[r.by]
	if r.encrypts {
		return name
	}
	return "un" + name
}

// writtenRule reads the fields of a sops block or a creation rule. sops refuses one with several rules.
func writtenRule(fields map[string]*yaml.Node) (r rule, isSet bool) {
	for r.by = range byComment + 1 {
		for _, r.encrypts = range []bool{true, false} {
			if r.text = spelling(fields[r.name()]); r.text != "" {
				return r, true
			}
		}
	}
	return rule{}, false
}

func ruleOf(fields map[string]*yaml.Node) rule {
	if r, isSet := writtenRule(fields); isSet {
		return r
	}
	return rule{bySuffix, "_unencrypted", false}
}

// covers reports whether a rule encrypts what stands under a top-level key. One that goes by comments, or is too costly, may not.
func (g *Guard) covers(r rule, key string) bool {
	marked, err := g.marks(r, &place{key: key}, nil)
	return err == nil && r.by != byComment && marked == r.encrypts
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
	return g.patterns[regex], g.budget.Reserve(instructions * budget.RegexpInstructionBytes)
}

func ruleTooLarge() error {
	return apierror.Newf(apierror.LimitExceeded, "the regular expression in its sops block is too costly to tell what it encrypts (a fixed limit)")
}

// commentsOn returns the comments that sops ties to an entry of a block collection: those above
// it that are indented no further, and the one on its line, unless that is an inner entry's.
func commentsOn(layout *syntax.Layout, p *place) []string {
	start, inline := layout.Start(p.first), !p.isElement || tree.IsScalar(p.value)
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
