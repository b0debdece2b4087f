package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// The cases in testdata/versions have the form of those of TestFolders. The first part of a file's name is its version.

func filesUnder(files []*krmdv1.File, version string) (all []*krmdv1.File) {
	for _, file := range files {
		if name, found := strings.CutPrefix(file.GetName(), version+"/"); found {
			all = append(all, &krmdv1.File{Name: name, Text: file.GetText()})
		}
	}
	return all
}

func TestMerges(t *testing.T) { runFolderCases(t, "testdata/versions/merge*.txt", answerOfMerge) }

func answerOfMerge(t *testing.T, fields string, files []*krmdv1.File) string {
	request := &krmdv1.MergeRequest{BaseFiles: filesUnder(files, "base"), OurFiles: filesUnder(files, "ours"), TheirFiles: filesUnder(files, "theirs")}
	if err := restjson.Unmarshal([]byte(fields), request); err != nil {
		t.Fatal(err)
	}
	if request.OurFiles == nil && request.Ours == nil {
		request.Base, request.Ours, request.Theirs = client.YAML(files[0].GetText()), client.YAML(files[1].GetText()), client.YAML(files[2].GetText())
	}
	response, err := service.New(service.Limits{}).Merge(t.Context(), request)
	if err != nil {
		return fmt.Sprintf("%s: %v\n", reasonOf(err), err)
	}
	var out strings.Builder
	out.WriteString(client.Text(response.GetResult()))
	for _, file := range response.GetFiles() {
		if file.GetEmptied() {
			fmt.Fprintf(&out, "deleted: %s\n", file.GetName())
		} else {
			fmt.Fprintf(&out, "> %s\n%s", file.GetName(), file.GetText())
		}
	}
	for _, c := range response.GetConflicts() {
		fmt.Fprintf(&out, "conflict at %s:%d [%s] [%s]: %s\n", c.GetFile(), c.GetLine(), c.GetResource(), c.GetPath(), c.GetMessage())
	}
	return out.String()
}

func TestDiffsByMeaning(t *testing.T) { runFolderCases(t, "testdata/versions/diff*.txt", answerOfDiff) }

func answerOfDiff(t *testing.T, _ string, files []*krmdv1.File) string {
	request, byName := &krmdv1.DiffRequest{ByMeaning: true}, map[string]*krmdv1.FileVersions{}
	for _, file := range files {
		version, name, _ := strings.Cut(file.GetName(), "/")
		if byName[name] == nil {
			byName[name] = &krmdv1.FileVersions{Name: name}
			request.Files = append(request.Files, byName[name])
		}
		if version == "old" {
			byName[name].Before = &file.Text
		} else {
			byName[name].After = &file.Text
		}
	}
	response, err := service.New(service.Limits{}).Diff(t.Context(), request)
	if err != nil {
		return fmt.Sprintf("%s: %v\n", reasonOf(err), err)
	}
	var out strings.Builder
	for _, c := range response.GetChanges() {
		line := fmt.Sprintf("%s:%d [%s] %s %s %s %s", c.GetFile(), c.GetLine(), c.GetResource(), c.GetChange(), c.GetPath(), c.GetBefore().GetJson(), c.GetAfter().GetJson())
		out.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	}
	return out.String()
}
