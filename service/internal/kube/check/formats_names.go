package check

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
)

// validator is one of apimachinery's. Their own words are long, and quote regular expressions, so a format has its own.
type validator func(text string) (problems []string)

func (v validator) accepts(text string) bool { return len(v(text)) == 0 }

func validated(wanted string, v validator) format { return textFormat(wanted, v.accepts) }

func isSubdomain(text string) bool { return validator(validation.IsDNS1123Subdomain).accepts(text) }

func isQualifiedName(text string) bool { return validator(validation.IsQualifiedName).accepts(text) }

func isIdentifier(text string) bool { return validator(validation.IsDNS1035Label).accepts(text) }

// inAnyCase returns a test that takes upper-case letters wherever another takes lower-case ones.
func inAnyCase(fits func(text string) bool) func(text string) bool {
	return func(text string) bool { return fits(strings.ToLower(text)) }
}

// nameFormats returns the formats of names and keys.
func nameFormats() map[string]format {
	const (
		alphanumericEnds = ", beginning and ending with a letter or digit"
		subdomain        = "at most 253 lower-case letters, digits, - and ." + alphanumericEnds
		qualifiedName    = "at most 63 letters, digits, -, _ and ." + alphanumericEnds + ", after an optional domain and /"
	)
	return map[string]format{
		"dns-label":                  validated("at most 63 lower-case letters, digits and -"+alphanumericEnds, validation.IsDNS1123Label),
		"dns-subdomain":              textFormat(subdomain, isSubdomain),
		"dns-subdomain-prefix":       textFormat(subdomain, isSubdomainPrefix),
		"qualified-name":             textFormat(qualifiedName, isQualifiedName),
		"qualified-name-in-any-case": textFormat(qualifiedName, inAnyCase(isQualifiedName)),
		"label-value":                validated("empty, or at most 63 letters, digits, -, _ and ."+alphanumericEnds, validation.IsValidLabelValue),
		"path-segment":               validated("a name without / and %, and neither . nor ..", content.IsPathSegmentName),
		"path-segment-prefix":        validated("without / and %", content.IsPathSegmentPrefix),
		"config-key":                 validated("at most 253 letters, digits, -, _ and .", validation.IsConfigMapKey),
		"variable-name":              validated("printable ASCII characters other than =", validation.IsRelaxedEnvVarName),
		"identifier":                 textFormat("at most 63 lower-case letters, digits and -, beginning with a letter and not ending with -", isIdentifier),
		"kind":                       textFormat("at most 63 letters, digits and -, beginning with a letter and not ending with -", inAnyCase(isIdentifier)),
		"api-version":                textFormat("a version such as v1, after an optional group and /", isAPIVersion),
		"driver-name":                textFormat("at most 63 letters, digits, - and ."+alphanumericEnds, inAnyCase(isDriverName)),
		"finalizer":                  textFormat("a name after a domain and /, or one of Kubernetes' own finalizers", isFinalizer),
		"sysctl":                     textFormat("the name of a kernel parameter, such as net.core.somaxconn", isSysctl),
		"limit-type":                 textFormat("Container, Pod, PersistentVolumeClaim, or a name after a domain and /", isLimitType),
	}
}

// isSubdomainPrefix allows a dash at the end, as the server does where a name may yet get a suffix.
func isSubdomainPrefix(text string) bool {
	return isSubdomain(text) || strings.HasSuffix(text, "-") && isSubdomain(strings.TrimSuffix(text, "-")+"a")
}

func isAPIVersion(text string) bool {
	group, version, hasGroup := strings.Cut(text, "/")
	if !hasGroup {
		return isIdentifier(text)
	}
	return (group == "" || isSubdomain(group)) && isIdentifier(version)
}

func isDriverName(text string) bool {
	return len(text) <= validation.DNS1123LabelMaxLength && isSubdomain(text)
}

func isFinalizer(text string) bool {
	return strings.Contains(text, "/") || slices.Contains([]string{"kubernetes", "orphan", "foregroundDeletion"}, text)
}

var sysctlName = regexp.MustCompile(`^[a-z0-9]([-_a-z0-9]*[a-z0-9])?([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)*$`)

func isSysctl(text string) bool {
	return len(text) <= validation.DNS1123SubdomainMaxLength && sysctlName.MatchString(text)
}

func isLimitType(text string) bool {
	return hasDomain(text) || slices.Contains([]string{"Container", "Pod", "PersistentVolumeClaim"}, text)
}

// hasDomain reports whether a text is a qualified name with its optional domain.
func hasDomain(text string) bool { return strings.Contains(text, "/") && isQualifiedName(text) }
