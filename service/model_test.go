package service_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v2"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// The model is plain maps and lists, read by the parser that Kubernetes uses,
// which shares no code with the one that the service does.

func parseResources(text string) (resources []any, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return resources, nil
		} else if err != nil {
			return nil, err
		}
		switch root, _ := plain(document).(map[string]any); {
		case root["kind"] == "ResourceList":
			items, _ := root["items"].([]any)
			resources = append(resources, items...)
		case len(root) > 0:
			resources = append(resources, root)
		}
	}
}

// plain copies a value, with strings for keys and float64 for numbers.
func plain(value any) any {
	switch value := value.(type) {
	case map[any]any:
		m := map[string]any{}
		for key, field := range value {
			m[fmt.Sprint(key)] = plain(field)
		}
		return m
	case []any:
		list := []any{}
		for _, element := range value {
			list = append(list, plain(element))
		}
		return list
	case int:
		return float64(value)
	}
	return value
}

func values() []string {
	return []string{
		`1`, `"new"`, `null`, `true`, `"on"`, `""`, `"a: b, [c] #d"`, `"two\nlines"`, `"clip\n"`, `"keep\n\n"`, `" lead\nx\n"`, `"\ttab\n"`,
		`"it's \"q\" \\ \u2028"`, `{}`, `[]`, `{"a":"word","z":[1,{"k":"v\n"}]}`, `[1,"word",[2],{"a":null}]`, `{"b":1,"a":1}`,
	}
}

// editModel picks a place under spec and an action by choose, and applies that to a resource.
func editModel(resource map[string]any, choose func(options int) int) *krmdv1.Edit {
	raw := json.RawMessage(values()[choose(len(values()))])
	var value any
	if err := json.Unmarshal(raw, &value); err != nil {
		panic(err)
	}
	var edit *krmdv1.Edit
	var visit func(node any, path string) any
	visit = func(node any, path string) any {
		switch node := node.(type) {
		case map[string]any:
			keys := slices.Sorted(maps.Keys(node))
			at := choose(len(keys) + 1)
			if at == len(keys) {
				edit, node["new key"] = client.Upsert(path+`."new key"`, raw), value
				return node
			}
			key := keys[at]
			path += `."` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key) + `"`
			if choose(4) == 3 {
				edit = client.Reject(path)
				delete(node, key)
			} else {
				node[key] = visit(node[key], path)
			}
			return node
		case []any:
			at := choose(len(node) + 1)
			switch action := choose(5); {
			case at == len(node) || action == 4:
				edit = client.Insert(path+"."+strconv.Itoa(at), raw)
				return slices.Insert(node, at, value)
			case action == 3:
				edit = client.Reject(path + "." + strconv.Itoa(at))
				return slices.Delete(node, at, at+1)
			case action == 2:
				break
			default:
				node[at] = visit(node[at], path+"."+strconv.Itoa(at))
				return node
			}
		}
		edit = client.Upsert(path, raw)
		return value
	}
	if choose(8) == 7 {
		edit, resource["spec"] = client.Upsert("spec", raw), value
	} else {
		resource["spec"] = visit(resource["spec"], "spec")
	}
	return edit
}

// hasTypedKeys reports whether a key is read as something other than a string.
func hasTypedKeys(text string) bool {
	var typed func(value any) bool
	typed = func(value any) bool {
		m, _ := value.(map[any]any)
		for key, field := range m {
			if _, isString := key.(string); !isString || typed(field) {
				return true
			}
		}
		list, _ := value.([]any)
		return slices.ContainsFunc(list, typed)
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document any
		if decoder.Decode(&document) != nil || typed(document) {
			return document != nil
		}
	}
}

// hasRepeatedKeys reports whether a mapping in a text that parses has a key twice.
func hasRepeatedKeys(text string) bool {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.SetStrict(true)
	for {
		var document any
		if err := decoder.Decode(&document); err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
}
