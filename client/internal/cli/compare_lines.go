package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// sign begins a line of a section.
type sign string

const (
	plus   sign = "+"
	minus  sign = "-"
	tilde  sign = "~"
	noSign sign = " "
)

// arrow stands between an earlier and a later value.
const arrow = " -> "

// shownLine is one line of a section. Its text may still hold control characters.
type shownLine struct {
	sign sign
	text string
	// isDetail is whether it is a part of a value, below the line that names the place.
	isDetail bool
}

func details(s sign, texts []string) []shownLine {
	lines := make([]shownLine, len(texts))
	for i, text := range texts {
		lines[i] = shownLine{sign: s, text: text, isDetail: true}
	}
	return lines
}

// linesOfChange shows a change on one line if its values fit there, and else with the values below.
func (a *app) linesOfChange(ctx context.Context, change *krmdv1.Change) ([]shownLine, error) {
	s := cmp.Or(map[string]sign{added: plus, removed: minus}[change.GetChange()], tilde)
	place := cmp.Or(change.GetPath(), wholeOf(change))
	switch {
	case change.GetChange() == reordered:
		return []shownLine{{sign: s, text: place + ": (reordered)"}}, nil
	case change.GetBefore() == nil && change.GetAfter() == nil:
		return []shownLine{{sign: s, text: place}}, nil
	}
	heading := []shownLine{{sign: s, text: place + ":"}}
	earlierText, wasString := stringOf(change.GetBefore())
	laterText, isString := stringOf(change.GetAfter())
	if wasString && isString && strings.Contains(earlierText+laterText, "\n") {
		lines, err := a.differingLines(ctx, earlierText, laterText)
		return append(heading, lines...), err
	}
	before, beforeErr := a.show(ctx, change.GetBefore())
	after, afterErr := a.show(ctx, change.GetAfter())
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	if before.isBlock || after.isBlock {
		return slices.Concat(heading, details(minus, before.lines), details(plus, after.lines)), nil
	}
	values := slices.Concat(before.lines, after.lines)
	return []shownLine{{sign: s, text: place + ": " + strings.Join(values, arrow)}}, nil
}

// wholeOf names what a change without a path is about.
func wholeOf(change *krmdv1.Change) string {
	switch {
	case change.GetResource() != "":
		return "(the whole resource)"
	case change.GetLine() > 0:
		return fmt.Sprintf("(the document at line %d)", change.GetLine())
	case change.GetChange() == changed:
		return "(the file, which is not read as YAML)"
	}
	return "(the whole file)"
}

func stringOf(value *krmdv1.Value) (text string, isString bool) {
	if !strings.HasPrefix(value.GetJson(), `"`) {
		return "", false
	}
	err := json.Unmarshal([]byte(value.GetJson()), &text)
	return text, err == nil
}

// shownValue is a value as YAML, in which a string that looks like another type has quotes.
type shownValue struct {
	lines []string
	// isBlock is whether it needs lines of its own.
	isBlock bool
}

// show returns no lines for a missing value.
func (a *app) show(ctx context.Context, value *krmdv1.Value) (shownValue, error) {
	if value == nil {
		return shownValue{}, nil
	}
	text, isString := stringOf(value)
	if strings.Contains(text, "\n") {
		return blockOf(text), nil
	}
	if strings.Contains(text, arrow) {
		// Without quotes, it would be unclear where the earlier value ends.
		return shownValue{lines: []string{strconv.Quote(text)}}, nil
	}
	asYAML, err := a.local.ToYAML(ctx, value)
	lines := strings.Split(strings.TrimSuffix(asYAML, "\n"), "\n")
	// Other scalars and empty collections read the same in both formats.
	isCollection := !isString && lines[0] != value.GetJson() && strings.ContainsAny(value.GetJson(), "{[")
	return shownValue{lines: lines, isBlock: isCollection || len(lines) > 1}, err
}

// blockOf shows a string of several lines as a literal block, whatever characters it holds.
func blockOf(text string) shownValue {
	body, endsInBreak := strings.CutSuffix(text, "\n")
	lines := []string{"|-"}
	if endsInBreak {
		lines = []string{"|"}
	}
	for line := range strings.SplitSeq(body, "\n") {
		lines = append(lines, "  "+line)
	}
	return shownValue{lines: lines, isBlock: true}
}

// differingLines shows the lines in which two strings differ, with a few of those around them.
func (a *app) differingLines(ctx context.Context, earlier, later string) ([]shownLine, error) {
	before, after := linesOfString(earlier, later), linesOfString(later, earlier)
	replacements, err := a.local.CompareLines(ctx, before, after)
	if err != nil {
		return nil, err
	}
	const around = 2
	var lines []shownLine
	next, afterPrevious := 0, 0
	for _, r := range replacements {
		lines = append(lines, abridged(before[next:r.Start], afterPrevious, around)...)
		lines = append(lines, details(minus, r.Removed)...)
		lines = append(lines, details(plus, r.Added)...)
		next, afterPrevious = r.Start+len(r.Removed), around
	}
	return append(lines, abridged(before[next:], afterPrevious, 0)...), nil
}

// linesOfString splits a string. If only the other version ends in a line break, the last line says so, or the change could not be seen.
func linesOfString(text, other string) []string {
	if text == "" {
		return nil
	}
	body, endsInBreak := strings.CutSuffix(text, "\n")
	if !endsInBreak && strings.HasSuffix(other, "\n") {
		body += " (no line break at the end)"
	}
	return strings.Split(body, "\n")
}

// abridged shows the first and the last of some unchanged lines, and counts those between.
func abridged(unchanged []string, first, last int) []shownLine {
	omitted := len(unchanged) - first - last
	if omitted <= 1 {
		return details(noSign, unchanged)
	}
	gap := []string{fmt.Sprintf("(%d unchanged lines)", omitted)}
	return details(noSign, slices.Concat(unchanged[:first], gap, unchanged[first+omitted:]))
}
