package cli

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// selectorFlags adds the selector's flags, and returns the function that reads them.
func selectorFlags(f *pflag.FlagSet) (read func() (*krmdv1.Selector, error)) {
	underHeading(f, selectingHeading, func() { read = addSelectorFlags(f) })
	return read
}

func addSelectorFlags(f *pflag.FlagSet) func() (*krmdv1.Selector, error) {
	selector := &krmdv1.Selector{}
	once := func(field *string, name, short, usage string) {
		// A second value would silently win, and an empty one, from an unset variable, would match everything.
		f.FuncP(name, short, usage, func(text string) error {
			if *field != "" || strings.TrimSpace(text) == "" {
				return errNotOnce
			}
			*field = text
			return nil
		})
	}
	once(&selector.ApiVersion, "api-version", "", "select by this `apiVersion`")
	once(&selector.Group, "group", "", "select by this API `group`; core is the empty one")
	var kinds string
	once(&kinds, "kind", "", "select by this `kind`, or by any of several, as in Service,Ingress")
	once(&selector.Name, "name", "", "select by this `name`")
	once(&selector.NamePattern, "name-pattern", "", "select by a `glob` on the name, such as 'web-*'")
	once(&selector.Namespace, "namespace", "n", "select by this `namespace`")
	// parse-operation has a --file of its own.
	if f.Lookup("file") == nil {
		once(&selector.File, "file", "", "select by a `glob` on the file's path within the folder, such as 'apps/**'")
	}
	once(&selector.Labels, "labels", "l", "select by a label `selector`, such as app=web,!canary")
	once(&selector.Where, "where", "", "select by a CEL `condition` on object")
	annotations := f.StringArray("annotation", nil, "select by an annotation, as `KEY=VALUE`")
	return func() (*krmdv1.Selector, error) {
		if strings.Contains(kinds, ",") {
			selector.Kinds = strings.Split(strings.ReplaceAll(kinds, " ", ""), ",")
		} else {
			selector.Kind = kinds
		}
		selector.Annotations = map[string]string{}
		for _, annotation := range *annotations {
			key, value, found := strings.Cut(annotation, "=")
			if !found {
				return nil, errors.New("--annotation takes KEY=VALUE")
			}
			selector.Annotations[key] = value
		}
		return selector, nil
	}
}

// complete gives the shell the choices to offer for a flag.
func complete(cmd *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// require makes a flag of cmd required.
func require(cmd *cobra.Command, flag string) {
	// It fails only for a flag that does not exist.
	_ = cmd.MarkFlagRequired(flag)
}

var errNotOnce = errors.New("give it once, and not empty")

// nonEmptyFlag adds a flag that narrows what a command does, and so must not come from an unset shell variable.
func nonEmptyFlag(f *pflag.FlagSet, field *string, name, usage string) {
	f.Func(name, usage, setOnce(field))
}

func setOnce(field *string) func(text string) error {
	return func(text string) error {
		if *field != "" || text == "" {
			return errNotOnce
		}
		*field = text
		return nil
	}
}

// addPairs adds each KEY=VALUE that a flag was given to pairs. Its errors quote no value, which may be a secret.
func addPairs(pairs map[string]string, flag string, arguments []string) error {
	for _, argument := range arguments {
		key, value, found := strings.Cut(argument, "=")
		if !found || key == "" {
			return fmt.Errorf("--%s takes KEY=VALUE", flag)
		}
		if err := addPair(pairs, key, value); err != nil {
			return err
		}
	}
	return nil
}

func addPair(pairs map[string]string, key, value string) error {
	if _, taken := pairs[key]; taken {
		return fmt.Errorf("the key %q is given twice", key)
	}
	// A call to a server could not carry such bytes.
	if !utf8.ValidString(key) || !utf8.ValidString(value) {
		return fmt.Errorf("the key %q or its value is not UTF-8", key)
	}
	pairs[key] = value
	return nil
}
