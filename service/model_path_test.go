package service_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// modelPath is a path on plain data. Its members are keys, indexes and wildcards.
type modelPath []any

type (
	wildcard struct{}
	// absent is the value of a place where nothing stands.
	absent struct{}
)

// pathMode says what an action does about a missing member.
type pathMode int

const (
	creates pathMode = iota
	inserts
	requires
	ignores
)

func (p modelPath) with(member any) modelPath { return append(slices.Clip(p), member) }

func (p modelPath) String() string {
	text := "$"
	for _, member := range p {
		switch member := member.(type) {
		case string:
			text += `."` + member + `"`
		case int:
			text += fmt.Sprintf("[%d]", member)
		case wildcard:
			text += "[*]"
		}
	}
	return text
}

func (p modelPath) pointer() string {
	var text strings.Builder
	for _, member := range p {
		fmt.Fprintf(&text, "/%v", member)
	}
	return text.String()
}

func isUnset(value any) bool { return value == nil || value == absent{} }

func equalTo(value any) func(any) bool {
	return func(other any) bool { return reflect.DeepEqual(value, other) }
}

// rewrite returns a copy of node with change applied at each place on the path, as the manual describes it.
func (p modelPath) rewrite(node any, mode pathMode, change func(old any) (any, apierror.Reason)) (any, apierror.Reason) {
	if len(p) == 0 {
		return change(node)
	}
	fields, isMap := node.(map[string]any)
	elements, isList := node.([]any)
	key, isKey := p[0].(string)
	index, isIndex := p[0].(int)
	switch {
	case isKey && isList:
		if slices.ContainsFunc(elements, func(element any) bool { return reflect.ValueOf(element).Kind() != reflect.Map }) {
			return nil, anyReason
		}
		return slices.Concat(modelPath{wildcard{}}, p).rewrite(node, mode, change)
	case isKey && (isMap || isUnset(node)):
		old, found := fields[key]
		switch {
		case !found && mode == requires:
			return nil, apierror.KeyNotFound
		case !found && mode == ignores:
			return node, ""
		case !found:
			old = absent{}
		}
		value, reason := p[1:].rewrite(old, mode, change)
		changed := map[string]any{}
		maps.Copy(changed, fields)
		changed[key] = value
		maps.DeleteFunc(changed, func(_ string, value any) bool { return value == absent{} })
		return changed, reason
	case isIndex && isList:
		return p.rewriteElement(elements, index, mode, change)
	case p[0] == wildcard{} && isList:
		changed := []any{}
		for _, element := range elements {
			value, reason := p[1:].rewrite(element, mode, change)
			if reason != "" {
				return nil, reason
			}
			changed = append(changed, value)
		}
		return slices.DeleteFunc(changed, equalTo(absent{})), ""
	}
	return nil, apierror.TypeMismatch
}

func (p modelPath) rewriteElement(elements []any, index int, mode pathMode, change func(old any) (any, apierror.Reason)) (any, apierror.Reason) {
	switch {
	case index >= len(elements) && mode == ignores:
		return elements, ""
	case index > len(elements), index == len(elements) && mode == requires:
		return nil, apierror.IndexOutOfRange
	}
	changed := slices.Clone(elements)
	if index == len(elements) || mode == inserts && len(p) == 1 {
		changed = slices.Insert(changed, index, any(absent{}))
	}
	var reason apierror.Reason
	changed[index], reason = p[1:].rewrite(changed[index], mode, change)
	return slices.DeleteFunc(changed, equalTo(absent{})), reason
}

// drawPath draws a path under spec, and returns what stands there. Most lead to a value or just past one.
func drawPath(t *rapid.T, resource map[string]any, wildcards bool) (path modelPath, found any) {
	path, found = modelPath{"spec"}, resource["spec"]
	for {
		fields, _ := found.(map[string]any)
		elements, isList := found.([]any)
		choice := oneOf(t, "enter", "enter", "enter", "enter", "enter", "stop", "stop", "miss", "every")
		switch {
		case choice == "miss" && isList:
			return path.with(len(elements) + oneOf(t, 0, 0, 1)), nil
		case choice == "miss":
			return slices.Concat(path, oneOf(t, modelPath{"new"}, modelPath{"new"}, modelPath{"new", "deep"})), nil
		case choice == "stop" && len(path) > 1, len(fields)+len(elements) == 0:
			return path, found
		case choice == "every" && isList && wildcards:
			return path.with(wildcard{}), elements[0]
		case isList:
			index := rapid.IntRange(0, len(elements)-1).Draw(t, "index")
			path, found = path.with(index), elements[index]
		default:
			key := oneOf(t, slices.Sorted(maps.Keys(fields))...)
			path, found = path.with(key), fields[key]
		}
	}
}

// drawValue draws a new value, or one that has something in common with the value near.
func drawValue(t *rapid.T, near any) any {
	fresh := decoded([]byte(oneOf(t, values()...)))
	choices := []any{fresh, fresh, near}
	if elements, _ := near.([]any); len(elements) > 0 {
		choices = append(choices, elements[0], elements[0], []any{fresh, elements[0], fresh})
	}
	if _, isMap := near.(map[string]any); isMap {
		choices = append(choices, map[string]any{"a": nil, "b": fresh}, map[string]any{"a": map[string]any{"a": nil, "z": fresh}})
	}
	return oneOf(t, choices...)
}

func encoded(value any) []byte { return []byte(client.Value(value).GetJson()) }

func decoded(text []byte) (value any) {
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

// patchOperation is one operation of a JSON Patch, which ignores the fields that it does not need.
type patchOperation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	From  string `json:"from,omitempty"`
	Value any    `json:"value"`
}

func jsonPatchEdit(operations ...patchOperation) *krmdv1.Edit {
	patch := client.Value(append([]patchOperation{}, operations...))
	return &krmdv1.Edit{Action: &krmdv1.Edit_JsonPatch{JsonPatch: &krmdv1.JSONPatch{Patch: patch}}}
}

func fluxPatchEdit(target, patch any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_FluxPatch{FluxPatch: &krmdv1.FluxPatch{Target: client.Value(target), Patch: client.Value(patch)}}}
}

func customEdit(path, expression string, value any) *krmdv1.Edit {
	edit := client.Custom(path, expression)
	edit.GetCustom().Value = client.Value(value)
	return edit
}
