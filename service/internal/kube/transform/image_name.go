package transform

import (
	"regexp"
	"strings"
	"sync"
)

// image is a reference to an image in its three parts, as in name:tag@digest.
type image struct{ name, tag, digest string }

// parseImage splits any text. A colon in a registry's port or in a ${placeholder:=default} starts no tag.
func parseImage(text string) image {
	masked := maskPlaceholders(text, func(length int) string { return strings.Repeat("a", length) })
	var parsed image
	if at := strings.IndexByte(masked, '@'); at >= 0 {
		parsed.digest = text[at+1:]
		text, masked = text[:at], masked[:at]
	}
	if colon := strings.LastIndexByte(masked, ':'); colon > strings.LastIndexByte(masked, '/') {
		parsed.tag = text[colon+1:]
		text = text[:colon]
	}
	parsed.name = text
	return parsed
}

func (i image) String() string {
	text := i.name
	if i.tag != "" {
		text += ":" + i.tag
	}
	if i.digest != "" {
		text += "@" + i.digest
	}
	return text
}

// injectedImage is what Istio replaces with the image of its proxy.
const injectedImage = "auto"

// beginsWithPlaceholder reports whether a name starts with ${X}, $(X), $X or {{ x }}. No real name starts as these do.
func beginsWithPlaceholder(name string) bool {
	return strings.HasPrefix(name, "$") || strings.HasPrefix(name, "{{")
}

const dockerHub = "docker.io"

// fullName returns a name as a container runtime reads it, so nginx is docker.io/library/nginx.
func fullName(name string) string {
	registry, path := cutRegistry(name)
	if registry == dockerHub && !strings.Contains(path, "/") {
		path = "library/" + path
	}
	return registry + "/" + path
}

// fullPrefix is fullName for the start of a name, which ends in a slash.
func fullPrefix(prefix string) string {
	registry, path := cutRegistry(prefix)
	return registry + "/" + path
}

func cutRegistry(name string) (registry, path string) {
	first, rest, found := strings.Cut(name, "/")
	isHost := strings.ContainsAny(first, ".:$") || first == "localhost" || first != strings.ToLower(first)
	switch {
	case !found || !isHost:
		return dockerHub, name
	case first == "index.docker.io":
		return dockerHub, rest
	}
	return first, rest
}

// matcher compiles a pattern when it is first needed, so that no program pays for it at its start.
func matcher(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A(?:` + pattern + `)\z`) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// These are the forms that the OCI's specifications give.
const (
	registryPattern  = `(?:[a-zA-Z0-9](?:[a-zA-Z0-9.-]*[a-zA-Z0-9])?|\[[0-9a-fA-F:]+\])(?::[0-9]+)?`
	componentPattern = `[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*`
	longestImageName = 255
)

var (
	isImageName = matcher(`(?:` + registryPattern + `/)?` + componentPattern + `(?:/` + componentPattern + `)*`)
	isTag       = matcher(`\w[\w.-]{0,127}`)
	isDigest    = matcher(`sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128}|blake3:[0-9a-f]{64}`)
)
