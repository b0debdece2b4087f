// Package manual_test checks the manual's links and its lists of codes. Its examples run in tests/e2e.
package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

const root = "../.."

var (
	fencedCode  = regexp.MustCompile("(?s)```.*?```")
	inlineCode  = regexp.MustCompile("``.*?``|`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	constant    = regexp.MustCompile(`(?:Code|Reason) += "([A-Z_]+)"`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	harness.Check(t, err)
	return string(text)
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern, err)
	}
	return paths
}

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func linksOf(t *testing.T, page string) []string {
	return captures(link, inlineCode.ReplaceAllString(fencedCode.ReplaceAllString(read(t, page), ""), ""))
}

// anchorsOf spells a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, title := range captures(heading, fencedCode.ReplaceAllString(read(t, page), "")) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-"))
	}
	return anchors
}

func TestEveryRelativeLinkAndAnchorResolves(t *testing.T) {
	for _, page := range append(glob(t, "docs/*.md"), filepath.Join(root, "README.md")) {
		for _, target := range linksOf(t, page) {
			if strings.Contains(target, "://") {
				continue
			}
			name, anchor, _ := strings.Cut(target, "#")
			path := page
			if name != "" {
				path = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %s leads to no file", page, target)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, path), anchor) {
				t.Errorf("%s: %s leads to no heading", page, target)
			}
		}
	}
}

func TestTheREADMELeadsToEveryPage(t *testing.T) {
	links := linksOf(t, filepath.Join(root, "README.md"))
	for _, page := range glob(t, "docs/*.md") {
		if name := "docs/" + filepath.Base(page); !slices.Contains(links, name) {
			t.Errorf("the README has no link to %s", name)
		}
	}
}

func TestTheManualHasEveryReasonAndCode(t *testing.T) {
	manual := read(t, filepath.Join(root, "docs/errors.md")) + read(t, filepath.Join(root, "docs/check.md"))
	for _, pattern := range []string{"proto/apierror/*.go", "service/internal/fault/*.go"} {
		var names []string
		for _, path := range glob(t, pattern) {
			names = append(names, captures(constant, read(t, path))...)
		}
		if len(names) == 0 {
			t.Errorf("%s declares no reason or code", pattern)
		}
		for _, name := range names {
			if !strings.Contains(manual, "`"+name+"`") {
				t.Errorf("the manual lacks %s", name)
			}
		}
	}
}
