package pipeline

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/check"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
)

// Check is what a call of Check asks for.
type Check struct {
	// Inputs are the files of a folder, or one text with no name.
	Inputs []document.Input
	// Definitions may be nil.
	Definitions *document.List
	Rules       []Rule
	Release     schema.Release
	// Known are the rules of Kubernetes' own kinds.
	Known *check.Rules
}

// checking is one run of Check.
type checking struct {
	*Call
	Check
	checker *check.Checker
	list    *document.List
	// standings is nil if the list has no kustomizations.
	standings map[int]*kustomize.Standing
	// firstLines holds the line of each resource's first key.
	firstLines []int
	findings   []check.Finding
}

// Check returns all the findings, by file and line, and how many resources it has checked.
func (c *Call) Check(spec Check) (findings []check.Finding, checked int, err error) {
	k := &checking{Call: c, Check: spec, checker: check.NewChecker(c.Budget, c.Expressions, c.Table, spec.Known, spec.Release)}
	for _, stage := range []func() error{k.read, k.checkBuilds, k.define, k.checkResources, k.checkTwins} {
		if err := stage(); err != nil {
			return nil, 0, err
		}
	}
	slices.SortStableFunc(k.findings, func(a, b check.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	for r := range k.list.All() {
		if k.isForCluster(r) {
			checked++
		}
	}
	return withEachUnknownKindOnce(k.findings), checked, nil
}

func withEachUnknownKindOnce(findings []check.Finding) []check.Finding {
	isSaid := map[string]bool{}
	return slices.DeleteFunc(findings, func(f check.Finding) bool {
		if f.Code != fault.UnknownKind {
			return false
		}
		wasSaid := isSaid[f.Message]
		isSaid[f.Message] = true
		return wasSaid
	})
}

func (k *checking) add(finding check.Finding) error {
	err := finding.Charge(k.Budget)
	k.findings = append(k.findings, finding)
	return err
}

func (k *checking) read() (err error) {
	k.list, err = document.ReadFolderPast(k.Budget, k.Log, k.Inputs, func(in document.Input, err error) error {
		if !fault.Is(err, apierror.InvalidDocument) && !fault.Is(err, apierror.NotAResourceList) {
			return err
		}
		refusal, _ := errors.AsType[*apierror.Error](err)
		message := refusal.Remedy.Reword(refusal.Message, "")
		return k.add(check.Finding{Finding: fault.Finding{Code: fault.InvalidDocument, Message: message, File: in.Name, Line: max(refusal.Line, 1)}})
	})
	return err
}

// isForCluster reports whether a resource, or the one that it patches, goes to a cluster.
func (k *checking) isForCluster(r *document.Resource) bool {
	role := k.repository.roles[r]
	return r.Kind != "" && (role == kustomize.Patch || role == kustomize.Whole && r.Group() != krm.KustomizeGroup && r.APIVersion != "krmd/v1")
}

// subjectOf says how a resource is checked, but for its tree.
func (k *checking) subjectOf(r *document.Resource) check.Subject {
	standing := cmp.Or(k.standings[k.repository.keys[r]], &kustomize.Standing{})
	// kubectl and other programs take patches too, and nothing but its name or a directive tells one from a resource.
	seemsPatch := !standing.IsBuilt && (isNamedAsPatch(r.File()) || hasDirective(r.Text()))
	isPatch := k.repository.roles[r] == kustomize.Patch || seemsPatch
	return check.Subject{ID: *cmp.Or(standing.Target, &r.ID), IsPatch: isPatch, IsFragment: isPatch || standing.IsUnlisted, Rewrites: standing.Rewrites}
}

// isNamedAsPatch reports whether a file has the word in its own name, or lies in a folder that is named just so.
func isNamedAsPatch(file string) bool {
	folder, name := path.Split(strings.ToLower(file))
	words := slices.Concat(strings.Split(folder, "/"), strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.", r) }))
	return slices.Contains(words, "patches") || slices.Contains(words, "patch")
}

var directive = regexp.MustCompile(`(?m)^[^#\n]*\$patch"?:`)

func hasDirective(text string) bool {
	return strings.Contains(text, "$patch") && directive.MatchString(text)
}

// define reads the definitions of the kinds that the list has.
func (k *checking) define() error {
	type typeName struct{ apiVersion, kind string }
	isUsed, hasGroup := map[typeName]bool{}, map[string]bool{}
	for r := range k.list.All() {
		id := k.subjectOf(r).ID
		isUsed[typeName{id.APIVersion, id.Kind}], hasGroup[id.Group()] = true, true
	}
	first := 0
	for _, list := range []*document.List{k.list, k.Definitions} {
		if list == nil {
			continue
		}
		err := list.Each(func(cursor *document.Cursor) error {
			// Kubernetes requires the name to be PLURAL.GROUP.
			_, group, _ := strings.Cut(cursor.Name, ".")
			if !check.IsDefinition(cursor.ID) || !hasGroup[group] || !k.isWhole(cursor.Resource) {
				return nil
			}
			root, err := cursor.Root()
			if err == nil {
				err = k.checker.Define(first+cursor.Index, root, func(apiVersion, kind string) bool { return isUsed[typeName{apiVersion, kind}] })
			}
			return cursor.Blame(cursor.ID, err)
		})
		if err != nil {
			return err
		}
		first += list.Len()
	}
	return nil
}

func (k *checking) checkResources() error {
	all := make([][]check.Finding, k.list.Len())
	k.firstLines = make([]int, len(all))
	err := k.list.Each(func(cursor *document.Cursor) error {
		root, err := cursor.Root()
		if err != nil {
			return cursor.Blame(cursor.ID, err)
		}
		k.firstLines[cursor.Index] = root.Line
		findings, err := k.checkResource(cursor, root)
		for i := range findings {
			findings[i].Line = cmp.Or(findings[i].Line, root.Line)
			findings[i].Finding = cursor.Locate(findings[i].Finding).Shortened()
		}
		all[cursor.Index] = findings
		return cursor.Blame(cursor.ID, err)
	})
	k.findings = append(k.findings, slices.Concat(all...)...)
	return err
}

func (k *checking) checkResource(cursor *document.Cursor, root *yaml.Node) ([]check.Finding, error) {
	if k.repository.roles[cursor.Resource] == kustomize.Data {
		return nil, nil
	}
	s := k.subjectOf(cursor.Resource)
	s.Root, s.Column = root, cursor.Column
	if !k.isForCluster(cursor.Resource) || isLocalConfig(root) {
		return k.checker.Keys(s)
	}
	findings, err := k.checker.Check(s)
	if standing := k.standings[k.repository.keys[cursor.Resource]]; s.IsPatch && standing != nil && standing.IsUnlisted {
		// No build has this patch, so no cluster will see its faults.
		for i := range findings {
			findings[i].IsWarning = true
		}
	}
	for _, rule := range k.Rules {
		if err != nil {
			break
		}
		var broken []check.Finding
		broken, err = rule.apply(cursor, s.IsFragment)
		findings = append(findings, broken...)
	}
	return findings, err
}

// isLocalConfig reports whether a resource is only for kustomize or kpt, which leave it out of what they build.
func isLocalConfig(root *yaml.Node) bool {
	annotation := tree.Get(krm.Annotations(root), "config.kubernetes.io/local-config")
	return annotation != nil && tree.Spelling(annotation) != "false"
}

// checkTwins reports each resource that has the identity of an earlier one in its file.
func (k *checking) checkTwins() error {
	type inFile struct {
		identity
		file string
	}
	lines := map[inFile]int{}
	for i, r := range k.list.Resources() {
		own, isNamed := identityOf(r.ID)
		if !isNamed || !k.isForCluster(r) || k.subjectOf(r).IsPatch {
			continue
		}
		id := inFile{own, r.File()}
		first, isSeen := lines[id]
		if !isSeen {
			lines[id] = k.firstLines[i]
			continue
		}
		finding := fault.Findingf(fault.Duplicate, "the file has it already, on line %d", first).At("", k.firstLines[i])
		if err := k.add(check.Finding{Finding: r.Locate(finding)}); err != nil {
			return err
		}
	}
	return nil
}
