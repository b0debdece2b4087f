package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/krmd/krmd/service"
)

// guess is what to tell someone who tries a flag of kubectl, yq, helm or kustomize, in a command that has the flag needs.
type guess struct {
	// names are separated by spaces. One of a single letter is a shorthand.
	names         string
	needs, advice string
}

// guesses returns them in order: the first that fits a command is given.
func guesses() []guess {
	return []guess{
		{"set set-string set-json add replace value", "upsert", "use --upsert PATH=VALUE, or --update for a key that must exist"},
		{"delete remove unset del rm", "reject", "use --reject PATH to remove a key, or 'krmctl filter --delete' to remove resources"},
		{"remove-label unset-label delete-label", "reject", `use --reject 'metadata.labels."KEY"', or --reject metadata.labels for the last one`},
		{"remove drop reject invert v", "delete", "use --delete"},
		{"replicas", "upsert", "use --upsert spec.replicas=N"},
		{"image images tag", "set-image", "use --set-image NAME=REF"},
		{"label", "set-label", "use --set-label KEY=VALUE to set one, or --labels to select by one"},
		{"annotate set-annotation", "upsert", "use --upsert metadata.annotations.KEY=VALUE"},
		{"set-namespace", "upsert", "use 'krmctl set-namespace NAMESPACE'"},
		{"patch p type", "strategic-merge", "use --strategic-merge, --json-patch or --merge"},
		{"dry-run dryrun preview", "diff", "use --diff to see what would change, or --check to list the files"},
		{"dry-run dryrun preview diff check", "in-place", "nothing is written without --in-place"},
		{"write w inplace overwrite save", "in-place", "use --in-place"},
		{"selector label select", "labels", "use --labels, as in --labels app=web; see 'krmctl help selectors'"},
		{"field-selector filter", "where", "use --where, --kind or --name; see 'krmctl help selectors'"},
		{"all-namespaces A all", "labels", "every resource in every namespace is selected unless you narrow that"},
		{"jsonpath path query expression", "decrypt", "give the path as the first argument; see 'krmctl help paths'"},
		{"raw-output r unwrapScalar", "decrypt", "strings are printed without quotes already"},
		{"json yaml format output-format", "output", "use --output"},
		{"output o out", "output-dir", "the result is printed in the form of the input; redirect it, or use --in-place or --output-dir"},
		{"filename f file files", "pipeline", "use --pipeline for the pipeline, and give files and folders as arguments"},
		{"filename f files k kustomize", "exclude", "give files and folders as arguments, with no flag"},
		{"recursive R r", "exclude", "folders are always read with all that is below them"},
		{"ignore skip ignore-filename-pattern", "exclude", "use --exclude GLOB"},
		{"schema-location schema", "crds", "use --crds FILE"},
		{"kubernetes-version kube-version", "kubernetes", "use --kubernetes VERSION"},
		{"quiet q", "crds", "the errors are printed last, below the warnings"},
		{"force", "allow", "use --allow CODE, with the code that the refusal names"},
		{"context kubeconfig cluster", "server", "krmctl works on files, and asks no cluster"},
	}
}

// commandGuesses returns, for each command, the words by which other tools know its work.
func commandGuesses() map[string][]string {
	return map[string][]string{
		"patch":  {"set", "edit", "update", "upsert", "label", "annotate", "scale", "set-image", "eval"},
		"get":    {"read", "query", "list", "show", "find", "decrypt"},
		"filter": {"delete", "remove", "select", "grep"},
		"check":  {"validate", "lint", "verify"},
		"diff":   {"compare"},
		"run":    {"apply", "build"},
	}
}

// explainFlagError adds advice to the error for a flag that a command lacks.
func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return err
	}
	name := unknown.GetSpecifiedName()
	// Only the first letter is quoted of a word with one dash, since the rest may be a value.
	word, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=")
	switch {
	case word == "":
		return fmt.Errorf("unknown flag --%s; %s", name, adviceOnFlag(cmd, name))
	case offers(cmd, word):
		return fmt.Errorf("unknown flag -%s; write --%s, with two dashes", word, word)
	}
	return fmt.Errorf("unknown flag -%s; %s", name, adviceOnFlag(cmd, name))
}

func adviceOnFlag(cmd *cobra.Command, name string) string {
	for _, g := range guesses() {
		if slices.Contains(strings.Fields(g.names), name) && offers(cmd, g.needs) {
			return g.advice
		}
	}
	if owners := commandsWith(cmd.Root(), name); len(owners) > 0 {
		return "it belongs to " + strings.Join(owners, ", ")
	}
	var names []string
	for _, flag := range offeredFlags(cmd) {
		names = append(names, flag.Name)
	}
	if nearest := service.Nearest(name, append(names, "help")); nearest != "" && len(name) > 1 {
		return "the nearest is --" + nearest
	}
	return "'" + cmd.CommandPath() + " --help' lists the flags"
}

// commandsWith returns the names of the commands that offer a flag.
func commandsWith(root *cobra.Command, flag string) []string {
	var names []string
	for _, cmd := range root.Commands() {
		if offers(cmd, flag) {
			names = append(names, cmd.Name())
		}
	}
	return names
}
