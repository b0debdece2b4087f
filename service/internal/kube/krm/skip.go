package krm

import (
	"errors"
	"regexp"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
)

// Unreadable is a file that was found in a folder, and could not be read.
type Unreadable struct {
	Text string
	Err  error
	// Plain is whether any YAML was wanted, and not only resources.
	Plain bool
	// Found holds the identities that were read before the error.
	Found []ID
}

// WhySkipped says why the file is plainly something else than a manifest. It
// returns "" if the file may be a broken one, which nobody would want to be passed over.
func (u Unreadable) WhySkipped() string {
	const noResources = "it is not a file of Kubernetes resources"
	refusal, ok := errors.AsType[*apierror.Error](u.Err)
	if !ok || refusal.Reason != apierror.InvalidDocument && refusal.Reason != apierror.NotAResourceList {
		return ""
	}
	// The search cannot be cancelled, so it keeps to the start of a very long file.
	const searched = 256 << 10
	start := u.Text[:min(len(u.Text), searched)]
	isYAML := refusal.Reason == apierror.NotAResourceList
	switch {
	case isYAML && !u.hasResources():
		return noResources
	case isYAML:
		// A file with some resources is meant to be edited, so a stray document in it is an error.
		return ""
	case isJSONWithComments(start):
		return "it is JSON with comments"
	case holdsTemplate(start, refusal.Line):
		return "it holds a template"
	case u.Plain, hasHeaderWords(start), strings.Contains(u.Text[len(start):], "apiVersion"):
		return ""
	}
	return noResources
}

func hasHeaderWords(text string) bool {
	return apiVersionWord.MatchString(text) && kindWord.MatchString(text)
}

func (u Unreadable) hasResources() bool {
	for _, id := range u.Found {
		if id.APIVersion != "" && id.Kind != "" && id.Group() != ListGroup {
			return true
		}
	}
	return false
}

var (
	// These ask for no colon, since that may be the very thing that is missing.
	apiVersionWord = regexp.MustCompile(`(?m)(?:^[ \t-]*|[{,][ \t]*)["']?apiVersion\b`)
	kindWord       = regexp.MustCompile(`(?m)(?:^[ \t-]*|[{,][ \t]*)["']?kind\b`)

	jsonOpening = regexp.MustCompile(`^\s*(?:\{[^{]|\[|//|/\*)`)
	// jsonComment matches a text up to a // or /* that is in no string, and in no unquoted URL.
	jsonComment = regexp.MustCompile(`^(?:(?:[^"]|"(?:[^"\\]|\\.)*")*?[\s,{}\[\]])??/[/*]`)

	// entry matches a line's indentation and dashes, its key if it has one, and its value.
	entry = regexp.MustCompile(`^((?:[ \t]|- )*)((?:"[^"]*"|'[^']*'|[^"'#]*?):(?:[ \t]+|$))?(.*)`)
	// quotedString matches a value in quotes, even if it lacks the closing one, or its key lacks the colon.
	quotedString = regexp.MustCompile(`^[^"'\[{]*(?:"(?:[^"\\]|\\.)*"?|'(?:[^']|'')*'?)(?:\s+#.*)?$`)
	// plainString matches a value with no quotes that cannot be inside brackets.
	plainString = regexp.MustCompile(`^[^"'\[{][^,]*$`)
)

func isJSONWithComments(text string) bool {
	return jsonOpening.MatchString(text) && jsonComment.MatchString(text)
}

// holdsTemplate looks for a {{ that breaks the faulty line, or where YAML's own structure should be. One inside a
// string does not count, since manifests carry templates for other programs, as alerting rules do.
func holdsTemplate(text string, faulty int) bool {
	if !strings.Contains(text, "{{") {
		return false
	}
	// Lines that are indented beyond stringAt continue a string. It is -1 outside one.
	number, stringAt := 0, -1
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimRight(line, " \t\r\n")
		content := strings.TrimLeft(line, " \t")
		inString := stringAt >= 0 && len(line)-len(content) > stringAt
		if content == "" || inString || content[0] == '#' {
			continue
		}
		parts := entry.FindStringSubmatch(line)
		indent, key, value := parts[1], parts[2], parts[3]
		if strings.HasPrefix(key, "{{") || strings.HasPrefix(value, "{{") || number == faulty && isBrokenByTemplate(line, value) {
			return true
		}
		stringAt = -1
		if startsString(value) {
			stringAt = len(indent)
			if key == "" {
				// The string is an element, and may go on in the column where it began.
				stringAt--
			}
		}
	}
	return false
}

// isBrokenByTemplate reports whether a {{ may be what is wrong with a faulty line. If the value
// is one string, then the slip is another, such as the line's indent or a missing colon or quote.
func isBrokenByTemplate(line, value string) bool {
	isPlain := plainString.MatchString(value) && !strings.Contains(value, ": ")
	return strings.Contains(line, "{{") && !isPlain && !quotedString.MatchString(value)
}

// startsString reports whether a value may be a string that goes on below, and is no anchor, comment or marker.
func startsString(value string) bool {
	return value != "" && value != "-" && !strings.ContainsAny(value[:1], "&#")
}
