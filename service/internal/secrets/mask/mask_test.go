package mask

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/krmd/krmd/service/internal/budget"
)

func newMasker(t testing.TB) *Masker {
	return New(budget.New(t.Context(), budget.Limits{Depth: 256, AliasNodes: 1_000_000}, nil))
}

// readCase returns a text without its «marks», and with asterisks for what they enclose.
func readCase(marked string) (text, want string) {
	return strings.NewReplacer("«", "", "»", "").Replace(marked), regexp.MustCompile("«.*?»").ReplaceAllString(marked, Stars)
}

func cases(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestWhatIsHidden(t *testing.T) {
	savings := map[string]func(string) string{
		"LF":               func(text string) string { return text },
		"BOM and CRLF":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":               func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, file := range cases(t) {
		for saving, save := range savings {
			t.Run(file.Name+"/"+saving, func(t *testing.T) {
				text, want := readCase(save(string(file.Data)))
				if got, err := newMasker(t).Before(text); got != want || err != nil {
					t.Errorf("%v\ngot:\n%s\nwant:\n%s", err, got, want)
				}
			})
		}
	}
}

func TestAnEditRevealsNothing(t *testing.T) {
	masker := newMasker(t)
	if _, err := masker.Before("kind: Secret\nmetadata: {name: web}\ndata: &d {user: web, password: hunter2}\ncopy: *d\n"); err != nil {
		t.Fatal(err)
	}
	text, want := readCase("kind: A\nmetadata: {name: web}\ncopy: {user: web, password: «'hunter2'»}\n")
	if got, err := masker.After(text); got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestACopyFromInsideASecretsStringRevealsNothing(t *testing.T) {
	masker := newMasker(t)
	if _, err := masker.Before("kind: Secret\ndata: {a: aHVudGVyMg==, b: cHc6IHRpZ2VyCg==}\nstringData: {c: '{\"pw\": \"lion\"}'}\n"); err != nil {
		t.Fatal(err)
	}
	text, want := readCase("kind: A\ncopy: [«hunter2», «tiger», «lion», pw]\n")
	if got, err := masker.After(text); got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestACopyIntoAStringRevealsNothing(t *testing.T) {
	const before = "kind: Secret\nstringData: {user: admin, password: hunter2}\n---\nkind: A\nfile: |\n  user: admin\n"
	for name, marked := range map[string]string{
		"a block of YAML":          "file: |\n  level: info\n  password: «hunter2»\n",
		"JSON in quotes":           `file: «'{"password": "hunter2"}'»`,
		"base64":                   "file: «aHVudGVyMg==»\n",
		"YAML in base64":           "file: «cHc6IGh1bnRlcjIK»\n",
		"base64 in a block":        "file: |\n  level: info\n  password: «aHVudGVyMg==»\n",
		"what was there all along": "file: |\n  user: admin\n  level: info\n",
	} {
		masker := newMasker(t)
		if _, err := masker.Before(before); err != nil {
			t.Fatal(err)
		}
		text, want := readCase(marked)
		if got, err := masker.After(text); got != want || err != nil {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
		}
	}
}

func TestRareLineBreaksHideTheWholeDocument(t *testing.T) {
	for _, lineBreak := range []string{"\r", "\u0085", "\u2028"} {
		got, err := newMasker(t).Before("a: b\n---\nkind: Secret\ndata:\n  a: |" + lineBreak + "    hunter2\n")
		if want := "a: b\n***\n***\n***\n  ***\n"; got != want || err != nil {
			t.Errorf("%q: got %q, %v", lineBreak, got, err)
		}
	}
}

func TestABareTagRevealsNothing(t *testing.T) {
	for _, value := range []string{"! ZZ", "! &a ZZ", "&a ! ZZ", "! # note\n    ZZ", `! "Z\"Z"`, "!\n    |\n    ZZ"} {
		got, err := newMasker(t).Before("kind: Secret\ndata:\n  a: " + value + "\n")
		if strings.Contains(got, "Z") || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestStringsNestedTooDeeplyAreHidden(t *testing.T) {
	text := "kind: Secret\ndata: {a: hunter2}\n"
	for range 2 * deepestString {
		text = "a: |\n  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n"
		if got, err := newMasker(t).Before(text); strings.Contains(got, "hunter2") || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

// A diff finds each masked line by the number of the real one.
func FuzzLinesStayWhereTheyAre(f *testing.F) {
	for _, file := range cases(f) {
		text, _ := readCase(string(file.Data))
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked, err := newMasker(t).Before(text)
		if err != nil {
			return
		}
		if strings.Count(masked, "\n") != strings.Count(text, "\n") || strings.HasSuffix(masked, "\n") != strings.HasSuffix(text, "\n") {
			t.Errorf("%q became %q", text, masked)
		}
	})
}
