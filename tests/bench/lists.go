package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/workload"
)

// list is a ResourceList to work on.
type list struct {
	name, format, text string
	// real is set for real manifests, as opposed to generated ones.
	real bool
}

func inBothFormats(name, text string, isReal bool) []list {
	return []list{{name, "yaml", text, isReal}, {name, "json", workload.AsJSON(text), isReal}}
}

func (l list) document() *krmdv1.Document {
	if l.format == "json" {
		return client.JSON(l.text)
	}
	return client.YAML(l.text)
}

func namesOf(lists []list) []string {
	var names []string
	for _, l := range lists {
		names = append(names, l.name+" "+strings.ToUpper(l.format))
	}
	return names
}

func (b *bench) lists(manifests string) ([]list, error) {
	lists := inBothFormats("20", workload.YAML(20), false)
	lists = append(lists, inBothFormats("1,000", workload.YAML(1000), false)...)
	if b.full {
		lists = append(lists, inBothFormats("10,000", workload.YAML(10000), false)...)
	}
	paths, err := filepath.Glob(filepath.Join(manifests, "*", "*.yaml"))
	if manifests == "" || len(paths) == 0 {
		return lists, err
	}
	text, err := joinFiles(paths)
	if err != nil {
		return nil, err
	}
	return append(lists, inBothFormats("real", text, true)...), nil
}

// joinFiles returns the resources of some files as one list.
func joinFiles(paths []string) (string, error) {
	// Several of the files are versions of one bundle.
	request := &krmdv1.RunRequest{ResourceList: client.YAML(""), Allow: []string{"DUPLICATE"}}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		request.Steps = append(request.Steps, &krmdv1.Step{Action: &krmdv1.Step_Add{Add: &krmdv1.AddStep{Resources: client.YAML(string(text))}}})
	}
	// patch.nu fails on a resource that has no name.
	named := &krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: &krmdv1.Selector{Where: "has(object.metadata.name)"}}}
	request.Steps = append(request.Steps, &krmdv1.Step{Action: &krmdv1.Step_Filter{Filter: named}})
	joined, err := service.New(service.Limits{}).Run(context.Background(), request)
	return client.Text(joined.GetResourceList()), err
}
