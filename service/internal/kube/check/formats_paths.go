package check

import (
	"path"
	"slices"
	"strings"
)

// pathFormats returns the formats of paths to files, and to the fields of a pod.
func pathFormats() map[string]format {
	const oneEntry = "metadata.labels['KEY'], metadata.annotations['KEY']"
	ofMetadata := []string{"metadata.name", "metadata.namespace", "metadata.uid"}
	forFile := slices.Concat(ofMetadata, []string{"metadata.labels", "metadata.annotations"})
	forVariable := slices.Concat(ofMetadata, []string{
		"spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs",
	})
	return map[string]format{
		"absolute-path": textFormat("a path that begins with /", path.IsAbs),
		"downward-path": textFormat("a path with no .. in it", isDownward),
		"relative-path": textFormat("a relative path with no .. in it", isRelative),
		"file-path": textFormat("a relative path with no .. in it", func(text string) bool {
			return isRelative(text) && !strings.HasPrefix(text, "..")
		}),
		"field-for-file": textFormat(oneEntry+", "+listOf(forFile, "or"), func(text string) bool {
			return slices.Contains(forFile, text) || isEntryOfMetadata(text)
		}),
		"field-for-variable": textFormat(oneEntry+", "+listOf(forVariable, "or"), func(text string) bool {
			// The server still takes the first name that spec.nodeName had.
			return slices.Contains(forVariable, text) || isEntryOfMetadata(text) || text == "spec.host"
		}),
	}
}

func isDownward(text string) bool { return !strings.Contains("/"+text+"/", "/../") }

func isRelative(text string) bool { return !path.IsAbs(text) && isDownward(text) }

// isEntryOfMetadata reports whether a path is that of one label or annotation.
func isEntryOfMetadata(text string) bool {
	mapping, rest, _ := strings.Cut(text, "['")
	key, isClosed := strings.CutSuffix(rest, "']")
	switch mapping {
	case "metadata.labels":
		return isClosed && isQualifiedName(key)
	case "metadata.annotations":
		return isClosed && isQualifiedName(strings.ToLower(key))
	}
	return false
}
