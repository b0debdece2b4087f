package emit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// typedElsewhere matches what some YAML 1.1 or 1.2 reader takes for a number
// or a date, though tree.PlainTag does not.
var typedElsewhere = regexp.MustCompile(`^(?:` +
	`[-+]?(?:0[xob][0-9a-fA-F_]+|[0-9][0-9_]*(?:\.[0-9_]*)?(?:[eE][-+]?[0-9]+)?|\.[0-9][0-9_]*(?:[eE][-+]?[0-9]+)?)` +
	`|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+(?:\.[0-9_]*)?` +
	// Go's readers drop every underscore, and then let a sign follow the base, as in 0b-1.
	`|0_*[bo]_*[-+][0-9_]+` +
	`|` + timestampPattern +
	`)$`)

const timestampPattern = `[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt \t]+[0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}.*)?`

var timestamp = regexp.MustCompile(`^` + timestampPattern + `$`)

// isPrintable reports whether text needs no escapes. Line feeds pass if lines is set.
func isPrintable(text string, lines bool) bool {
	for _, r := range text {
		if !syntax.IsPrintable(r) && (r != '\n' || !lines) {
			return false
		}
	}
	return true
}

// isPathLike reports whether text has only letters, digits and the punctuation of a path, and starts with no marker or dash.
func isPathLike(text string) bool {
	for _, c := range []byte(text) {
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z'
		if !isLetter && (c < '-' || c > '9') && c != '_' {
			return false
		}
	}
	return text[0] != '-' && !strings.HasPrefix(text, "...")
}

// mayBeTypedElsewhere spares most strings the regular expression.
func mayBeTypedElsewhere(text string) bool {
	const afterYear = 4
	return tree.HasOnlyNumberCharacters(text) || len(text) > afterYear && text[afterYear] == '-'
}

// canBePlain reports whether every YAML reader takes text, unquoted, for that string.
func canBePlain(text string, inFlow bool) bool {
	if tree.PlainTag(text) != tree.StringTag || text == "=" || text == "<<" {
		return false
	}
	first, last := text[0], text[len(text)-1]
	switch {
	case isPathLike(text):
		return first > '9' || !mayBeTypedElsewhere(text) || !typedElsewhere.MatchString(text)
	case strings.IndexByte(" ?:,[]{}#&*!|>'\"%@`", first) >= 0, last == ' ', last == ':',
		first == '-' && (len(text) == 1 || text[1] == ' '),
		strings.HasPrefix(text, "---"), strings.HasPrefix(text, "..."),
		strings.Contains(text, ": "), strings.Contains(text, " #"), strings.Contains(text, "\t"),
		inFlow && strings.ContainsAny(text, ",?[]{}"):
		return false
	case first >= '+' && first <= '9':
		return isPrintable(text, false) && !typedElsewhere.MatchString(text)
	}
	return isPrintable(text, false)
}

func quoteStyle(like *yaml.Node) yaml.Style {
	if like == nil {
		return 0
	}
	return like.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle)
}

// renderKey writes a key, with the quotes of like if it replaces one.
func (w *writer) renderKey(key, like *yaml.Node, inFlow bool) {
	key = tree.Resolve(key)
	if key.Tag == tree.MergeTag || tree.TypeOf(key) != tree.StringType && key.Value != "" {
		w.write(key.Value)
		return
	}
	w.renderString(key.Value, like, inFlow)
}

// renderString writes a string on one line, and reports whether it did so without quotes.
func (w *writer) renderString(text string, like *yaml.Node, inFlow bool) (plain bool) {
	switch style := quoteStyle(like); {
	case style == yaml.SingleQuotedStyle && isPrintable(text, false):
		w.write("'" + strings.ReplaceAll(text, "'", "''") + "'")
	case style != yaml.DoubleQuotedStyle && !w.JSON && canBePlain(text, inFlow):
		w.write(text)
		return true
	default:
		w.doubleQuoted(text)
	}
	return false
}

