package osm

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// template is a file under a pattern's source.
type template struct {
	// path is absolute, and relative is from the source.
	path, relative, text string
}

// isManifest is false for a file that is copied as it is.
func (t template) isManifest() bool {
	return krm.HasManifestExtension(t.path) || isKustomizationFile(t.path)
}

// fileIndex holds the files of a request by their clean paths.
type fileIndex struct {
	texts map[string]string
	// names are sorted.
	names []string
}

func indexFiles(files map[string]string) (fileIndex, error) {
	texts := make(map[string]string, len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		clean := path.Clean(name)
		if _, taken := texts[clean]; taken {
			return fileIndex{}, fault.Request("files has two names for %s", clean)
		}
		texts[clean] = files[name]
	}
	return fileIndex{texts: texts, names: slices.Sorted(maps.Keys(texts))}, nil
}

// under iterates over the paths of the files below a folder, each with its path from there.
func (files fileIndex) under(folder string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		prefix := strings.TrimSuffix(folder, "/") + "/"
		first, _ := slices.BinarySearch(files.names, prefix)
		for _, name := range files.names[first:] {
			relative, inside := strings.CutPrefix(name, prefix)
			if !inside || !yield(name, relative) {
				return
			}
		}
	}
}

// findTemplates gives each pattern the files under its source.
func (r *renderer) findTemplates(ksus []ksu, files fileIndex) error {
	found := map[string][]template{}
	for _, k := range ksus {
		for _, p := range k.patterns {
			folder := p.source.folder()
			if found[folder] == nil {
				found[folder] = r.templatesIn(folder, files)
				// Sources can lie inside one another, so a file may be in many of these lists.
				if err := cmp.Or(r.budget.Err(), r.budget.Reserve(budget.AppTemplateBytes*len(found[folder]))); err != nil {
					return err
				}
			}
			p.templates = found[folder]
			if !slices.ContainsFunc(p.templates, template.isManifest) {
				return r.noTemplates(p)
			}
		}
	}
	return nil
}

func (r *renderer) noTemplates(p *pattern) error {
	return p.source.at.errorf(apierror.InvalidRequest, "has no templates: there is no .yaml, .yml or .json file with a document in %s", r.shown(p.source.folder()))
}

func (r *renderer) templatesIn(folder string, files fileIndex) []template {
	var templates []template
	for name, relative := range files.under(folder) {
		switch {
		case strings.Contains("/"+relative, "/."):
			r.skip(name, "it is hidden")
		case !krm.HasManifestExtension(name) && strings.Contains(files.texts[name], "\x00"):
			r.skip(name, "it is no file of text")
		default:
			templates = append(templates, template{name, relative, files.texts[name]})
		}
	}
	return templates
}

func (r *renderer) skip(name, reason string) {
	finding := fault.Findingf(fault.SkippedFile, "%s was skipped: %s", name, reason)
	finding.File = name
	r.skipped[name] = true
	r.log.Add(finding)
}
