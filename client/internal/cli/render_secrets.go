package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// hideIfSubstituted masks the secrets in all further output once one has been substituted, since a file's name might then hold it.
func (j *appJob) hideIfSubstituted(request *krmdv1.RenderAppRequest, response *krmdv1.RenderAppResponse) {
	isSubstitution := func(f *krmdv1.Finding) bool { return f.GetCode() == "SECRET_IN_TEXT" }
	if j.substituted || !slices.ContainsFunc(response.GetFindings(), isSubstitution) {
		return
	}
	j.substituted = true
	var pairs []string
	for _, text := range textsOf(request.GetSecrets()) {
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

// textsOf returns the secrets that are strings. The longest come first, since one may begin with another.
func textsOf(secrets *krmdv1.Value) []string {
	var values map[string]jsontext.Value
	// The engine has accepted the secrets, so this fails only if there are none.
	_ = json.Unmarshal([]byte(secrets.GetJson()), &values)
	var texts []string
	for _, value := range values {
		var text string
		if json.Unmarshal(value, &text) == nil && text != "" {
			texts = append(texts, text)
		}
	}
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	return texts
}
