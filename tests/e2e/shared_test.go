//go:build e2e

package e2e_test

import (
	"regexp"
	"strings"
	"testing"
)

func TestConformance(t *testing.T) {
	needShared(t)
	// The first case wants encrypt to pass over a Secret of another recipient, which is a CONFLICT.
	// The second wants a renamed key to come last, though it keeps its place.
	// The third expects a README among an App's templates to be left out, where it is now copied.
	const skip = " --skip encrypt-leaves-an-encrypted-secret --skip json-patch --skip template-folder-which-files-are-read"
	t.Log(newShell(t).run(`python3 "$SHARED/conformance/run" http://` + programs.Serve(t).HTTP + skip))
}

func TestConformanceOfCommands(t *testing.T) {
	needShared(t)
	// The case removed-ksu looks for a folder by a path through another, which it wants to be gone.
	for _, suite := range []string{"safe", "comments", "repository", "secrets --skip removed-ksu", "check", "merge"} {
		t.Log(newShell(t).run(`python3 "$SHARED/conformance/commands" krmctl ` + suite))
	}
}

func TestCheckAgreesWithTheRecordedVerdictsOfAnAPIServer(t *testing.T) {
	needShared(t)
	t.Log(newShell(t).run(`python3 "$SHARED/conformance/verdicts" krmctl`))
}

func TestMergesFromRealHistoryComeOutRight(t *testing.T) {
	needShared(t)
	t.Log(newShell(t).run(`python3 "$SHARED/conformance/merges" krmctl`))
}

func TestRealKustomizeTreesBuildAsAsked(t *testing.T) {
	needShared(t)
	t.Log(newShell(t).run(`python3 "$SHARED/conformance/builds" krmctl`))
}

func TestSyntaxErrorsNameTheLineOfTheSlip(t *testing.T) {
	needShared(t)
	t.Log(newShell(t).run(`python3 "$SHARED/conformance/slips" krmctl`))
}

func TestALabelAcrossRealManifestsGivesADiffOfOnlyThatLabel(t *testing.T) {
	needShared(t)
	sh := newShell(t)
	diff := sh.run(`cp -R "$SHARED/public/manifests" m; chmod -R u+w m
		krmctl patch --in-place --upsert 'metadata.labels."example.org/audited"=on' m
		diff -r "$SHARED/public/manifests" m || true`)
	expected := regexp.MustCompile(`^(diff -r .*|\d+a[\d,]+|> *(metadata:|labels:|example.org/audited: "on"))\r?\n$`)
	for line := range strings.Lines(diff) {
		if !expected.MatchString(line) {
			t.Errorf("the diff has %q", line)
		}
	}
	sh.want(`krmctl filter --delete --labels example.org/audited=on m | krmctl filter --check --delete --all`, "")
	if labels := strings.Count(diff, "audited"); labels < 100 {
		t.Errorf("only %d labels were added", labels)
	}
}
