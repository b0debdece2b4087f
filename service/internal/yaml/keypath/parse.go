package keypath

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/tree"
)

// maxMembers is beyond any depth that a parser accepts.
const maxMembers = 10000

type parser struct {
	Path
	pos int
	// keyStops holds the characters that end a key without quotes.
	keyStops string
}

// Parse parses a path.
func Parse(text string) (Path, error) {
	if text == "$" {
		return Path{text: text}, nil
	}
	p := parser{Path: Path{text: text}, keyStops: ".[]"}
	return p.path()
}

// Cut parses PATH=REST. The path ends at the first = that is outside its quotes and brackets.
func Cut(text string) (path Path, rest string, err error) {
	p := parser{Path: Path{text: text}, keyStops: ".[]="}
	path, err = p.path()
	if err != nil {
		return Path{}, "", err
	}
	if p.pos == len(text) {
		return Path{}, "", apierror.Newf(apierror.InvalidRequest, "expected a path, then = and a value")
	}
	path.text = text[:p.pos]
	return path, text[p.pos+1:], nil
}

func (p *parser) path() (Path, error) {
	text := p.text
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
		if p.pos == len(text) || text[p.pos] == '=' && strings.Contains(p.keyStops, "=") {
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
	// The dot before a member has been read, so another one makes a search.
	if p.accept('.') {
		return p.search()
	}
	if strings.HasPrefix(p.text[p.pos:], "[+") {
		p.pos += len("[+")
		return p.creatingMatch()
	}
	if p.accept('[') {
		return p.bracketed()
	}
	word, quoted, err := p.key(p.keyStops)
	if err != nil || quoted {
		return member{key: word}, err
	}
	word, optional := strings.CutSuffix(word, "?")
	m, err := p.unquoted(word)
	m.optional = optional
	p.hasStars = p.hasStars || word == "**"
	return m, err
}

func (p *parser) search() (member, error) {
	const problem = "expected a key after .., as in ..image"
	start := p.pos
	if p.accept('.') {
		return member{}, Invalid(p.text, start, problem)
	}
	m, err := p.member()
	if err != nil || m.kind != keyMember {
		return member{}, Invalid(p.text, start, problem)
	}
	m.kind, m.index = searchMember, p.searches
	p.searches++
	return m, nil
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
	start := p.pos
	word, quoted, err := p.word("=[]")
	m := member{key: word}
	switch rest := p.text[p.pos:]; {
	case err != nil:
	case !quoted && (word == "" && strings.HasPrefix(rest, "]") || strings.HasPrefix(word, "?(")):
		return m, p.errorf("write [*] for every element, or [field=value] for some")
	case !quoted && strings.Contains(word, escapedDot):
		p.pos = start
		m, err = p.matchWithQuotedKeys()
	case strings.HasPrefix(rest, "="):
		if !quoted && (word == "" || strings.TrimSpace(word) != word) {
			p.pos++
			return m, p.errorf("expected a field's name directly before =")
		}
		if !quoted && strings.Contains(word, ".") {
			m.field = strings.Split(word, ".")
		}
		err = p.wantedValue(&m)
	case quoted && strings.HasPrefix(rest, "."), !quoted && strings.HasSuffix(word, ".") && strings.IndexAny(rest, quotes) == 0:
		p.pos = start
		m, err = p.matchWithQuotedKeys()
	case !quoted && isFormat(word):
		m.kind = insideMember
	case !quoted:
		m, err = p.unquoted(word)
		if err == nil && m.kind == keyMember && p.pos < len(p.text) {
			err = p.errorf("brackets hold an index, *, a quoted key, field=value, yaml, json or base64")
		}
	}
	if err == nil && !p.accept(']') {
		err = p.errorf("the bracket is not closed")
	}
	return m, err
}

// creatingMatch reads the rest of [+name=web]. Without quotes, a number, true and false keep their types in the element that it adds.
func (p *parser) creatingMatch() (member, error) {
	start := p.pos
	m, err := p.bracketed()
	if err != nil {
		return m, err
	}
	if m.kind != matchMember {
		return m, Invalid(p.text, start, "expected field=value after +, as in [+name=web]")
	}
	m.created = tree.String(m.value)
	isQuoted := strings.IndexByte(quotes, p.text[p.pos-len("]")-1]) >= 0
	if number, err := strconv.Atoi(m.value); !isQuoted && (err == nil && strconv.Itoa(number) == m.value || m.value == "true" || m.value == "false") {
		m.created = tree.Plain(m.value)
	}
	return m, nil
}

// matchWithQuotedKeys reads a match such as labels."x.io/y"=a or labels.x\.io/y=a.
func (p *parser) matchWithQuotedKeys() (member, error) {
	var m member
	for more := true; more; more = p.accept('.') {
		key, _, err := p.key(".=[]")
		if err != nil {
			return m, err
		}
		m.field = append(m.field, key)
	}
	err := p.wantedValue(&m)
	return m, err
}

// wantedValue reads the end of a match, from its = on.
func (p *parser) wantedValue(m *member) (err error) {
	if !p.accept('=') {
		return p.errorf("expected = and a value")
	}
	m.kind = matchMember
	m.value, _, err = p.word("[]")
	return err
}

const quotes = "\"'`"

// escapedDot is a dot inside a key without quotes.
const escapedDot = `\.`

// key is word for a key, where stops has the dot.
func (p *parser) key(stops string) (key string, quoted bool, err error) {
	start := p.pos
	key, quoted, err = p.word(stops)
	if err != nil || quoted {
		return key, quoted, err
	}
	for p.pos > start && strings.HasPrefix(p.text[p.pos-1:], escapedDot) {
		p.pos++
		p.until(stops)
	}
	return strings.ReplaceAll(p.text[start:p.pos], escapedDot, "."), false, nil
}

// until reads the text up to a quote or one of stops.
func (p *parser) until(stops string) string {
	rest := p.text[p.pos:]
	if end := strings.IndexAny(rest, stops+quotes); end >= 0 {
		rest = rest[:end]
	}
	p.pos += len(rest)
	return rest
}

// word reads a quoted string, or text up to one of stops.
func (p *parser) word(stops string) (word string, quoted bool, err error) {
	rest := p.text[p.pos:]
	if rest == "" || strings.IndexByte(quotes, rest[0]) < 0 {
		return p.until(stops), false, nil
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
