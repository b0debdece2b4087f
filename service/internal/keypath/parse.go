// Package keypath parses paths such as spec.containers[name=web].image, and rewrites trees along them.
package keypath

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/tree"
)

type memberKind uint8

const (
	keyMember   memberKind = iota // a key, in a mapping or in each element of a list
	indexMember                   // a position in a list
	everyMember                   // every element or value
	matchMember                   // the elements whose field key is spelled value
)

type member struct {
	kind       memberKind
	key, value string
	index      int
	optional   bool
	// end is where the member ends in the path's text.
	end int
}

// Path names places in a tree.
type Path struct {
	text    string
	members []member
}

func (p Path) String() string { return p.text }

// Len is the number of members.
func (p Path) Len() int { return len(p.members) }

// Keys returns the path through the given keys.
func Keys(keys ...string) Path {
	var p Path
	for _, key := range keys {
		if p.text != "" {
			p.text += "."
		}
		if strings.ContainsAny(key, "./") {
			p.text += strconv.Quote(key)
		} else {
			p.text += key
		}
		p.members = append(p.members, member{key: key, end: len(p.text)})
	}
	return p
}

// maxMembers is beyond any depth that a parser accepts.
const maxMembers = 10000

type parser struct {
	Path
	pos int
}

// Parse parses a path.
func Parse(text string) (Path, error) {
	p := parser{Path: Path{text: text}}
	if text == "$" || strings.HasPrefix(text, "$.") || strings.HasPrefix(text, "$[") {
		p.pos++
	}
	p.accept('.')
	for len(p.members) < maxMembers {
		m, err := p.member()
		if err != nil {
			return Path{}, err
		}
		m.optional = m.optional || p.accept('?')
		m.end = p.pos
		p.members = append(p.members, m)
		if p.pos == len(text) {
			return p.Path, nil
		}
		if !p.accept('.') && text[p.pos] != '[' {
			return Path{}, p.errorf("expected . or [")
		}
	}
	return Path{}, p.errorf("it has too many members")
}

func (p *parser) errorf(problem string) error { return Invalid(p.text, p.pos, problem) }

// Invalid returns the error for a path whose text has a problem at an offset.
func Invalid(text string, offset int, problem string) error {
	e := apierror.Newf(apierror.InvalidPath, "the path %q is invalid at character %d: %s", text, offset+1, problem)
	e.Path = text
	return e
}

func (p *parser) accept(c byte) bool {
	found := p.pos < len(p.text) && p.text[p.pos] == c
	if found {
		p.pos++
	}
	return found
}

func (p *parser) member() (member, error) {
	if p.accept('[') {
		return p.bracketed()
	}
	word, quoted, err := p.word(".[]")
	if err != nil || quoted {
		return member{key: word}, err
	}
	word, optional := strings.CutSuffix(word, "?")
	m, err := p.unquoted(word)
	m.optional = optional
	return m, err
}

func (p *parser) unquoted(word string) (member, error) {
	switch {
	case word == "":
		return member{}, p.errorf(`a member is empty; write "" for an empty key`)
	case word == "*":
		return member{kind: everyMember}, nil
	case tree.IsDigits(word):
		index, err := strconv.Atoi(word)
		if err != nil {
			index = math.MaxInt
		}
		return member{kind: indexMember, index: index}, nil
	case word[0] == '-' && tree.IsDigits(word[1:]):
		return member{}, p.errorf("an index cannot be negative")
	case strings.TrimFunc(word, unicode.IsSpace) != word:
		return member{}, p.errorf("a key that starts or ends with a space needs quotes")
	}
	return member{key: word}, nil
}

func (p *parser) bracketed() (member, error) {
	word, quoted, err := p.word("=[]")
	m := member{key: word}
	switch {
	case err != nil:
	case !quoted && (word == "" && strings.HasPrefix(p.text[p.pos:], "]") || strings.HasPrefix(word, "?(")):
		return m, p.errorf("write [*] for every element, or [field=value] for some")
	case p.accept('='):
		if !quoted && (word == "" || strings.TrimSpace(word) != word) {
			return m, p.errorf("expected a field's name directly before =")
		}
		m.kind = matchMember
		m.value, _, err = p.word("[]")
	case !quoted:
		m, err = p.unquoted(word)
		if err == nil && m.kind == keyMember && p.pos < len(p.text) {
			err = p.errorf("brackets hold an index, *, a quoted key or field=value")
		}
	}
	if err == nil && !p.accept(']') {
		err = p.errorf("the bracket is not closed")
	}
	return m, err
}

const quotes = "\"'`"

// word reads a quoted string, or text up to one of stops.
func (p *parser) word(stops string) (word string, quoted bool, err error) {
	rest := p.text[p.pos:]
	if rest == "" || strings.IndexByte(quotes, rest[0]) < 0 {
		if end := strings.IndexAny(rest, stops+quotes); end >= 0 {
			rest = rest[:end]
		}
		p.pos += len(rest)
		return rest, false, nil
	}
	var text []byte
	for i := 1; i < len(rest); i++ {
		if rest[i] == rest[0] {
			p.pos += i + 1
			return string(text), true, nil
		}
		if rest[0] == '"' && (strings.HasPrefix(rest[i:], `\"`) || strings.HasPrefix(rest[i:], `\\`)) {
			i++
		}
		text = append(text, rest[i])
	}
	return "", false, p.errorf("the quote is not closed")
}
