package cli

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// These are the parts of SARIF 2.1.0 that check writes.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool       sarifTool     `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitzero"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string       `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations,omitzero"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifLocation struct {
		PhysicalLocation sarifPhysicalLocation `json:"physicalLocation"`
	}
	sarifPhysicalLocation struct {
		ArtifactLocation sarifArtifactLocation `json:"artifactLocation"`
		Region           sarifRegion           `json:"region"`
	}
	sarifArtifactLocation struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int   `json:"startLine"`
		StartColumn int32 `json:"startColumn,omitzero"`
	}
)

// asSARIF returns the report as a log of one run of this version of krmctl.
func (r *report) asSARIF(version string) (string, error) {
	driver := sarifDriver{Name: "krmctl", Version: version}
	codes := checkCodes()
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		driver.Rules = append(driver.Rules, sarifRule{ID: code, ShortDescription: sarifText(codes[code])})
	}
	run := sarifRun{Tool: sarifTool{driver}, ColumnKind: "unicodeCodePoints"}
	for _, f := range r.findings {
		run.Results = append(run.Results, f.asSARIF())
	}
	text, err := json.Marshal(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}}, jsontext.WithIndent("  "))
	return string(text) + "\n", err
}

func (f finding) asSARIF() sarifResult {
	result := sarifResult{RuleID: f.GetCode(), Level: f.GetSeverity()}
	if f.isInStream {
		result.Message = sarifText(f.descriptionInStream())
		return result
	}
	uri := url.URL{Path: f.relativePath()}
	place := sarifPhysicalLocation{
		ArtifactLocation: sarifArtifactLocation{URI: uri.String()},
		Region:           sarifRegion{StartLine: f.line(), StartColumn: f.GetColumn()},
	}
	result.Message = sarifText(f.description())
	result.Locations = []sarifLocation{{place}}
	return result
}

// sarifText escapes braces, which would be placeholders, and square brackets, which would be links.
func sarifText(text string) sarifMessage {
	escaper := strings.NewReplacer("{", "{{", "}", "}}", `\`, `\\`, "[", `\[`, "]", `\]`)
	return sarifMessage{Text: escaper.Replace(printable(text))}
}
