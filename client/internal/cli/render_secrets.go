package cli

import (
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// secretTexts holds the spellings of an App's secrets. The longest come first, since one may begin with another.
type secretTexts []string

func (s secretTexts) areIn(text string) bool {
	return slices.ContainsFunc(s, func(secret string) bool { return strings.Contains(text, secret) })
}

// secretsOf returns the scalars among a request's secrets. A nested one cannot be substituted, and is often
// a mere user name. So it does not count if it is short, or if the request's other parts or the templates spell it out.
func secretsOf(request *krmdv1.RenderAppRequest, templates map[string]string) secretTexts {
	const shortestNested = 4
	open := append(slices.Collect(maps.Values(templates)), client.Text(request.GetModel()), request.GetVariables().GetJson())
	var texts secretTexts
	decoder := jsontext.NewDecoder(strings.NewReader(request.GetSecrets().GetJson()))
	// This program has written the JSON, so the only error is its end.
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		container, position := decoder.StackIndex(decoder.StackDepth())
		if isKey := container == '{' && position%2 == 1; isKey || !strings.ContainsRune(`"0tf`, rune(token.Kind())) {
			continue
		}
		text := token.String()
		isOpen := func(part string) bool { return strings.Contains(part, text) }
		if decoder.StackDepth() == 1 || len(text) >= shortestNested && !slices.ContainsFunc(open, isOpen) {
			texts = append(texts, spellingsOf(text)...)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	return texts
}

// spellingsOf returns what a value can become: the engine drops quotes around it, a path is cleaned, and a message is escaped.
func spellingsOf(text string) []string {
	bare := strings.Trim(text, `'"`)
	inPath := strings.Trim(path.Clean("/"+bare), "/")
	all := []string{text, bare, inPath, printable(filepath.FromSlash(inPath))}
	return slices.DeleteFunc(slices.Compact(all), func(spelling string) bool { return spelling == "" })
}

// hideIfSubstituted hides the secrets once one has been substituted, since a file's name might then hold it.
func (j *appJob) hideIfSubstituted(response *krmdv1.RenderAppResponse) {
	if slices.ContainsFunc(response.GetFindings(), func(f *krmdv1.Finding) bool { return f.GetCode() == "SECRET_IN_TEXT" }) {
		j.hideSecrets()
	}
}

// hideIfInNames hides the secrets if an earlier run has put one in the name of a file.
func (j *appJob) hideIfInNames(before snapshot) {
	for name := range before {
		if j.secrets.areIn(nameInRepos(name)) {
			j.hideSecrets()
		}
	}
}

// hideSecrets masks the secrets in all further output.
func (j *appJob) hideSecrets() {
	if j.hidesSecrets {
		return
	}
	j.hidesSecrets = true
	var pairs []string
	for _, text := range j.secrets {
		pairs = append(pairs, text, "***")
	}
	masks := strings.NewReplacer(pairs...)
	j.stdout, j.stderr = maskingWriter{j.stdout, masks}, maskingWriter{j.stderr, masks}
}

// maskingWriter relies on being given whole lines.
type maskingWriter struct {
	out   io.Writer
	masks *strings.Replacer
}

func (w maskingWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, w.masks.Replace(string(line)))
	return len(line), err
}
