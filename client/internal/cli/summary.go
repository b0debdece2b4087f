package cli

import (
	"fmt"
	"strings"
)

// summaryOf says in one line what --in-place has written. skipped counts the files that were passed over without a warning.
func summaryOf(changes []change, skipped int) string {
	paths := map[string][]string{}
	for _, c := range changes {
		switch {
		case c.added:
			paths["added"] = append(paths["added"], c.path)
		case c.removed:
			paths["removed"] = append(paths["removed"], c.path)
		default:
			paths["changed"] = append(paths["changed"], c.path)
		}
	}
	var parts []string
	for _, verb := range []string{"changed", "added", "removed"} {
		switch count := len(paths[verb]); {
		case count == 1:
			parts = append(parts, verb+" "+paths[verb][0])
		case count > 1:
			parts = append(parts, verb+" "+counted(count, "file"))
		}
	}
	summary := strings.Join(parts, ", ")
	if summary == "" {
		summary = "changed nothing"
	}
	if skipped > 0 {
		summary += fmt.Sprintf("; skipped %s (see --show-skipped)", counted(skipped, "file"))
	}
	return summary
}
