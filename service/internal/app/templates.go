package app

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

// template is a file under a pattern's source.
type template struct {
	// path is absolute, and relative is from the source.
	path, relative, text string
}

// templateBytes is the memory of a template beside its texts.
const templateBytes = 48

// findTemplates gives each pattern the files under its source.
func (r *renderer) findTemplates(ksus []ksu, files map[string]string) error {
	texts := make(map[string]string, len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		clean := path.Clean(name)
		if _, taken := texts[clean]; taken {
			return fault.Request("files has two names for %s", clean)
		}
		texts[clean] = files[name]
	}
	names := slices.Sorted(maps.Keys(texts))
	found := map[string][]template{}
	for _, k := range ksus {
		for _, p := range k.patterns {
			folder := p.source.folder()
			if found[folder] == nil {
				found[folder] = r.templatesIn(folder, names, texts)
				// Sources can lie inside one another, so a file may be in many of these lists.
				if err := cmp.Or(r.budget.Err(), r.budget.Reserve(templateBytes*len(found[folder]))); err != nil {
					return err
				}
			}
			p.templates = found[folder]
			if len(p.templates) == 0 {
				return r.noTemplates(p)
			}
		}
	}
	return nil
}

func (r *renderer) noTemplates(p *pattern) error {
	return p.source.at.errorf(apierror.InvalidRequest, "has no templates: there is no .yaml, .yml or .json file with a document in %s", r.shown(p.source.folder()))
}

// templatesIn returns the templates under a folder. names are sorted.
func (r *renderer) templatesIn(folder string, names []string, texts map[string]string) []template {
	prefix := strings.TrimSuffix(folder, "/") + "/"
	first, _ := slices.BinarySearch(names, prefix)
	var templates []template
	for _, name := range names[first:] {
		relative, inside := strings.CutPrefix(name, prefix)
		switch {
		case !inside:
			return templates
		case strings.Contains("/"+relative, "/."):
			r.skip(name, "it is hidden")
		case !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)):
			r.skip(name, "its name does not end in .yaml, .yml or .json")
		default:
			templates = append(templates, template{name, relative, texts[name]})
		}
	}
	return templates
}

func (r *renderer) skip(name, reason string) {
	finding := fault.Findingf(fault.SkippedFile, "%s was skipped: %s", name, reason)
	finding.File = name
	r.log.Add(finding)
}
