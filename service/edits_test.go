package service_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// TestExactText runs the cases in testdata/edits. Each is "=== name", steps as a flow
// list, "@@", and then the diff that they must make: lines that start with a space,
// - or +. A name that starts with "plain:" sets plain. After those, "warning: " and "error: " lines give all that is reported.
// An "unsafe: " line is a finding that refuses the call; the diff is then what allowing it gives.
// What encryption writes is random, and is spelled as withoutRandomness gives it.
func TestExactText(t *testing.T) {
	files, err := filepath.Glob("testdata/edits/*.txt")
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
			steps, diff, _ := strings.Cut(rest, "\n@@\n")
			for label, eol := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
				t.Run(name+"/"+label, func(t *testing.T) { checkDiff(t, steps, diff, eol, strings.HasPrefix(name, "plain:")) })
			}
		}
	}
}

func checkDiff(t *testing.T, steps, diff, eol string, plain bool) {
	var before, after, wantReport, report string
	for line := range strings.SplitSeq(strings.TrimRight(diff, "\n"), "\n") {
		switch mark, text := (line + " ")[0], line[min(1, len(line)):]+eol; mark {
		case ' ':
			before, after = before+text, after+text
		case '-':
			before += text
		case '+':
			after += text
		default:
			wantReport += line + "\n"
		}
	}
	svc := service.New(service.Limits{})
	pipeline, err := svc.ParsePipeline(context.Background(), "pipeline", "{apiVersion: krmd/v1, kind: Pipeline, steps: "+steps+"}")
	var response *krmdv1.RunResponse
	var allowed []string
	if err == nil {
		allowed, err = allowing(func(allow []string) (err error) {
			response, err = svc.Run(context.Background(), &krmdv1.RunRequest{ResourceList: client.YAML(before), Steps: pipeline.Steps(), Plain: plain, Allow: allow})
			return err
		})
	}
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		report = fmt.Sprintf("error: %s %s\n", refusal.Reason, refusal.Message)
	} else if got := withoutRandomness(client.Text(response.GetResourceList())); got != after {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, after)
	}
	for i, warning := range response.GetWarnings() {
		label := "warning: "
		if slices.Contains(allowed, response.GetFindings()[i].GetCode()) {
			label = "unsafe: "
		}
		report += label + warning + "\n"
	}
	if report != wantReport {
		t.Errorf("got\n%swant\n%s", report, wantReport)
	}
}
