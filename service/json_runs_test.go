package service_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// The cores start at guessed places in a long JSON list. These lists are full of places that only look like the start of an item.
func TestOneCoreReadsALongJSONListAsManyDo(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const decoy = `{"apiVersion":"v1","kind":"Decoy","metadata":{"name":"inner"}}`
	refused := 0
	rapid.Check(t, func(t *rapid.T) {
		separator, decoys := oneOf(t, ",", ",\n", ", "), oneOf(t, 0, 1, 20, 300)
		inner := strings.TrimSuffix(strings.Repeat(decoy+separator, decoys), separator)
		items := make([]string, 3000/(1+decoys))
		for i := range items {
			items[i] = fmt.Sprintf(`{"apiVersion":"v1","kind":"A","metadata":{"name":"r%d"},"owners":[%s]}`, i, inner)
		}
		at := rapid.IntRange(0, len(items)-1).Draw(t, "item")
		items[at] = oneOf(t, items[at], items[at], `{"apiVersion":"v1","metadata":7}`, `{"apiVersion":"v1",}`, `{"a":1,"a":2}`, "]", "")
		text := `{"apiVersion":"v1","kind":"List","items":[` + strings.Join(items, separator) + `],"after":[` + inner + "]}"
		answer := func(cores int) string {
			runtime.GOMAXPROCS(cores)
			response, err := service.New(service.Limits{}).Get(t.Context(), &krmdv1.GetRequest{ResourceList: client.JSON(text), Path: "kind"})
			if err != nil {
				refused++
				return err.Error()
			}
			var lines strings.Builder
			for _, match := range response.GetMatches() {
				fmt.Fprintln(&lines, match.GetResource().GetName(), match.GetLine())
			}
			return lines.String()
		}
		if one, many := answer(1), answer(4); one != many || strings.Contains(one, "inner") {
			t.Fatalf("one core gave\n%.300s\nand four gave\n%.300s", one, many)
		}
	})
	if refused == 0 {
		t.Error("no list was broken")
	}
}
