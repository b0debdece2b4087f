package source

import (
	"errors"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

func open(t *testing.T, text string) Value {
	t.Helper()
	b := budget.New(t.Context(), budget.Limits{Depth: 20, AliasNodes: 100, ResultBytes: 1 << 20}, nil)
	value, err := Open(syntax.NewParser(b), syntax.Source{Text: text, Line: 1})
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestReadBackRefusesTextThatSaysSomethingElse(t *testing.T) {
	value := open(t, "a: 1\nb: [x]\n")
	for text, want := range map[string]error{
		"{b: ['x'], a: 1.0} # other words\n": nil,
		"a: 2\nb: [x]\n":                     emit.ErrLayout,
		"a: '1'\nb: [x]\n":                   emit.ErrLayout,
		"a: 1\n":                             emit.ErrLayout,
		"a: 1\nb: [x]\nc:\n":                 emit.ErrLayout,
		"a: 1\nb: [x\n":                      emit.ErrLayout,
		"":                                   emit.ErrLayout,
	} {
		if _, err := value.Verify(text, value.Root); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", text, err, want)
		}
	}
}

// A ReplaceInText that does not make the tree's change stands for any mistake of the splice.
func TestASpliceThatReadsBackWrongIsNotUsed(t *testing.T) {
	value := open(t, "a: \"old\" # note\n")
	root := tree.Put(value.Root, "a", tree.String("new"))
	options := Options{ReplaceInText: func(string) string { return `"wrong"` }}
	if written, err := value.Splice(root, options); !errors.Is(err, emit.ErrLayout) {
		t.Errorf("Splice gives %q, %v", written.Text, err)
	}
	written, err := value.Write(root, options)
	if err != nil || written.Afresh || written.Text != "a: \"new\" # note\n" {
		t.Errorf("Write gives %+v, %v", written, err)
	}
}

func TestWhatCannotBeSplicedIsWrittenAfreshAndSaysSo(t *testing.T) {
	value := open(t, "a: 'on' # note\nb: 1.10\n")
	written, err := value.Write(tree.List(value.Root), Options{})
	if err != nil || !written.Afresh || !tree.Equal(open(t, written.Text).Root, tree.List(value.Root)) {
		t.Errorf("got %+v, %v", written, err)
	}
}

func TestATreeThatNoTextSaysIsRefused(t *testing.T) {
	value := open(t, "a: 1\n")
	notANumber := tree.Int(0)
	notANumber.Value = "many"
	written, err := value.Write(tree.Put(value.Root, "a", notANumber), Options{})
	if !fault.Is(err, apierror.InvalidDocument) {
		t.Errorf("got %+v, %v", written, err)
	}
}
