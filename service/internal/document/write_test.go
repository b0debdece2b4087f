package document

import (
	"testing"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

func TestARearrangedJSONListKeepsTheSpaceAroundItsItems(t *testing.T) {
	const a, b, c = `{"kind":"A"}`, `{"kind":"B"}`, `{"kind":"C"}`
	removing := func(gone ...bool) func(*List) error {
		return func(l *List) error { return l.Remove(gone) }
	}
	reversing := func(l *List) error {
		l.Sort(func(ids []krm.ID) []int { return []int{2, 1, 0}[3-len(ids):] })
		return nil
	}
	for name, test := range map[string]struct {
		items  string
		change func(*List) error
		want   string
	}{
		"compact":          {a + "," + b + "," + c, reversing, c + "," + b + "," + a},
		"indented":         {"\n  " + a + ",\n  " + b + ",\n  " + c + "\n", reversing, "\n  " + c + ",\n  " + b + ",\n  " + a + "\n"},
		"without the last": {"\r\n " + a + ",\r\n " + b + ",\r\n " + c + "\r\n", removing(false, false, true), "\r\n " + a + ",\r\n " + b + "\r\n"},
		"only one left":    {" " + a + ", " + b + ", " + c + " ", removing(true, false, true), " " + b + " "},
		"commas in front":  {a + "\n, " + b + "\n, " + c, removing(true, false, false), b + "\n, " + c},
		"uneven":           {a + ",\n" + b + ", " + c, removing(false, true, false), a + ",\n" + c},
	} {
		t.Run(name, func(t *testing.T) {
			list := func(items string) string { return `{"apiVersion":"v1","kind":"List","items":[` + items + "]}\n" }
			limits := budget.Limits{ResultBytes: 1 << 20, Depth: 10}
			l, err := Read(budget.New(t.Context(), limits, nil), &fault.Log{}, Input{Text: list(test.items)})
			if err != nil {
				t.Fatal(err)
			}
			if err := test.change(l); err != nil {
				t.Fatal(err)
			}
			if got, err := l.Write(); err != nil || got != list(test.want) {
				t.Errorf("got %v, %q", err, got)
			}
		})
	}
}
