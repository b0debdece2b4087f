package edit

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// setComment compiles the action that sets the comment on an entry's line, or those directly above it.
func setComment(spec *krmdv1.SetComment) (Action, error) {
	path, err := keypath.Parse(spec.GetPath())
	if err != nil {
		return nil, err
	}
	comment, err := asComment(spec.GetText(), spec.GetAbove())
	if err != nil {
		return nil, err
	}
	if path.EndsInString() || path.Len() == 0 {
		return nil, fault.Request("a comment needs an entry to stand at, so the path must end in a key or an element")
	}
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		how := env.Walk(keypath.Require)
		how.Advice = "write the value first"
		return path.Rewrite(root, how, func(old *yaml.Node) (*yaml.Node, error) {
			if env.Text.IsJSON() {
				return nil, apierror.Newf(apierror.TypeMismatch, "JSON has no comments")
			}
			above, onLine := env.Text.Comments(old)
			switch wanted := cmp.Or(comment, tree.NoComment); {
			case spec.GetAbove() && above != comment:
				return tree.Commented(old, wanted, ""), env.Charge(tree.Weight{Nodes: 1, Bytes: len(comment)})
			case !spec.GetAbove() && onLine != comment:
				return tree.Commented(old, "", wanted), env.Charge(tree.Weight{Nodes: 1, Bytes: len(comment)})
			}
			return old, nil
		})
	}, nil
}

// asComment returns a text with "# " before each line, so that none of it can become data. It returns "" for a blank text.
func asComment(text string, mayHaveLines bool) (string, error) {
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\n")
	if text == "" {
		return "", nil
	}
	lines := strings.Split(text, "\n")
	if len(lines) > 1 && !mayHaveLines {
		return "", fault.Request("the comment on an entry's line cannot have several lines; put it above the entry")
	}
	for i, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return !syntax.IsPrintable(r) }) {
			return "", fault.Request("the comment has a control character, which YAML does not allow there")
		}
		lines[i] = strings.TrimRight("# "+line, " \t")
	}
	return strings.Join(lines, "\n"), nil
}

// CommentText is the reverse of asComment.
func CommentText(comment string) string {
	lines := strings.Split(comment, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimPrefix(line, "#"), " ")
	}
	return strings.Join(lines, "\n")
}
