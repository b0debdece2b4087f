package document

import (
	"strings"
	"testing"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

func TestAHeadThatDoesNotReadBackIsWrittenAsAWholeResource(t *testing.T) {
	text := "apiVersion: v1\nkind:   A # odd\nmetadata:\n  name: 'old'\n  a: 0x1\ndata:\n  long:   " + strings.Repeat("x", 200) + " # kept\n"
	limits := budget.Limits{ResultBytes: 1 << 20, Depth: 10}
	list, err := Read(budget.New(t.Context(), limits, nil), &fault.Log{}, Input{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	err = list.Each(func(c *Cursor) error {
		head, err := c.Head()
		if err != nil || tree.Get(head, "data", "long") != nil {
			t.Fatalf("got %v, or more than the head", err)
		}
		metadata := tree.Put(tree.Get(head, "metadata"), "name", tree.String("new"))
		afresh, err := c.Store(tree.Put(head, "metadata", metadata), func(string) string { return "'wrong'" })
		if afresh || c.isHead {
			t.Errorf("afresh is %v, and isHead is %v", afresh, c.isHead)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	got, err := list.Write()
	if want := strings.Replace(text, "old", "new", 1); err != nil || got != want {
		t.Errorf("got %v\n%s", err, got)
	}
}
