package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const invalidDocumentCode = "INVALID_DOCUMENT"

// checkCodes says what each code of check stands for.
func checkCodes() map[string]string {
	return map[string]string{
		invalidDocumentCode: "A file has bad syntax, a repeated key, or a document that is no resource.",
		"UNKNOWN_FIELD":     "A resource has a field that its kind does not have.",
		"WRONG_TYPE":        "A value has another type than its field.",
		"MISSING_FIELD":     "A required field is missing.",
		"INVALID_VALUE":     "A cluster would refuse a value.",
		"REMOVED_API":       "An API version is no longer served.",
		"DUPLICATE":         "A file or a kustomization has one resource twice.",
		"BROKEN_REFERENCE":  "A kustomization names a path that it cannot read.",
		"RULE":              "A rule fails, or cannot be evaluated.",
		"UNKNOWN_KIND":      "A kind has no known schema, so its fields are not checked.",
		"NOT_ENCRYPTED":     "A Secret is in the clear.",
	}
}

// refuseUnknownCodes keeps a misspelt code of --allow from passing unnoticed.
func refuseUnknownCodes(allowed []string) error {
	known := slices.Sorted(maps.Keys(checkCodes()))
	for _, code := range allowed {
		if !slices.Contains(known, code) {
			return fmt.Errorf("--allow has the unknown code %q; check takes %s", code, strings.Join(known, ", "))
		}
	}
	return nil
}
