package sops

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestAValueInTheClearIsHashedAsSopsReadsIt(t *testing.T) {
	for text, want := range map[string]string{
		"yes":                    "yes",
		"true":                   "True",
		"'true'":                 "true",
		"0o17":                   "15",
		"1.10":                   "1.1",
		"!!str 1.10":             "1.10",
		"!own 1.10":              "1.10",
		`!!int "012"`:            "10",
		"!!binary aGk=":          "hi",
		"2024-01-02":             "2024-01-02T00:00:00Z",
		"'2024-01-02'":           "2024-01-02",
		"!!timestamp 2024-01-02": "2024-01-02T00:00:00Z",
	} {
		if got := hashedText(yaml.MustParse(text).YNode()); got != want {
			t.Errorf("%s is hashed as %s, want %s", text, got, want)
		}
	}
}
