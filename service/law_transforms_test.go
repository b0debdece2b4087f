package service_test

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

// withContainers gives each resource of generated manifests a container.
func withContainers(text string) string {
	return regexp.MustCompile(`(?m)^( *)spec:(\r?\n)`).ReplaceAllString(text, "${1}containers: [{image: word}]$2$0")
}

// inEachMapping returns a copy of plain data in which change has been applied to each mapping.
func inEachMapping(value any, change func(map[string]any)) any {
	switch value := value.(type) {
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = inEachMapping(element, change)
		}
		return list
	case map[string]any:
		m := withValues(value, func(inner any) any { return inEachMapping(inner, change) })
		change(m)
		return m
	}
	return value
}

func withTaggedImages(value any, tag string) any {
	return inEachMapping(value, func(m map[string]any) {
		containers, _ := m["containers"].([]any)
		for _, element := range containers {
			container, _ := element.(map[string]any)
			if image, _ := container["image"].(string); image == "word" || strings.HasPrefix(image, "word:") {
				container["image"] = "word:" + tag
			}
		}
	})
}

func setImageModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	tag := oneOf(t, "1", "1.10", "on")
	return client.SetImage(&krmdv1.SetImage{Name: "docker.io/library/word", Tag: tag}), withTaggedImages(resource, tag), ""
}

func setLabelsModel(t *rapid.T, resource map[string]any) (*krmdv1.Edit, any, apierror.Reason) {
	key, value := oneOf(t, "a", "example.org/b", "1"), oneOf(t, "x", "on", "1", "")
	result, reason := mergeByLibrary(resource, map[string]any{"metadata": map[string]any{"labels": map[string]any{key: value}}})
	return client.SetLabels(map[string]string{key: value}), result, reason
}

// podLikeManifests draws manifests in which the keys of a pod spec occur at any depth, also through aliases and merge keys.
func podLikeManifests(t *rapid.T) string {
	text := withNumberedNames(yamltest.Manifests(t, yamltest.Options{Anchors: true}))
	text = regexp.MustCompile(`(?m)^( *(?:- )*)a:`).ReplaceAllString(text, "${1}containers:")
	text = regexp.MustCompile(`(?m)^( *)"b":`).ReplaceAllString(text, `${1}"serviceAccountName":`)
	text = regexp.MustCompile(`: (1\.10|1|yes|0755|-x)\b`).ReplaceAllString(text, ": word")
	return regexp.MustCompile(`(?m)^( *)é: word\b`).ReplaceAllString(text, "${1}initContainers: []")
}

func TestLawARenameChangesNamesAndReferencesAndNothingElse(t *testing.T) {
	const account = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: word}\n---\n"
	followed := 0
	rapid.Check(t, func(t *rapid.T) {
		text := account + podLikeManifests(t)
		name := oneOf(t, "other", "1", "on")
		want := inEachMapping(resourcesOf(t, text), func(m map[string]any) {
			_, hasContainers := m["containers"].([]any)
			_, hasInitContainers := m["initContainers"].([]any)
			if (hasContainers || hasInitContainers) && m["serviceAccountName"] == "word" {
				m["serviceAccountName"] = name
				followed++
			}
			if m["name"] == "word" {
				m["name"] = name
			}
		})
		result := run(t, text, client.Rename(client.Kinds("ServiceAccount"), name))
		if !reflect.DeepEqual(resourcesOf(t, result), want) {
			t.Fatalf("got\n%s\nfrom\n%s\nwant %s", result, text, encoded(want))
		}
	})
	if followed == 0 {
		t.Error("no case had a reference")
	}
}

func TestLawAMoveAndAMoveBackLeaveTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		there, back := client.SetNamespace(nil, "there"), client.SetNamespace(nil, "here")
		text := run(t, namedManifests(t), back)
		moved := run(t, text, there)
		if moved != strings.ReplaceAll(text, "namespace: here", "namespace: there") || run(t, moved, there, back) != text {
			t.Fatalf("got\n%s\nfrom\n%s", moved, text)
		}
	})
}
