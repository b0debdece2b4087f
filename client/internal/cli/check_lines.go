package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

var (
	// secretWords matches any sign that a text holds a Secret, or a patch for one.
	secretWords = regexp.MustCompile(`(?i)\bsecret(list)?\b|secretgen|\bdata\b|stringdata|literals`)
	// secretOnLine matches a line that may hold a whole Secret or its values, as JSON and flow style allow.
	secretOnLine = regexp.MustCompile(`(?i)kind\W+secret|secretgen|stringdata|literals`)
	// keyAlone matches a line that has a key, and no value but a masked one.
	keyAlone = regexp.MustCompile(`^[ \t-]*"?[\w./-]+"?:(\s+"?\*\*\*"?,?)?\s*$`)
)

// sourceLines gives the lines of one text to show under its findings, and never a Secret's value.
type sourceLines struct {
	text    string
	written []string
	// masked is nil if the text cannot be parsed, so that nothing is known of where its Secrets are.
	masked           []string
	mayHoldSecrets   bool
	generatesSecrets bool
}

func (a *app) sourceLinesOf(ctx context.Context, text string) *sourceLines {
	lines := &sourceLines{
		text:             text,
		written:          splitLines(text),
		mayHoldSecrets:   secretWords.MatchString(text),
		generatesSecrets: generatesSecrets(text),
	}
	if masked, err := a.local.MaskSecrets(ctx, text); err == nil {
		lines.masked = splitLines(masked)
	}
	return lines
}

func generatesSecrets(text string) bool { return strings.Contains(strings.ToLower(text), "secretgen") }

// mayBeLiteral reports whether a line of a text that generates Secrets could hold a KEY=VALUE.
func mayBeLiteral(line string) bool { return strings.Contains(line, "=") }

// splitLines counts lines as the service does, for which a lone CR ends one only in a text without LF.
func splitLines(text string) []string {
	text = strings.TrimLeft(text, "\ufeff")
	if !strings.Contains(text, "\n") {
		return strings.Split(text, "\r")
	}
	return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

// lineAt counts from 1. It returns "" for a line that is not there, or is blank.
func lineAt(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimRight(lines[number-1], " \t")
}

// firstColumn returns that of the first character of a line that is not blank.
func (s *sourceLines) firstColumn(number int) int {
	line := lineAt(s.written, number)
	return len(line) - len(strings.TrimLeft(line, " \t")) + 1
}

// safeLine returns the line of a finding, or "" if it might give away a Secret's value.
// Masking goes by where a value stands, and a finding often means that something stands in the wrong place.
func (s *sourceLines) safeLine(f finding) string {
	written := lineAt(s.written, f.line())
	isBroken := s.masked == nil || f.GetCode() == invalidDocumentCode
	if isBroken && s.mayHoldSecrets {
		return ""
	}
	if s.masked == nil {
		return written
	}
	masked := lineAt(s.masked, f.line())
	resourceWords := strings.Fields(strings.ToLower(f.GetResource()))
	isInSecret := masked != written || slices.Contains(resourceWords, "secret")
	looksSecret := secretOnLine.MatchString(written) || s.generatesSecrets && mayBeLiteral(written)
	if (isInSecret || looksSecret) && !keyAlone.MatchString(masked) {
		return ""
	}
	return masked
}
