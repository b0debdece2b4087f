package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// This file looks for the values that the step encrypt has left in the clear.

// stringLevels is how deep the search goes into documents that strings hold. Each level parses its text once more.
const stringLevels = 2

// reportClearValues reports each selected Secret that still has a plain value, wherever the Secret stands.
func (c *Call) reportClearValues(list *document.List, picks *selector.Selector) error {
	search := clearSearch{c, picks}
	err := search.inList(list, "", stringLevels, func(r *document.Resource, finding fault.Finding) { c.Log.Add(r.Locate(finding)) })
	for _, file := range list.Skipped() {
		if err != nil {
			break
		}
		var isClear bool
		isClear, err = search.inText(file.Text, file.Name, stringLevels)
		if isClear {
			finding := fault.Findingf(fault.NotEncrypted, "the file is skipped, but holds a Secret in the clear; give the Secret a file of its own")
			finding.File = file.Name
			c.Log.Add(finding)
		}
	}
	return err
}

type clearSearch struct {
	call  *Call
	picks *selector.Selector
}

// innerSecret is a selector.Subject that is no resource of the list.
type innerSecret struct {
	root *yaml.Node
	file string
}

func (s innerSecret) Identity() krm.ID {
	id := krm.HeaderOf(s.root).ID
	id.APIVersion = "v1"
	return id
}

func (s innerSecret) File() string              { return s.file }
func (s innerSecret) Root() (*yaml.Node, error) { return s.root, nil }

// inList reports the first plain value of each resource. file is that of the text, if the list was read from a part of another.
func (s clearSearch) inList(list *document.List, file string, levels int, report func(*document.Resource, fault.Finding)) error {
	return list.EachInOrder(func(cursor *document.Cursor) error {
		if !cursor.MayContain("Secret") || s.call.guard.opened[cursor.Resource] != nil {
			return nil
		}
		root, err := cursor.Root()
		if err != nil {
			return cursor.Blame(cursor.ID, err)
		}
		trail, err := s.inNode(root, nil, cmp.Or(cursor.File(), file), levels)
		if trail != nil {
			report(cursor.Resource, clearFinding(cursor.ID, trail))
		}
		return cursor.Blame(cursor.ID, err)
	})
}

func clearFinding(holder krm.ID, trail keypath.Trail) fault.Finding {
	advice := "only a Secret that is a resource of its own can be encrypted, so move it out"
	switch {
	case sops.IsSecret(holder) && sops.IsPayload(trail[0].Key):
		advice = "the rest is encrypted already, so set the value anew with a private key, or mend the file with sops"
	case sops.IsSecret(holder):
		advice = "only data and stringData are encrypted, so move it there or remove it"
	}
	return fault.Findingf(fault.NotEncrypted, "%s stays in the clear; %s", trail, advice).At(trail.String(), trail.Line())
}

// inNode returns the way to the first plain value of a selected Secret at or below n, or nil.
func (s clearSearch) inNode(n *yaml.Node, above keypath.Trail, file string, levels int) (keypath.Trail, error) {
	if err := s.call.Budget.Err(); err != nil {
		return nil, err
	}
	if text := tree.Text(n); levels > 0 && len(above) > 0 && strings.Contains(text, "kind") && strings.Contains(text, "Secret") {
		if isClear, err := s.inText(text, file, levels-1); isClear || err != nil {
			return above, err
		}
	}
	if rest := sops.FirstClearValue(n, len(above) == 0 && levels == stringLevels); rest != nil {
		if selected, err := s.picks.Matches(innerSecret{n, file}); selected || err != nil {
			return slices.Concat(above, rest), err
		}
	}
	for hop, child := range keypath.Hops(n) {
		if trail, err := s.inNode(child, append(above, hop), file, levels); trail != nil || err != nil {
			return trail, err
		}
	}
	return nil, nil
}

var (
	secretKindLine = regexp.MustCompile(`(?m)^[ \t-]*["']?kind["']?:[ \t]*["']?Secret["']?,?[ \t]*(#.*)?\r?$`)
	payloadLine    = regexp.MustCompile(`(?m)^[ \t]*["']?(data|stringData)["']?:`)
)

// inText reports whether a text holds a selected Secret with a plain value. If it is no YAML, as a template is not, its lines have to tell.
func (s clearSearch) inText(text, file string, levels int) (isClear bool, err error) {
	list, err := document.Read(s.call.Budget, &fault.Log{}, document.Input{Text: text, Plain: true})
	defer list.Release()
	if fault.Is(err, apierror.InvalidDocument) {
		return secretKindLine.MatchString(text) && payloadLine.MatchString(text), nil
	}
	if err == nil {
		err = s.inList(list, file, levels, func(*document.Resource, fault.Finding) { isClear = true })
	}
	return isClear, err
}
