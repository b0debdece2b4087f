package admission

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// operation is a step of an RFC 6902 patch.
type operation struct {
	Op    string           `json:"op"`
	Path  jsontext.Pointer `json:"path"`
	Value jsontext.Value   `json:"value,omitzero"`
}

// diff appends the operations that turn before into after. Edits keep all other
// bytes, so comparing text finds what changed. A list is replaced whole.
func diff(path jsontext.Pointer, before, after jsontext.Value, patch []operation) ([]operation, error) {
	// Each level parses all that is below it again, so anything deeper than this is replaced whole.
	const deepest = 8
	if bytes.Equal(before, after) {
		return patch, nil
	}
	if before.Kind() != '{' || after.Kind() != '{' || strings.Count(string(path), "/") == deepest {
		// On an object's member, add also replaces.
		return append(patch, operation{Op: "add", Path: path, Value: after}), nil
	}
	var old, current map[string]jsontext.Value
	err := errors.Join(json.Unmarshal(before, &old), json.Unmarshal(after, &current))
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(old)) {
		if current[key] == nil {
			patch = append(patch, operation{Op: "remove", Path: path.AppendToken(key)})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(current)) {
		patch, err = diff(path.AppendToken(key), old[key], current[key], patch)
		if err != nil {
			return nil, err
		}
	}
	return patch, nil
}
