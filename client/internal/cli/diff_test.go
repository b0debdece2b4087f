package cli

import "testing"

func TestADiffOnATerminal(t *testing.T) {
	const diff = "--- a\n+++ a\n@@ -1,2 +1,2 @@\n--- b\r\n+\tc\u009b\r\u202e\n d\n"
	for coloured, want := range map[bool]string{
		false: "--- a\n+++ a\n@@ -1,2 +1,2 @@\n--- b\n+\tc\\u009b\\r\\u202e\n d\n",
		true: "\x1b[1m--- a\x1b[0m\n\x1b[1m+++ a\x1b[0m\n\x1b[36m@@ -1,2 +1,2 @@\x1b[0m\n" +
			"\x1b[31m--- b\x1b[0m\n\x1b[32m+\tc\\u009b\\r\\u202e\x1b[0m\n d\n",
	} {
		if got := diffForTerminal(diff, painter{coloured}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