// doubleQuoted writes a string in the escapes that JSON and YAML share.
func (w *writer) doubleQuoted(text string) {
	w.write(`"`)
	clean := 0
	for i, r := range text {
		if r > '"' && r <= '~' && r != '\\' {
			continue
		}
		if w.err != nil {
			return
		}
		var escape string
		switch r {
		case '"', '\\':
			escape = `\` + string(r)
		case '\n':
			escape = `\n`
		case '\t':
			escape = `\t`
		case '\r':
			escape = `\r`
		default:
			if syntax.IsPrintable(r) {
				continue
			}
			escape = fmt.Sprintf(`\u%04x`, r)
		}
		w.write(text[clean:i])
		w.write(escape)
		clean = i + utf8.RuneLen(r)
	}
	w.write(text[clean:])
	w.write(`"`)
}

func (w *writer) renderFlowScalar(value, like *yaml.Node, style flowStyle) {
	switch kind := tree.TypeOf(value); {
	case kind == tree.StringType && style.json:
		w.doubleQuoted(value.Value)
	case kind == tree.StringType:
		w.customTag(value)
		w.renderString(value.Value, like, true)
	default:
		w.renderLiteral(value)
	}
}

func hasCustomTag(value *yaml.Node) bool {
	isImplied := value.Tag == tree.StringTag || value.Tag == yaml.NodeTagMap || value.Tag == yaml.NodeTagSeq
	return value.Style&yaml.TaggedStyle != 0 && strings.HasPrefix(value.Tag, "!") && !isImplied
}

// customTag writes the tag that a new value brings along, and reports whether it has one.
func (w *writer) customTag(value *yaml.Node) bool {
	if hasCustomTag(value) {
		w.write(value.Tag + " ")
	}
	return hasCustomTag(value)
}

// renderLiteral writes a null, a boolean or a number.
func (w *writer) renderLiteral(value *yaml.Node) {
	switch kind := tree.TypeOf(value); {
	case kind == tree.NullType && (w.JSON || value.Value == ""):
		w.write("null")
	case !w.JSON && (w.Plain || !tree.IsWord(value)):
		w.write(value.Value)
	case kind == tree.BoolType:
		w.write(strconv.FormatBool(tree.IsTrue(value)))
	default:
		number, finite := tree.JSONNumber(value)
		if !finite {
			w.fail(apierror.Newf(apierror.TypeMismatch, "infinity and NaN cannot be written as JSON"))
		}
		w.write(number)
	}
}

// renderLeaf writes a scalar or an empty collection in a block collection, up to the end of its last line.
func (w *writer) renderLeaf(value, like *yaml.Node, comment string, column int) {
	plain := false
	switch tree.TypeOf(value) {
	case tree.StringType:
		w.customTag(value)
		style := quoteStyle(like)
		wantsBlock := style == yaml.LiteralStyle || style == yaml.FoldedStyle || style == 0 && strings.Contains(value.Value, "\n")
		if wantsBlock && canBeBlock(value.Value) {
			w.blockScalar(value.Value, like, comment, column)
			return
		}
		plain = w.renderString(value.Value, like, false)
	case tree.ListType, tree.MapType:
		w.renderFlow(value, flowStyle{})
	default:
		w.renderLiteral(value)
		plain = true
	}
	w.write(comment)
	w.endLine()
	if plain && syntax.IsBlankLine(comment) {
		w.tabColumn = column + 1
	}
}

func canBeBlock(text string) bool {
	content := strings.TrimLeft(text, "\n")
	return strings.TrimSpace(content) != "" && content[0] != '\t' && isPrintable(text, true)
}

// blockScalar writes text as a literal scalar, or as a folded one if like is one.
// The header says how many line breaks text ends in: "|-" none, "|" one, "|+" more.
func (w *writer) blockScalar(text string, like *yaml.Node, comment string, column int) {
	body := strings.TrimRight(text, "\n")
	folded := quoteStyle(like) == yaml.FoldedStyle &&
		body[0] != ' ' && !strings.Contains(body, "\n ") && !strings.Contains(body, "\n\t")
	step := w.blockScalarStep(like, column)
	header := "|"
	if folded {
		header = ">"
	}
	if strings.TrimLeft(body, "\n")[0] == ' ' {
		step = min(step, 9)
		header += strconv.Itoa(step)
	}
	breaks := len(text) - len(body)
	keeps := breaks > 1
	if breaks == 0 {
		header += "-"
	} else if keeps {
		header += "+"
	}
	w.write(header + comment)
	w.newline()
	for line := range strings.Lines(text) {
		if content := strings.TrimSuffix(line, "\n"); content != "" {
			w.spaces(column + step)
			w.write(content)
			// In folded text a line break is spelled as an empty line, but for the last ones.
			body = body[len(content):]
			if folded && body != "" {
				w.newline()
			}
		}
		body = strings.TrimPrefix(body, "\n")
		w.newline()
	}
	w.open = openScalar{active: true, keeps: keeps, column: column}
}

// blockScalarStep returns how far a block scalar is indented: as far as the one that it replaces.
func (w *writer) blockScalarStep(like *yaml.Node, column int) int {
	if like != nil && w.Has(like) && syntax.IsBlockScalar(like) && like.Value != "" && !isSpace(like.Value[0]) {
		first := w.restOfLine(syntax.NextLine(w.Text, w.Body(like)))
		if step := len(first) - len(strings.TrimLeft(first, " ")) - column; step > 0 {
			return step
		}
	}
	return w.fileStyle().Indent
}
