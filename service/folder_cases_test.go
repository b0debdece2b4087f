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
func TestFolders(t *testing.T) {
	files, err := filepath.Glob("testdata/folders/*.txt")
	if len(files) == 0 {
		t.Fatal("no cases", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split("\n"+string(text), "\n=== ")[1:] {
			name, rest, _ := strings.Cut(section, "\n")
			given, want, _ := strings.Cut(rest, "\n@@\n")
			for label, saved := range map[string]struct{ mark, eol string }{"LF": {"", "\n"}, "BOM and CRLF": {"\ufeff", "\r\n"}} {
				t.Run(name+"/"+label, func(t *testing.T) {
					got := answerForFolder(t, given+"\n", saved.mark, saved.eol)
					got = strings.NewReplacer("\r\n", "\n", "\ufeff", "").Replace(got)
					if strings.TrimSpace(got) != strings.TrimSpace(want) {
						t.Errorf("got\n%swant\n%s", got, want)
					}
				})
			}
		}
	}
}

func answerForFolder(t *testing.T, given, mark, eol string) string {
	svc, request := service.New(service.Limits{}), &krmdv1.RunRequest{}
	fields, files, _ := strings.Cut(given, "\n")
	fields, err := svc.ToJSON(t.Context(), fields)
	if err == nil {
		err = restjson.Unmarshal([]byte(fields), request)
	}
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(files) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "> ") || strings.HasPrefix(line, "? ") {
			request.Files = append(request.Files, &krmdv1.File{Name: line[2:], Optional: line[0] == '?', Text: mark})
		} else {
			request.Files[len(request.Files)-1].Text += line + eol
		}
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
