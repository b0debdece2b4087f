package osm

import (
	"cmp"
	"fmt"
	"path"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// rendering is one pattern's templates on their way to the output.
type rendering struct {
	*renderer
	pattern *pattern
	bricks  bricksByName
	out     *output
	list    *document.List
	// outputName holds each template's name in the target, by its path.
	outputName map[string]string
	// filled holds the templates that have a document, and kept those that have one which no earlier document repeats.
	filled, kept map[string]bool
	// encrypted holds the templates that have a resource in the SOPS format.
	encrypted map[string]bool
	// ageKey is the pattern's, if hasKey is set. secretFiles holds the files that are encrypted for it.
	ageKey      field
	hasKey      bool
	secretFiles map[string]secretFile
}

// renderTemplates adds a pattern's templates to the output, with its variables and bricks applied.
func (r *renderer) renderTemplates(out *output, p *pattern) error {
	t := rendering{
		renderer: r, pattern: p, bricks: indexBricks(p.bricks), out: out,
		outputName: map[string]string{}, filled: map[string]bool{}, kept: map[string]bool{}, encrypted: map[string]bool{},
		secretFiles: map[string]secretFile{},
	}
	t.ageKey, t.hasKey = p.ageKey()
	if err := t.read(); err != nil {
		return err
	}
	defer t.list.Release()
	survey, err := t.surveySecrets()
	if err != nil {
		return err
	}
	// The values go into the text in a pass of their own, since only then does a scalar keep its wrapping.
	t.list.TrackLines(true)
	if err := r.call.EditEach(t.list, t.substitute); err != nil {
		return err
	}
	if err := r.call.EditEach(t.list, t.bricks.apply); err != nil {
		return err
	}
	if t.hasKey {
		if err := t.setSecretsApart(survey); err != nil {
			return err
		}
	}
	dropped := make([]bool, len(t.list.Resources()))
	err = t.list.EachInOrder(func(c *document.Cursor) error {
		keep, err := t.admit(c)
		dropped[c.Index] = !keep
		return c.Blame(c.ID, err)
	})
	if err != nil {
		return err
	}
	if len(t.filled) == 0 {
		return r.noTemplates(p)
	}
	if err := t.list.Remove(dropped); err != nil {
		return err
	}
	return t.write()
}

func (t *rendering) read() (err error) {
	var inputs []document.Input
	for _, file := range t.pattern.templates {
		if file.isManifest() {
			inputs = append(inputs, document.Input{Name: file.path, Text: file.text, Plain: true})
		}
		t.outputName[file.path], err = t.nameInTarget(file)
		if err != nil {
			return fault.InFile(fault.In(err, "its name"), file.path)
		}
		// A template counts each time that a pattern uses it.
		if err := t.budget.CountGrowth(len(file.text) + len(t.outputName[file.path])); err != nil {
			return err
		}
	}
	t.list, err = document.ReadFolder(t.budget, t.log, inputs)
	return err
}

func (t *rendering) nameInTarget(file template) (string, error) {
	name := tree.String(file.relative)
	name.Style = yaml.DoubleQuotedStyle
	env := edit.Env{Budget: t.budget, Memory: t.budget}
	name, err := env.Run(t.fillIn, name)
	if err != nil {
		return "", err
	}
	for _, finding := range env.Findings {
		finding.File = file.path
		t.log.Add(finding)
	}
	if path.IsAbs(name.Value) || goesUp(name.Value) {
		return "", fault.Request(`with the variables of %s, it begins with "/" or has a ".." segment; it must stay inside the target`, t.pattern.at.path)
	}
	if liesInGit(name.Value) {
		return "", fault.Request("with the variables of %s, it lies in .git, which holds the repository's history", t.pattern.at.path)
	}
	return path.Clean(name.Value), nil
}

// substitute is the action that checks a template, and fills in its variables. It also drops kpt's annotations.
func (t *rendering) substitute(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	if isEmpty(root) {
		return root, nil
	}
	// The check comes first, since its errors quote keys, which afterwards might hold a secret.
	if err := checkDocument(root); err != nil {
		return nil, err
	}
	filled, err := t.fillIn(env, root)
	if err != nil || !isResource(filled) {
		return filled, err
	}
	return krm.WithoutHostAnnotations(filled), nil
}

func isResource(root *yaml.Node) bool {
	id := krm.HeaderOf(root).ID
	return id.APIVersion != "" && id.Kind != ""
}

func checkDocument(root *yaml.Node) error {
	if tree.IsScalar(root) {
		return fault.At(root.Line, apierror.InvalidDocument, "the document is %s; it must be a mapping or a list", tree.TypeOf(root))
	}
	if !isResource(root) {
		return nil
	}
	_, err := krm.Identify(root)
	return err
}

// admit reports whether a finished document belongs in the output. An empty one does not, and nor does a repetition.
func (t *rendering) admit(c *document.Cursor) (keep bool, err error) {
	root, err := c.Root()
	if err != nil || isEmpty(root) {
		return false, err
	}
	for _, b := range t.bricks.matching(c.ID) {
		b.matched = true
		b.targetNamespace = cmp.Or(b.targetNamespace, tree.Text(tree.Get(root, "spec", "targetNamespace")))
	}
	file, line := c.Place(root.Line)
	t.filled[file] = true
	t.encrypted[file] = t.encrypted[file] || c.Encrypted
	place := fmt.Sprintf("%s:%d in %s", file, line, t.pattern.at.path)
	from := origin{pattern: t.pattern, place: place, file: t.outputName[c.File()]}
	if _, isToEncrypt := t.secretFiles[c.File()]; isToEncrypt {
		from.ageKey = t.ageKey.text()
	}
	keep, err = t.out.claim(root, from)
	t.kept[c.File()] = t.kept[c.File()] || keep
	if keep && !t.hasKey && hasOwnValues(root) {
		t.log.Add(c.Locate(fault.Findingf(fault.NotEncrypted,
			"this Secret among the templates is written in the clear; give the pattern's bricks one public-age-key").At("", root.Line)))
	}
	if isKustomizationFile(file) {
		t.checkListedFiles(c, file, root)
	}
	return keep, fault.OnLine(fault.In(err, t.pattern.at.path), line)
}

func (t *rendering) write() error {
	files, err := t.list.WriteFolder()
	if err != nil {
		return err
	}
	changed := map[string]string{}
	for _, file := range files {
		changed[file.Name] = file.Text
	}
	for _, file := range t.pattern.templates {
		switch {
		case !file.isManifest():
			if err := t.out.addCopy(t.outputName[file.path], piece{text: file.text, at: t.pattern.source.at}); err != nil {
				return fault.InFile(err, file.path)
			}
		case !t.filled[file.path]:
			t.skip(file.path, "it holds no document")
		default:
			t.addIfKept(file.path, cmp.Or(changed[file.path], file.text))
			t.addIfKept(secretsApartFrom(file.path), changed[secretsApartFrom(file.path)])
		}
	}
	return nil
}

func (t *rendering) addIfKept(file, text string) {
	if !t.kept[file] {
		return
	}
	p := piece{text: text, at: t.pattern.source.at, encrypted: t.encrypted[file]}
	if secrets, isToEncrypt := t.secretFiles[file]; isToEncrypt {
		p.secretFile, p.ageKey, p.generated = secrets, t.ageKey, file != secrets.template
		p.encrypted, p.awaitsEncryption = true, true
	}
	t.out.add(t.outputName[file], p)
}
