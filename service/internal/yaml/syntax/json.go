package syntax

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

const jsonSpace = " \t\r\n"

// LooksLikeJSON reports whether text is a JSON object or array, duplicate keys apart.
func LooksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, jsonSpace)
	return text != "" && (text[0] == '{' || text[0] == '[') &&
		jsontext.Value(bytesOf(text)).IsValid(jsontext.AllowDuplicateNames(true))
}

// IsObjectStream reports whether text is two or more JSON objects in a row, as `jq -c` writes them and kubectl reads them.
func IsObjectStream(text string) bool {
	count, end := 0, 0
	for span := range Objects(text) {
		count, end = count+1, span.End
	}
	return count > 1 && strings.Trim(text[end:], jsonSpace) == ""
}

// Objects iterates over the JSON objects with which text begins.
func Objects(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		if !strings.HasPrefix(strings.TrimLeft(text, jsonSpace), "{") {
			return
		}
		decoder := jsontext.NewDecoder(bytes.NewBuffer(bytesOf(text)), jsontext.AllowDuplicateNames(true))
		span := Span{Line: 1}
		for decoder.PeekKind() == '{' {
			object, err := decoder.ReadValue()
			if err != nil {
				return
			}
			end := int(decoder.InputOffset())
			start := end - len(object)
			span = Span{Start: start, End: end, Line: span.Line + strings.Count(text[span.Start:start], "\n")}
			if !yield(span) {
				return
			}
		}
	}
}

// explainJSON says what is wrong with text that is not one valid JSON value. It quotes nothing of it but a key.
func explainJSON(src Source) error {
	if line, _ := findConflict(src.Text); line > 0 {
		return fault.At(src.Line+line-1, apierror.InvalidDocument, "invalid JSON: %s", conflictMarkers)
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytesOf(src.Text)))
	err := decoder.SkipValue()
	offset, problem := int(decoder.InputOffset()), "more text follows the value"
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, problem = jsonSlip(decoder, src.Text, int(syntactic.ByteOffset))
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			offset, problem = int(syntactic.ByteOffset), "the key \""+syntactic.JSONPointer.LastToken()+"\" appears twice"
		case decoder.StackDepth() >= 10000:
			return fault.At(src.lineAt(offset), apierror.LimitExceeded, "the nesting is too deep (the limit max-depth)")
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		offset, problem = len(src.Text), "the text ends too early"
	}
	return fault.At(src.lineAt(offset), apierror.InvalidDocument, "invalid JSON: %s", problem)
}

// jsonSlip returns the place and the cause of the error that a decoder has met at an offset.
func jsonSlip(decoder *jsontext.Decoder, text string, offset int) (at int, cause string) {
	const unexplained = "bad syntax or encoding"
	if offset >= len(text) {
		return offset, unexplained
	}
	// The decoder's own offset is the end of the last good token.
	lastEnd := min(int(decoder.InputOffset()), offset)
	between, rest := strings.Trim(text[lastEnd:offset], jsonSpace), text[offset:]
	next := strings.TrimLeft(strings.TrimPrefix(between+rest[:1], ","), jsonSpace)
	kind, tokens := decoder.StackIndex(decoder.StackDepth())
	switch {
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		return offset, slashComment
	case isBreak(rest[0]) && strings.Contains(between, `"`):
		return offset, openQuote
	case between == "" && next == "", between == "," && strings.ContainsAny(next, ",]}"):
		return lastEnd, spareComma
	case between != "" || tokens == 0:
		return offset, unexplained
	case kind == '{' && tokens%2 == 1:
		return lastEnd, missingColon
	case strings.ContainsAny(next, "]}"):
		return offset, wrongBracket
	}
	return lastEnd, missingComma
}

// Value parses the JSON of a free-form field of a request. Its nodes have no origins, and outlive any parser.
func Value(b *budget.Budget, text string) (*yaml.Node, error) {
	parsed, err := NewParser(b).Parse(Source{Text: text, Line: 1, JSON: true})
	if err != nil {
		return nil, InRequest(err)
	}
	return parsed.Root, detach(parsed.Root)
}

// InRequest makes an error about a text one about the request that brought it.
func InRequest(err error) error {
	return fault.Amend(err, func(e *apierror.Error) {
		e.Line = 0
		if e.Reason == apierror.InvalidDocument {
			e.Reason = apierror.InvalidRequest
		}
	})
}

func detach(n *yaml.Node) error {
	tree.ForgetText(n)
	if n.Tag == tree.FloatTag && tree.PlainTag(n.Value) == tree.StringTag {
		return fault.Request("a number is too large for Kubernetes to read")
	}
	for _, child := range n.Content {
		if err := detach(child); err != nil {
			return err
		}
	}
	return nil
}
