package transform

import (
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/validate/content"
)

// maskPlaceholders returns text with each ${placeholder} replaced by what filler makes of its length.
// Flux or a later step fills those in, so no rule for names can judge them.
func maskPlaceholders(text string, filler func(length int) string) string {
	if !strings.Contains(text, "${") {
		return text
	}
	var masked strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "${")
		inside, after, closed := strings.Cut(rest, "}")
		if !closed || strings.ContainsFunc(inside, isInvisible) {
			return masked.String() + text
		}
		masked.WriteString(before + filler(len("${}")+len(inside)))
		text = after
	}
}

// filledIn returns text as if each ${placeholder} held one letter.
func filledIn(text string) string { return maskPlaceholders(text, func(int) string { return "a" }) }

func isInvisible(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }

// nameRule is what Kubernetes asks of the names of a kind.
type nameRule struct {
	longest  int
	problems func(name string) []string
	// form completes the words "at most 63".
	form string
}

const lowerCaseEnds = ", with a letter or digit at each end"

func labelRule() nameRule {
	return nameRule{content.DNS1123LabelMaxLength, content.IsDNS1123Label, "lower-case letters, digits and dashes" + lowerCaseEnds}
}

func subdomainRule(longest int) nameRule {
	return nameRule{longest, content.IsDNS1123Subdomain, "lower-case letters, digits, dashes and dots" + lowerCaseEnds}
}

// loosestRule holds for every kind.
func loosestRule() nameRule {
	return nameRule{content.DNS1123SubdomainMaxLength, content.IsPathSegmentName, "characters, with no slash, percent sign or white space"}
}

func ruleFor(kind groupKind) nameRule {
	// A CronJob leaves room for the suffix that it gives its Jobs, and the name of a Job becomes a label's value.
	const longestCronJob = 52
	switch kind {
	case groupKind{"", "Namespace"}, groupKind{"", "Service"}, groupKind{"apps", "StatefulSet"}:
		return labelRule()
	case groupKind{"batch", "CronJob"}:
		return subdomainRule(longestCronJob)
	case groupKind{"batch", "Job"}:
		return subdomainRule(content.LabelValueMaxLength)
	}
	if kind.group == rbacGroup || kind.group == "certificates.k8s.io" {
		return loosestRule()
	}
	return subdomainRule(content.DNS1123SubdomainMaxLength)
}

func (r nameRule) allows(name string) bool {
	// No real placeholder is so long, and each copy of the name costs memory.
	const longestWithPlaceholders = 1024
	if len(name) > longestWithPlaceholders {
		return false
	}
	name = filledIn(name)
	return name != "" && len(name) <= r.longest && !strings.ContainsFunc(name, isInvisible) && len(r.problems(name)) == 0
}
