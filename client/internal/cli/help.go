package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// pageWidth is the number of columns within which flags are described.
const pageWidth = 120

// These are the keys of annotations: a flag's heading, and the inherited flags that a command has no use for.
const headingKey, unusedKey = "krmctl-heading", "krmctl-unused"

// These are the headings that several commands have.
const (
	ownHeading       = "Flags"
	selectingHeading = "Which resources (see 'krmctl help selectors')"
	outputHeading    = "Instead of printing the result"
	inputHeading     = "Input"
	findingsHeading  = "Warnings and refusals"
	serverHeading    = "Server"
)

// group returns commands that the first page of the help is to list under a title.
func group(root *cobra.Command, title string, commands ...*cobra.Command) []*cobra.Command {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	return commands
}

// underHeading gives a heading to the flags that add defines in f.
func underHeading(f *pflag.FlagSet, heading string, add func()) {
	earlier := flagsOf(f)
	add()
	for _, flag := range flagsOf(f) {
		if !slices.Contains(earlier, flag) && flag.Annotations[headingKey] == nil {
			// It fails only for a flag that does not exist.
			_ = f.SetAnnotation(flag.Name, headingKey, []string{heading})
		}
	}
}

func headingOf(flag *pflag.Flag) string {
	if heading := flag.Annotations[headingKey]; heading != nil {
		return heading[0]
	}
	return ownHeading
}

// flagsOf returns the flags in the order in which they were defined.
func flagsOf(f *pflag.FlagSet) []*pflag.Flag {
	var flags []*pflag.Flag
	f.SortFlags = false
	f.VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag) })
	return flags
}

// withoutUseFor keeps inherited flags off a command's page. They are still accepted, since a script may give them to every command.
func withoutUseFor(cmd *cobra.Command, flags ...string) *cobra.Command {
	cmd.Annotations = map[string]string{unusedKey: strings.Join(flags, " ")}
	return cmd
}

// offeredFlags returns the flags that do something in a command. Those that it inherits come last.
func offeredFlags(cmd *cobra.Command) []*pflag.Flag {
	shared := cmd.Root().PersistentFlags()
	flags := slices.DeleteFunc(flagsOf(cmd.Flags()), func(flag *pflag.Flag) bool {
		return flag.Name == "help" || shared.Lookup(flag.Name) != nil
	})
	if cmd.GroupID == "" {
		// Only the commands in a group work on manifests.
		return flags
	}
	unused := strings.Fields(cmd.Annotations[unusedKey])
	return append(flags, slices.DeleteFunc(flagsOf(shared), func(flag *pflag.Flag) bool { return slices.Contains(unused, flag.Name) })...)
}

func offers(cmd *cobra.Command, name string) bool {
	return slices.ContainsFunc(offeredFlags(cmd), func(flag *pflag.Flag) bool { return flag.Name == name })
}

// printUsage prints the part of a page of help that follows the description.
// grouped holds the commands of all groups in the order to list them, since cobra sorts them by name.
func printUsage(cmd *cobra.Command, grouped []*cobra.Command) error {
	usage := cmd.UseLine()
	if cmd.HasSubCommands() {
		usage = cmd.CommandPath() + " COMMAND"
	}
	sections := []string{"Usage:\n  " + usage + "\n"}
	if cmd.HasExample() {
		sections = append(sections, "Examples:\n"+cmd.Example+"\n")
	}
	sections = append(sections, commandSections(cmd, grouped)...)
	sections = append(sections, flagSections(offeredFlags(cmd))...)
	switch {
	case !cmd.HasParent():
		sections = append(sections, "'krmctl help COMMAND' shows a command's flags and examples, and 'krmctl help TOPIC' a topic.\n")
	case cmd.GroupID != "":
		sections = append(sections, "To have a server do the work, see 'krmctl help server'.\n")
	}
	_, err := io.WriteString(cmd.OutOrStderr(), strings.Join(sections, "\n"))
	return err
}

// row is a line of a list in the help.
type row struct{ heading, term, meaning string }

func commandSections(parent *cobra.Command, grouped []*cobra.Command) []string {
	var commands, others, topics []row
	for _, cmd := range grouped {
		if cmd.Parent() == parent {
			commands = append(commands, row{cmd.GroupID, cmd.Name(), cmd.Short})
		}
	}
	for _, cmd := range parent.Commands() {
		switch {
		case cmd.IsAdditionalHelpTopicCommand():
			topics = append(topics, row{"Topics", cmd.Name(), cmd.Short})
		case cmd.GroupID == "" && cmd.IsAvailableCommand():
			others = append(others, row{"Shells", cmd.Name(), cmd.Short})
		}
	}
	return sectionsOf(slices.Concat(commands, others, topics))
}

// flagSections leaves out the server's flags, which have a topic of their own.
func flagSections(flags []*pflag.Flag) []string {
	var own, selecting, rest []row
	for _, flag := range flags {
		switch headingOf(flag) {
		case serverHeading:
		case selectingHeading:
			selecting = append(selecting, rowOf(flag))
		case outputHeading, inputHeading, findingsHeading:
			rest = append(rest, rowOf(flag))
		default:
			own = append(own, rowOf(flag))
		}
	}
	return sectionsOf(slices.Concat(own, selecting, rest))
}

func rowOf(flag *pflag.Flag) row {
	term := "    --" + flag.Name
	if flag.Shorthand != "" {
		term = "-" + flag.Shorthand + ", --" + flag.Name
	}
	argument, meaning := pflag.UnquoteUsage(flag)
	// A form such as PATH=VALUE stands beside the flag, and need not be said twice.
	meaning = strings.Replace(meaning, ", as "+argument, "", 1)
	if flag.NoOptDefVal == "" {
		term += " " + strings.ToUpper(argument)
	}
	if flag.Value.Type() == "string" && flag.DefValue != "" {
		meaning += " (default " + flag.DefValue + ")"
	}
	return row{headingOf(flag), term, meaning}
}

// sectionsOf returns a text for each heading, in the order in which the rows first have them. All have their meanings in one column.
func sectionsOf(rows []row) []string {
	width := 0
	for _, r := range rows {
		width = max(width, len(r.term))
	}
	var headings []string
	texts := map[string]string{}
	for _, r := range rows {
		if texts[r.heading] == "" {
			headings = append(headings, r.heading)
		}
		start := fmt.Sprintf("  %-*s ", width, r.term)
		texts[r.heading] = cmp.Or(texts[r.heading], r.heading+":\n") + wrapped(start, r.meaning)
	}
	sections := make([]string, len(headings))
	for i, heading := range headings {
		sections[i] = texts[heading]
	}
	return sections
}

// wrapped returns start and the words of text, in lines that are indented as far as start reaches.
func wrapped(start, text string) string {
	var lines []string
	line := start
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) >= pageWidth {
			lines = append(lines, line)
			line = strings.Repeat(" ", len(start))
		}
		line += " " + word
	}
	return strings.Join(append(lines, line), "\n") + "\n"
}
