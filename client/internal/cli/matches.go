package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
)

// textOf returns a string as it is, and any other value as JSON.
func textOf(value *krmdv1.Value) string {
	text, err := jsontext.AppendUnquote(nil, value.GetJson())
	if err != nil {
		return value.GetJson()
	}
	return string(text)
}

// printValues ends each value with one line break, which a string may bring along. A plain document's scalars are as they are spelled.
func (a *app) printValues(out io.Writer, matches []*krmdv1.Match) error {
	onTerminal := isTerminal(a.stdout)
	for _, match := range matches {
		text := textOf(match.GetValue())
		if a.plain {
			text = cmp.Or(match.GetValue().GetYaml(), text)
		}
		if err := printLines(out, text, onTerminal); err != nil {
			return err
		}
	}
	return nil
}

// printTexts prints the matches as a stream of YAML.
func (a *app) printTexts(out io.Writer, matches []*krmdv1.Match) error {
	onTerminal, separator := isTerminal(a.stdout), ""
	for _, match := range matches {
		if err := printLines(out, separator+match.GetText(), onTerminal); err != nil {
			return err
		}
		separator = "---\n"
	}
	return nil
}

func printLines(out io.Writer, text string, onTerminal bool) error {
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if onTerminal {
			line = printableWithTabs(line)
		}
		if _, err := fmt.Fprintln(out, line); err != nil {
			return err
		}
	}
	return nil
}

func printTable(out io.Writer, matches []*krmdv1.Match) error {
	if len(matches) == 0 {
		return nil
	}
	rows := [][]string{{"FILE", "LINE", "RESOURCE", "PATH", "VALUE"}}
	for _, m := range matches {
		rows = append(rows, []string{m.GetFile(), strconv.Itoa(int(m.GetLine())), nameOf(m.GetResource()), m.GetPath(), textOf(m.GetValue())})
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = cmp.Or(printable(cell), "-")
		}
		if _, err := fmt.Fprintln(table, strings.Join(row, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}

// nameOf names a resource as messages do, such as "Deployment shop/web".
func nameOf(r *krmdv1.ResourceReference) string {
	name := r.GetName()
	if r.GetNamespace() != "" {
		name = r.GetNamespace() + "/" + name
	}
	return strings.TrimSpace(r.GetKind() + " " + name)
}

func printMatches(out io.Writer, matches []*krmdv1.Match) error {
	all := make([]jsontext.Value, len(matches))
	for i, match := range matches {
		all[i] = restjson.Marshal(match)
	}
	text, err := json.Marshal(all, jsontext.WithIndent("  "), jsontext.PreserveRawStrings(true))
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n", text)
	}
	return err
}
