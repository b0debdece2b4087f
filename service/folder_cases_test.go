package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// TestFolders runs the cases in testdata/folders. Each is "=== name", the fields of a Run request on one line,
// its files, "@@", and all of the answer. A file starts with "> name", or with "? name" if it is optional.
func TestFolders(t *testing.T) { runFolderCases(t, "testdata/folders/*.txt", answerForFolder) }

// runFolderCases runs each case as Unix saves files, and as Windows does.
func runFolderCases(t *testing.T, pattern string, answer func(t *testing.T, fields string, files []*krmdv1.File) string) {
	names, err := filepath.Glob(pattern)
	if len(names) == 0 {
		t.Fatal("no cases", err)
	}
	for _, file := range names {
		for _, section := range strings.Split("\n"+string(orFail(os.ReadFile(file))(t)), "\n=== ")[1:] {
			name, rest, _ := strings.Cut(section, "\n")
			given, want, _ := strings.Cut(rest+"\n", "\n@@\n")
			fields, files, _ := strings.Cut(given+"\n", "\n")
			for label, saved := range map[string]struct{ mark, eol string }{"LF": {"", "\n"}, "BOM and CRLF": {"\ufeff", "\r\n"}} {
				t.Run(name+"/"+label, func(t *testing.T) {
					got := answer(t, orFail(service.New(service.Limits{}).ToJSON(t.Context(), fields))(t), filesOfCase(files, saved.mark, saved.eol))
					got = strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(got)
					if strings.TrimSpace(got) != strings.TrimSpace(want) {
						t.Errorf("got\n%swant\n%s", got, want)
					}
				})
			}
		}
	}
}

func filesOfCase(text, mark, eol string) (files []*krmdv1.File) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "> ") || strings.HasPrefix(line, "? ") {
			files = append(files, &krmdv1.File{Name: line[2:], Optional: line[0] == '?', Text: mark})
		} else {
			files[len(files)-1].Text += line + eol
		}
	}
	return files
}

func answerForFolder(t *testing.T, fields string, files []*krmdv1.File) string {
	svc, request := service.New(service.Limits{}), &krmdv1.RunRequest{Files: files}
	if err := restjson.Unmarshal([]byte(fields), request); err != nil {
		t.Fatal(err)
	}
	response, err := svc.Run(t.Context(), request)
	if err != nil {
		place, _, _ := strings.Cut(err.Error(), ": ")
		return fmt.Sprintf("error: %s at %s\n", reasonOf(err), place)
	}
	if request.GetDiff() {
		return response.GetDiff()
	}
	var out strings.Builder
	for _, file := range response.GetFiles() {
		if file.GetEmptied() {
			fmt.Fprintf(&out, "deleted: %s\n", file.GetName())
		} else {
			fmt.Fprintf(&out, "> %s\n%s", file.GetName(), file.GetText())
		}
	}
	for _, warning := range response.GetWarnings() {
		fmt.Fprintf(&out, "warning: %s\n", warning)
	}
	return out.String()
}

func TestEverySkippedFileIsListed(t *testing.T) {
	request := &krmdv1.RunRequest{Steps: []*krmdv1.Step{{Action: &krmdv1.Step_Sort{Sort: &krmdv1.SortStep{}}}}}
	for i := range 30 {
		request.Files = append(request.Files, &krmdv1.File{Name: fmt.Sprint(i), Text: "a: 1", Optional: true})
	}
	response, err := service.New(service.Limits{}).Run(t.Context(), request)
	if len(response.GetFindings()) != 21 || len(response.GetSkippedFiles()) != 30 || response.GetSkippedFiles()[29].GetName() != "29" {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestAManifestFarDownABrokenFileKeepsItFromBeingSkipped(t *testing.T) {
	text := strings.Repeat("# A long licence.\n", 20_000) + "apiVersion: v1\nkind: [\n"
	request := &krmdv1.RunRequest{
		Files: []*krmdv1.File{{Name: "a.yaml", Text: text, Optional: true}},
		Steps: []*krmdv1.Step{{Action: &krmdv1.Step_Sort{Sort: &krmdv1.SortStep{}}}},
	}
	if _, err := service.New(service.Limits{}).Run(t.Context(), request); reasonOf(err) != apierror.InvalidDocument {
		t.Errorf("got %v", err)
	}
}
