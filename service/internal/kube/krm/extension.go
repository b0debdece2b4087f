package krm

import (
	"path"
	"slices"
	"strings"
)

// HasManifestExtension reports whether a file's name ends in .yaml, .yml or .json, in any letter case.
func HasManifestExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}
