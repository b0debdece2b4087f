package check

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// networkFormats returns the formats of addresses, hosts and URLs.
func networkFormats() map[string]format {
	const cidr = "a range of addresses, such as 10.0.0.0/8"
	return map[string]format{
		"ip":                textFormat("an IP address", isIP),
		"not-ip":            textFormat("a name, not an IP address", func(text string) bool { return !isIP(text) }),
		"cluster-ip":        textFormat("an IP address or None", func(text string) bool { return text == "None" || isIP(text) }),
		"reachable-ip":      textFormat("an IP address that is not unspecified, loopback or link-local", isReachableIP),
		"cidr":              textFormat(cidr, isCIDR),
		"padded-cidr":       textFormat(cidr, func(text string) bool { return isCIDR(strings.TrimSpace(text)) }),
		"port-name":         validated("at most 15 lower-case letters, digits and -, with a letter among them", validation.IsValidPortName),
		"header-name":       validated("letters, digits and -", validation.IsHTTPHeaderName),
		"host":              textFormat("a domain in lower case, which may begin with *.", isHost),
		"external-name":     textFormat("a domain in lower case", func(text string) bool { return isSubdomain(strings.TrimSuffix(text, ".")) }),
		"search-domain":     textFormat("a domain in lower case", isSearchDomain),
		"two-part-domain":   textFormat("a domain in lower case with at least one dot", isDomainWithDots(1)),
		"three-part-domain": textFormat("a domain in lower case with at least two dots", isDomainWithDots(2)),
		"domain-and-path":   textFormat("a domain and a path, such as example.com/controller", isDomainAndPath),
		"clean-url-path":    textFormat("a path with no //, no %2F, and no segment that is . or ..", isCleanURLPath),
		"webhook-url":       textFormat("an https URL with no user, query or fragment", isWebhookURL),
		"webhook-path":      textFormat("a path that begins with /, with lower-case letters, digits, - and . in each segment", isWebhookPath),
	}
}

// isIP takes leading zeros, as all but the newest servers do. So does isCIDR.
func isIP(text string) bool {
	return len(validation.IsValidIPForLegacyField(nil, text, false, nil)) == 0
}

func isCIDR(text string) bool {
	return len(validation.IsValidCIDRForLegacyField(nil, text, false, nil)) == 0
}

func isReachableIP(text string) bool {
	address, err := netip.ParseAddr(text)
	if err != nil {
		return isIP(text)
	}
	return !address.IsUnspecified() && !address.IsLoopback() && !address.IsLinkLocalUnicast() && !address.IsLinkLocalMulticast()
}

func isHost(text string) bool { return isSubdomain(strings.TrimPrefix(text, "*.")) }

func isSearchDomain(text string) bool {
	return text == "." || validator(validation.IsDNS1123SubdomainWithUnderscore).accepts(strings.TrimSuffix(text, "."))
}

func isDomainWithDots(least int) func(text string) bool {
	return func(text string) bool { return isSubdomain(text) && strings.Count(text, ".") >= least }
}

func isDomainAndPath(text string) bool { return len(validation.IsDomainPrefixedPath(nil, text)) == 0 }

func isCleanURLPath(text string) bool {
	hasDotSegment := strings.Contains(text+"/", "/./") || strings.Contains(text+"/", "/../")
	return !hasDotSegment && !strings.Contains(text, "//") && !strings.Contains(strings.ToUpper(text), "%2F")
}

func isWebhookURL(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil {
		return false
	}
	return parsed.Scheme == "https" && parsed.Host != "" && parsed.User == nil && parsed.RawQuery == "" && parsed.Fragment == ""
}

func isWebhookPath(text string) bool {
	rest, isAbsolute := strings.CutPrefix(text, "/")
	if rest == "" {
		return true
	}
	segments := strings.Split(strings.TrimSuffix(rest, "/"), "/")
	return isAbsolute && !slices.ContainsFunc(segments, func(segment string) bool { return !isSubdomain(segment) })
}
