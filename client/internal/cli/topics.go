package cli

import (
	_ "embed"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var (
	//go:embed topics/paths.txt
	pathsTopic string
	//go:embed topics/selectors.txt
	selectorsTopic string
	//go:embed topics/values.txt
	valuesTopic string
)

// topics returns the pages of help that belong to no one command. shared holds the flags that every command inherits.
func topics(shared *pflag.FlagSet) []*cobra.Command {
	return []*cobra.Command{
		{Use: "paths", Short: "How to name a place, as in spec.containers[name=app].image", Long: pathsTopic},
		{Use: "selectors", Short: "How to choose resources by kind, name, label, file or condition", Long: selectorsTopic},
		{Use: "values", Short: "How to write numbers, strings, lists and mappings in a flag", Long: valuesTopic},
		{Use: "server", Short: "How to have a krmd server do the work", Long: serverTopic(shared)},
	}
}

func serverTopic(shared *pflag.FlagSet) string {
	var rows []row
	for _, flag := range flagsOf(shared) {
		if headingOf(flag) == serverHeading {
			rows = append(rows, rowOf(flag))
		}
	}
	return "krmctl needs no server. With --server, a command sends its input to that krmd, and still reads and writes\n" +
		"the files itself. No private key is sent, so what needs one works only without a server.\n\n" +
		"  krmctl patch --server krmd.example.org:9090 --tls --token-file token --upsert spec.replicas=3 app.yaml\n\n" +
		strings.Join(sectionsOf(rows), "\n")
}
