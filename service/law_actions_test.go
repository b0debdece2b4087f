package service_test

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	yaml "go.yaml.in/yaml/v2"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// actionModel draws an edit, and returns what it makes of a copy of a resource, or the reason for which it fails.
type actionModel func(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason)

// anyReason stands for a refusal by an outside library, which has no reasons.
const anyReason apierror.Reason = "any"

// actionModels has a model for each action, by its name in a pipeline file.
func actionModels() map[string]actionModel {
	write := func(_, value any) (any, apierror.Reason) { return value, "" }
	return map[string]actionModel{
		"upsert": atPath(client.Upsert, creates, write),
		"update": atPath(client.Update, requires, write),
		"reject": atPath(func(path string, _ any) *krmdv1.Edit { return client.Reject(path) }, requires,
			func(_, _ any) (any, apierror.Reason) { return absent{}, "" }),
		"insert": atPath(client.Insert, inserts, func(old, value any) (any, apierror.Reason) {
			if old != (absent{}) {
				return nil, apierror.KeyExists
			}
			return value, ""
		}),
		"setDefault": atPath(client.SetDefault, creates, func(old, value any) (any, apierror.Reason) {
			if isUnset(old) {
				return value, ""
			}
			return old, ""
		}),
		"enforce": atPath(client.Enforce, creates, func(old, value any) (any, apierror.Reason) {
			if old != (absent{}) && !reflect.DeepEqual(old, value) {
				return nil, apierror.Conflict
			}
			return value, ""
		}),
		"custom": atPath(func(path string, value any) *krmdv1.Edit { return customEdit(path, "[self, value]", value) }, creates,
			func(old, value any) (any, apierror.Reason) {
				if isUnset(old) {
					old = nil
				}
				return []any{old, value}, ""
			}),
		"merge":          atPath(client.Merge, creates, mergeByLibrary),
		"append":         appendModel,
		"drop":           dropModel,
		"jsonPatch":      jsonPatchModel,
		"strategicMerge": strategicMergeModel,
		"setComment":     setCommentModel,
		"setFilename":    setFilenameModel,
		"fluxPatch":      fluxPatchModel,
		"helmValues":     helmValuesModel,
		"setImage":       setImageModel,
		"setLabels":      setLabelsModel,
	}
}

// atPath is the model of an action that takes a path and a value.
func atPath(build func(string, any) *krmdv1.Edit, mode pathMode, change func(old, value any) (any, apierror.Reason)) actionModel {
	return func(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
		path, found := drawPath(t, resource, true)
		value := drawValue(t, found)
		result, reason := path.rewrite(resource, mode, func(old any) (any, apierror.Reason) { return change(old, value) })
		return build(path.String(), value), result, reason
	}
}

func mergeByLibrary(old, patch any) (any, apierror.Reason) {
	if _, isMap := patch.(map[string]any); !isMap {
		return patch, ""
	}
	// The library departs from the RFC by removing nulls from the mappings in a list, so lists are hidden from it.
	if _, isMap := old.(map[string]any); !isMap {
		old = map[string]any{}
	}
	merged, err := jsonpatch.MergePatch(encoded(listsAsText(old)), encoded(listsAsText(patch)))
	if err != nil {
		return nil, anyReason
	}
	return textAsLists(decoded(merged)), ""
}

const listMark = "list:"

func listsAsText(value any) any {
	switch value := value.(type) {
	case []any:
		return listMark + string(encoded(value))
	case map[string]any:
		return withValues(value, listsAsText)
	}
	return value
}

func textAsLists(value any) any {
	switch value := value.(type) {
	case string:
		if text, isList := strings.CutPrefix(value, listMark); isList {
			return decoded([]byte(text))
		}
	case map[string]any:
		return withValues(value, textAsLists)
	}
	return value
}

func withValues(m map[string]any, change func(any) any) map[string]any {
	changed := map[string]any{}
	for key, value := range m {
		changed[key] = change(value)
	}
	return changed
}

func appendModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	unique, build := rapid.Bool().Draw(t, "unique"), client.Append
	if unique {
		build = client.AppendUnique
	}
	return atPath(build, creates, func(old, value any) (any, apierror.Reason) {
		list, isList := old.([]any)
		if !isList && !isUnset(old) {
			return nil, apierror.TypeMismatch
		}
		added, isList := value.([]any)
		if !isList {
			added = []any{value}
		}
		list = append([]any{}, list...)
		for _, element := range added {
			if !unique || !slices.ContainsFunc(list, equalTo(element)) {
				list = append(list, element)
			}
		}
		return list, ""
	})(t, resource)
}

func dropModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	keepEmpty := rapid.Bool().Draw(t, "keepEmptyList")
	edit, result, reason := atPath(client.Drop, ignores, func(old, value any) (any, apierror.Reason) {
		list, isList := old.([]any)
		switch {
		case isUnset(old):
			return old, ""
		case !isList:
			return nil, apierror.TypeMismatch
		}
		list = slices.DeleteFunc(slices.Clone(list), equalTo(value))
		if len(list) == 0 && !keepEmpty {
			return absent{}, ""
		}
		return list, ""
	})(t, resource)
	edit.GetDrop().KeepEmptyList = keepEmpty
	return edit, result, reason
}

// jsonPatchModel draws each operation for the result of those before it.
func jsonPatchModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	options := jsonpatch.NewApplyOptions()
	options.SupportNegativeIndices = false
	var operations []patchOperation
	for range oneOf(t, 1, 2, 4, 6) {
		path, found := drawPath(t, resource, false)
		from, _ := drawPath(t, resource, false)
		o := patchOperation{oneOf(t, "add", "add", "remove", "replace", "move", "copy", "test"), path.pointer(), from.pointer(), drawValue(t, found)}
		// The library takes a missing value for null, and cannot compare a list that holds one. Neither is in the RFC.
		if o.Op == "test" && strings.Contains(string(encoded([]any{o.Value, found})), "null") {
			continue
		}
		operations = append(operations, o)
		patch, err := jsonpatch.DecodePatch(encoded([]patchOperation{o}))
		if err != nil {
			t.Fatal(err)
		}
		result, err := patch.ApplyWithOptions(encoded(resource), options)
		if err != nil || o.Op == "move" && strings.HasPrefix(o.Path, o.From+"/") {
			return jsonPatchEdit(operations...), nil, anyReason
		}
		resource = decoded(result).(map[string]any)
	}
	return jsonPatchEdit(operations...), resource, ""
}

// strategicMergeModel patches one place of the spec, where no list has a merge key. For those that do, tests/e2e has kubectl as the model.
func strategicMergeModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	path, found := drawPath(t, resource, false)
	value := drawValue(t, found)
	for _, member := range slices.Backward(path) {
		if key, isKey := member.(string); isKey {
			value = map[string]any{key: value}
		} else {
			value = []any{value}
		}
	}
	patch := value.(map[string]any)
	patch["metadata"] = map[string]any{"labels": map[string]any{"a": oneOf(t, "x", "on", "1")}}
	edit := &krmdv1.Edit{Action: &krmdv1.Edit_StrategicMerge{StrategicMerge: &krmdv1.StrategicMerge{Patch: client.Value(patch)}}}
	builtIn := resource["kind"] != "Widget" && resource["kind"] != "Kustomization"
	result, fits := mergedStrategically(resource, patch, builtIn)
	if !fits {
		return edit, nil, apierror.TypeMismatch
	}
	return edit, result, ""
}

// mergedStrategically is a JSON Merge Patch, with one difference for a built-in kind and one for a custom kind.
func mergedStrategically(old, patch any, builtIn bool) (result any, fits bool) {
	oldFields, wasMap := old.(map[string]any)
	fields, isMap := patch.(map[string]any)
	_, wasList := old.([]any)
	elements, isList := patch.([]any)
	switch {
	case !builtIn && old != nil && (wasMap != isMap || wasList != isList):
		return nil, false
	case builtIn && isList && !wasList:
		// kubectl drops null keys from the elements of a list, unless it replaces another list.
		cleaned := make([]any, len(elements))
		for i, element := range elements {
			cleaned[i], _ = mergedStrategically(nil, element, builtIn)
		}
		return cleaned, true
	case !isMap:
		return patch, true
	}
	merged := map[string]any{}
	maps.Copy(merged, oldFields)
	for key, given := range fields {
		if given == nil {
			delete(merged, key)
			continue
		}
		merged[key], fits = mergedStrategically(oldFields[key], given, builtIn)
		if !fits {
			return nil, false
		}
	}
	return merged, true
}

func setCommentModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	return oneOf(t, client.SetComment("kind", "a: b"), client.SetCommentAbove("spec", "a: b\nc: d")), resource, ""
}

func setFilenameModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	name := oneOf(t, "a.yaml", "b/c d.yaml", "1")
	annotations := map[string]any{"config.kubernetes.io/path": name, "internal.config.kubernetes.io/path": name}
	result, reason := mergeByLibrary(resource, map[string]any{"metadata": map[string]any{"annotations": annotations}})
	return client.SetFilename(name), result, reason
}

func fluxPatchModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	target := map[string]any{"kind": "Deployment"}
	patch := []any{map[string]any{"op": "add", "path": "/spec/a", "value": drawValue(t, nil)}}
	result, reason := withFluxEntry(resource, target, patch)
	return fluxPatchEdit(target, patch), result, reason
}

func helmValuesModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	values := map[string]any{"a": drawValue(t, nil)}
	patch := []any{map[string]any{"op": "add", "path": "/spec/values", "value": values}}
	result, reason := withFluxEntry(resource, map[string]any{"kind": "HelmRelease", "name": "web"}, patch)
	return &krmdv1.Edit{Action: &krmdv1.Edit_HelmValues{HelmValues: &krmdv1.HelmValues{Name: "web", Values: client.Value(values)}}}, result, reason
}

// withFluxEntry holds the patch as data, as parseFluxPatches leaves it.
func withFluxEntry(resource, target map[string]any, patch any) (any, apierror.Reason) {
	if resource["kind"] != "Kustomization" {
		return resource, ""
	}
	return modelPath{"spec", "patches"}.rewrite(resource, creates, func(any) (any, apierror.Reason) {
		return []any{map[string]any{"target": target, "patch": patch}}, ""
	})
}

func parseFluxPatches(t failer, resource any) {
	spec, _ := resource.(map[string]any)["spec"].(map[string]any)
	entries, _ := spec["patches"].([]any)
	for _, entry := range entries {
		var patch any
		if err := yaml.Unmarshal([]byte(entry.(map[string]any)["patch"].(string)), &patch); err != nil {
			t.Fatalf("%v", err)
		}
		entry.(map[string]any)["patch"] = plain(patch)
	}
}

// withKustomizations turns the Services of generated manifests into Flux's Kustomizations.
func withKustomizations(text string) string {
	return regexp.MustCompile(`v1(\s+kind:) Service`).ReplaceAllString(text, "kustomize.toolkit.fluxcd.io/v1$1 Kustomization")
}

// drawAction draws an edit of any action for one resource of namedManifests.
func drawAction(t *rapid.T, resources []any) *krmdv1.Edit {
	models := actionModels()
	index := rapid.IntRange(0, len(resources)-1).Draw(t, "resource")
	edit, _, _ := models[oneOf(t, slices.Sorted(maps.Keys(models))...)](t, resources[index].(map[string]any))
	return forResource(index, edit)
}

func TestLawEveryActionAgreesWithItsModel(t *testing.T) {
	models, names := actionModels(), actionNames(&krmdv1.Edit{})
	for _, name := range names {
		if models[name] == nil {
			t.Fatalf("%s needs a line in actionModels, in service/law_actions_test.go", name)
		}
	}
	changes := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		text := withContainers(withKustomizations(namedManifests(t)))
		resources := resourcesOf(t, text)
		for _, name := range []string{oneOf(t, names...), oneOf(t, names...), oneOf(t, names...), "jsonPatch"} {
			index := rapid.IntRange(0, len(resources)-1).Draw(t, "resource")
			edit, want, wantReason := models[name](t, resources[index].(map[string]any))
			step := patchStep(forResource(index, edit))
			if wantReason != "" {
				_, err := try(text, step)
				if err == nil || wantReason != anyReason && refusalOf(t, err).Reason != wantReason {
					t.Fatalf("%v gave %v, want %s, on\n%s", step, err, wantReason, text)
				}
				continue
			}
			result := run(t, text, step)
			got := resourcesOf(t, result)
			parseFluxPatches(t, got[index])
			if !reflect.DeepEqual(got, slices.Replace(slices.Clone(resources), index, index+1, want)) {
				t.Fatalf("%v gave\n%s\nfrom\n%s\nwant %s", step, result, text, encoded(want))
			}
			if result != text {
				changes[name]++
			}
		}
	})
	for _, name := range names {
		if changes[name] == 0 && !t.Failed() {
			t.Errorf("no case of %s changed anything", name)
		}
	}
}
