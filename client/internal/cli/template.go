package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/client/internal/csar"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func (a *app) parseTemplate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "parse-template FILE|CSAR",
		Short: "List and plan the operations of a TOSCA service template",
		Long: "parse-template reads a template and what it imports from disk, or from a CSAR, which is a zip file\n" +
			"or its unpacked folder. It fetches no URL; --import gives a file in the place of one.",
		Example: `  krmctl parse-template --yaml-values service.yaml
  krmctl parse-template package.csar --import https://example.com/types.yaml=types.yaml`,
		Args: cobra.ExactArgs(1),
	}
	request := &krmdv1.ParseTemplateRequest{}
	files := templateFiles{home: disk{}, supplied: map[string]source{}}
	cmd.Flags().BoolVar(&request.YamlValues, "yaml-values", false, "parse configuration values as YAML")
	entry := cmd.Flags().String("entry", "", "plan the template of this `name` in the CSAR, instead of its own entry")
	cmd.Flags().Func("import", "read an import, such as a URL, from a file: `NAME=FILE` (repeatable)", files.supply)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request.Strict, request.Allow = a.strict, a.allow
		if !csar.Is(args[0]) {
			// An import that cannot be read counts as missing, but for the template itself the user needs the cause.
			if _, err := readSource(args[0]); err != nil {
				return err
			}
			if *entry != "" {
				return errors.New("--entry needs a CSAR, which is a zip file or a folder")
			}
			request.Entry = filepath.ToSlash(args[0])
			return a.planTemplate(cmd.Context(), request, files)
		}
		archive, err := csar.Open(args[0])
		if err != nil {
			return err
		}
		defer archive.Close()
		request.Entry = filepath.ToSlash(*entry)
		if *entry == "" {
			request.Entry, err = archive.Entry()
		}
		if err != nil {
			return err
		}
		files.home = archive
		return a.planTemplate(cmd.Context(), request, files)
	}
	return cmd
}

// planTemplate collects the request's files, and prints the plan.
func (a *app) planTemplate(ctx context.Context, request *krmdv1.ParseTemplateRequest, files templateFiles) error {
	var unreadable error
	texts, err := a.local.CollectTemplate(ctx, request.GetEntry(), func(name string) (string, bool) {
		text, err := files.text(name)
		if !errors.Is(err, fs.ErrNotExist) {
			unreadable = cmp.Or(unreadable, err)
		}
		return text, err == nil
	})
	if unreadable != nil {
		return unreadable
	}
	if err != nil {
		return reword(err, files.place)
	}
	request.Files = texts
	response, err := invoke(ctx, &a.remote, request, a.local.ParseTemplate, (*client.Client).ParseTemplate)
	if err != nil {
		return reword(err, files.place)
	}
	return a.printJSON(response)
}

// templateHome is where a template lies with its imports: the disk, or a CSAR.
type templateHome interface {
	// Text returns fs.ErrNotExist if another name for the import should be tried.
	Text(name string) (string, error)
	// Path returns how the user would name a file.
	Path(name string) string
}

type disk struct{}

func (disk) Path(name string) string { return name }

func (disk) Text(name string) (string, error) {
	file, err := readSource(filepath.FromSlash(name))
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return "", fs.ErrNotExist
	}
	return file.text, err
}

// templateFiles are the files that a template can import.
type templateFiles struct {
	home templateHome
	// supplied holds the files of --import, by their names made clean.
	supplied map[string]source
}

func (f templateFiles) supply(pair string) error {
	// A URL may have an = of its own.
	at := strings.LastIndexByte(pair, '=')
	if at < 1 {
		return errors.New("expected NAME=FILE")
	}
	file, err := readSource(pair[at+1:])
	f.supplied[path.Clean(pair[:at])] = file
	return err
}

func (f templateFiles) text(name string) (string, error) {
	if file, found := f.supplied[path.Clean(name)]; found {
		return file.text, nil
	}
	return f.home.Text(name)
}

// place gives an error the user's name for its file.
func (f templateFiles) place(e *apierror.Error) {
	if file, found := f.supplied[path.Clean(e.File)]; found {
		e.File = file.path
	} else if e.File != "" {
		e.File = f.home.Path(e.File)
	}
}
