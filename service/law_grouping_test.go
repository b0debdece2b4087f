package service_test

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// These laws say that the result does not depend on how the work is grouped.

func TestLawEditsInOneStepAgreeWithAStepForEach(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := withContainers(withKustomizations(namedManifests(t)))
		resources := resourcesOf(t, text)
		var edits []*krmdv1.Edit
		var steps []*krmdv1.Step
		for range 3 {
			edit := drawAction(t, resources)
			edit.FollowAliases = rapid.Bool().Draw(t, "followAliases")
			together, errTogether := try(text, patchStep(append(edits, edit)...))
			apart, errApart := try(text, append(steps, patchStep(edit))...)
			got, want := refusalOf(t, errTogether), refusalOf(t, errApart)
			if !reflect.DeepEqual(got.Edit, want.Step) || got.Reason != want.Reason || got.Cause != want.Cause || got.Resource != want.Resource || got.Line != want.Line {
				t.Fatalf("one step gives %v\nseveral give %v\nfor %v\nand then %v\non\n%s", errTogether, errApart, edits, edit, text)
			}
			if errTogether != nil {
				continue
			}
			edits, steps = append(edits, edit), append(steps, patchStep(edit))
			one, several := client.Text(together.GetResourceList()), client.Text(apart.GetResourceList())
			resources = resourcesOf(t, one)
			afresh := isWrittenAfresh(together.GetFindings()) || isWrittenAfresh(apart.GetFindings())
			if afresh || !reflect.DeepEqual(resources, resourcesOf(t, several)) {
				t.Fatalf("one step gives %v\n%s\nseveral give %v\n%s\nfor %v\non\n%s", together.GetWarnings(), one, apart.GetWarnings(), several, edits, text)
			}
		}
	})
}

// spreadList returns a list that is large enough for four cores. Its resources differ in size, so that the cores get out of step.
func spreadList(head, first, indent string) string {
	var text strings.Builder
	text.WriteString(head)
	for i := range 600 {
		resource := fmt.Sprintf("apiVersion: v1\nkind: %s\nmetadata:\n  name: r%d # note\nspec:\n  count: %d\n  text: ${a} %s\n  list:%s",
			[]string{"Service", "Namespace", "Widget"}[i%3], i*7%600, i, strings.Repeat("word ", i%100), strings.Repeat("\n  - a", 1+i%7))
		text.WriteString(first + strings.ReplaceAll(resource, "\n", "\n"+indent) + "\n")
	}
	return text.String()
}

func TestLawOneCoreAgreesWithMany(t *testing.T) {
	from := func(count int, edit *krmdv1.Edit) *krmdv1.Edit {
		return client.For(&krmdv1.Selector{Where: fmt.Sprint("object.spec.count >= ", count)}, edit)[0]
	}
	substitute := &krmdv1.Step{Action: &krmdv1.Step_Substitute{Substitute: &krmdv1.SubstituteStep{Variables: map[string]string{"a": "b"}}}}
	filter := filterStep(&krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: &krmdv1.Selector{Where: "size(object.spec.list) > 2"}}})
	stream := spreadList("", "---\n", "")
	texts := map[string]string{
		"stream": stream,
		"list":   spreadList("apiVersion: v1\nkind: List\nitems:\n", "- ", "  "),
		"broken": strings.ReplaceAll(stream, "9 # note", "9: ["),
	}
	cases := map[string][]*krmdv1.Step{
		"every kind of step":        {patchStep(client.Append("spec.list", "b"), client.Reject("spec.count")), substitute, filter, sortStep("install")},
		"findings":                  {patchStep(client.Upsert("metadata.labels.a", 1))},
		"many resources fail":       {patchStep(from(100, client.Reject("spec.absent")))},
		"an early edit fails later": {patchStep(from(500, client.Reject("spec.absent")), client.Insert("spec.count", 1))},
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for form, text := range texts {
		for name, steps := range cases {
			runtime.GOMAXPROCS(1)
			want, wantErr := try(text, steps...)
			runtime.GOMAXPROCS(4)
			got, err := try(text, steps...)
			if !proto.Equal(got, want) || !reflect.DeepEqual(err, wantErr) {
				t.Errorf("%s, %s: many cores give %v %v, and one gives %v %v", form, name, got.GetWarnings(), err, want.GetWarnings(), wantErr)
			}
			if mustFail := form == "broken" || strings.Contains(name, "fail"); mustFail != (err != nil) {
				t.Errorf("%s, %s: got %v", form, name, err)
			}
		}
	}
}

func TestLawOneCoreAgreesWithManyOnEveryAction(t *testing.T) {
	text := sampleList(120, 20)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, s := range sampleSteps(t, 2) {
		runtime.GOMAXPROCS(1)
		want, wantErr := try(text, s.step)
		runtime.GOMAXPROCS(4)
		got, err := try(text, s.step)
		if err != nil || wantErr != nil {
			t.Fatalf("%s: many cores give %v, and one gives %v", s.name, err, wantErr)
		}
		if s.random {
			got.ResourceList, want.ResourceList = nil, nil
		}
		if !proto.Equal(got, want) {
			t.Errorf("%s: many cores give another answer than one", s.name)
		}
	}
}

func TestLawAFolderAgreesWithItsFiles(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		files := []*krmdv1.File{{Name: "a.yaml", Text: namedManifests(t)}, {Name: "b/c.yaml", Text: namedManifests(t)}}
		edit := drawAction(t, resourcesOf(t, oneOf(t, files...).GetText()))
		// In a folder, a filename moves a resource instead of annotating it.
		if edit.GetSetFilename() != nil {
			edit = client.Upsert("spec.a", 1)
		}
		edit.FollowAliases = rapid.Bool().Draw(t, "followAliases")
		remove := filterStep(&krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Delete{Delete: &krmdv1.Selector{Name: "r1"}}})
		steps := []*krmdv1.Step{patchStep(edit), oneOf(t, patchStep(), sortStep("uninstall"), remove)}
		folder, folderErr := service.New(service.Limits{}).Run(t.Context(), &krmdv1.RunRequest{Files: files, Steps: steps, Allow: unsafeCodes()})
		changed := map[string]string{}
		for _, file := range folder.GetFiles() {
			changed[file.GetName()] = file.GetText()
		}
		for _, file := range files {
			alone, err := try(file.GetText(), steps...)
			if err != nil {
				got, want := refusalOf(t, folderErr), refusalOf(t, err)
				// An edit that is wrong in itself is in no file.
				if got.Cause != want.Cause || got.Line != want.Line || want.Resource != "" && got.File != file.GetName() {
					t.Fatalf("the folder gives %v\n%s gives %v\nfor %v on %v", folderErr, file.GetName(), err, steps, files)
				}
				return
			}
			got, want := cmp.Or(changed[file.GetName()], file.GetText()), client.Text(alone.GetResourceList())
			if folderErr == nil && got != want {
				t.Fatalf("the folder gives\n%s\nthe file gives\n%s\nfor %v on\n%s", got, want, steps, file.GetText())
			}
		}
		if folderErr != nil {
			t.Fatalf("only the folder gives %v\nfor %v on %v", folderErr, steps, files)
		}
	})
}
