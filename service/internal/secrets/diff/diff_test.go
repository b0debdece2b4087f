package diff

import (
	"context"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
)

func TestUnified(t *testing.T) {
	const secret = "kind: Secret\nstringData:\n  a: hunter2\n"
	for name, test := range map[string]struct {
		files []File
		want  string
	}{
		"no change": {[]File{{Name: "a", Before: "{{", After: "{{"}}, ""},
		"changes six lines apart share a hunk, and seven apart do not": {
			[]File{{Name: "a", Before: "#a\n#1\n#2\n#3\n#4\n#5\n#6\n#b\n#1\n#2\n#3\n#4\n#5\n#6\n#7\n", After: "#1\n#2\n#3\n#4\n#5\n#6\n#1\n#2\n#3\n#4\n#5\n#6\n#7\n#c\n"}},
			"--- a\n+++ a\n@@ -1,11 +1,9 @@\n-#a\n #1\n #2\n #3\n #4\n #5\n #6\n-#b\n #1\n #2\n #3\n@@ -13,3 +11,4 @@\n #5\n #6\n #7\n+#c\n",
		},
		"CRLF and no final newline": {
			[]File{{Name: "a", Before: "a: 1\r\nb: 1", After: "a: 1\r\nb: 2"}},
			"--- a\n+++ a\n@@ -1,2 +1,2 @@\n a: 1\r\n-b: 1\n\\ No newline at end of file\n+b: 2\n\\ No newline at end of file\n",
		},
		"a new and a deleted file with odd names": {
			[]File{{Name: "a b", After: "a: 1\n", Added: true}, {Name: "é\x1b\n\"", Before: "a: 1\n", Removed: true}},
			"--- /dev/null\n+++ a b\t\n@@ -0,0 +1,1 @@\n+a: 1\n" + `--- "\303\251\033\n\""` + "\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-a: 1\n",
		},
		"a changed value shows as changed": {
			[]File{{Name: "a", Before: secret, After: strings.Replace(secret, "2", "3", 1)}},
			"--- a\n+++ a\n@@ -1,3 +1,3 @@\n kind: Secret\n stringData:\n-  a: ***\n+  a: ***\n",
		},
		"added asterisks cannot be applied": {
			[]File{{Name: "a", After: secret, Added: true}},
			"--- /dev/null\n+++ a\n@@ -1,1 +1,3 @@\n-" + refusalLine + "+kind: Secret\n+stringData:\n+  a: ***\n",
		},
		"a line that becomes secret": {
			[]File{{Name: "a", Before: "kind: A\ndata: {a: hunter2}\n", After: "kind: Secret\ndata: {a: hunter2}\n"}},
			"--- a\n+++ a\n@@ -1,2 +1,2 @@\n-kind: A\n+kind: Secret\n data: {a: ***}\n",
		},
		"a value that moves to an earlier file": {
			[]File{{Name: "a", Before: "b: c\n", After: "b: hunter2\n"}, {Name: "b", Before: secret, Removed: true}},
			"--- a\n+++ a\n@@ -1,2 +1,1 @@\n-" + refusalLine + "-b: c\n+b: ***\n" +
				"--- b\n+++ /dev/null\n@@ -1,3 +0,0 @@\n-kind: Secret\n-stringData:\n-  a: ***\n",
		},
	} {
		if got, err := Unified(newBudget(t.Context()), test.files); got != test.want || err != nil {
			t.Errorf("%s: %v\ngot:\n%s\nwant:\n%s", name, err, got, test.want)
		}
	}
}

func TestTextThatCannotBeMaskedIsRefused(t *testing.T) {
	got, err := Unified(newBudget(t.Context()), []File{{Name: "a.yaml", After: "a: 1\n---\nkind: Secret\ndata: a: hunter2\n"}})
	if got != "" || !fault.Is(err, apierror.InvalidDocument) || !strings.Contains(fault.Word(err).Error(), "a.yaml:4: ") {
		t.Errorf("got %q, %v", got, fault.Word(err))
	}
}

func TestTheDiffIsAResultWithinItsLimit(t *testing.T) {
	b := newBudget(t.Context())
	b.ResultBytes = 100
	_, err := Unified(b, []File{{Name: "a", After: strings.Repeat("- a\n", 100)}})
	if !fault.Is(err, apierror.LimitExceeded) {
		t.Error(err)
	}
}

func newBudget(ctx context.Context) *budget.Budget {
	return budget.New(ctx, budget.Limits{ResultBytes: 1 << 30, Depth: 256, AliasNodes: 1_000_000}, nil)
}
