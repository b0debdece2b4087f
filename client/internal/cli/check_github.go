package cli

import (
	"fmt"
	"io"
	"strings"
)

// asWorkflowCommands returns the commands that make GitHub Actions annotate the lines, and the count.
// A user's text is only ever inside a command, where it is escaped.
func (r *report) asWorkflowCommands() string {
	var out strings.Builder
	for _, f := range r.findings {
		out.WriteString(f.asWorkflowCommand())
	}
	return out.String() + r.summary() + "\n"
}

func (f finding) asWorkflowCommand() string {
	command := "warning"
	if f.isError() {
		command = "error"
	}
	title := "title=" + workflowProperty(f.GetCode())
	if f.isInStream {
		return fmt.Sprintf("::%s %s::%s\n", command, title, workflowData(f.descriptionInStream()))
	}
	place := fmt.Sprintf("file=%s,line=%d", workflowProperty(f.relativePath()), f.line())
	if f.GetColumn() > 0 {
		place += fmt.Sprintf(",col=%d", f.GetColumn())
	}
	return fmt.Sprintf("::%s %s,%s::%s\n", command, place, title, workflowData(f.description()))
}

func workflowData(text string) string {
	return printable(strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text))
}

func workflowProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(workflowData(text))
}

// workflowNotices makes a command of each message that is written to it.
// GitHub obeys commands on standard error too, and a message may name a file that is called like one.
type workflowNotices struct{ out io.Writer }

func (w workflowNotices) Write(message []byte) (int, error) {
	text := strings.TrimSuffix(string(message), "\n")
	if _, err := fmt.Fprintf(w.out, "::notice::%s\n", workflowData(text)); err != nil {
		return 0, err
	}
	return len(message), nil
}
