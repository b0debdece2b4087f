package service_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// listWithDecoys returns a long JSON list that is full of places which only look like the start of an item.
// If odd is not empty, it takes the place of an item late in the list.
func listWithDecoys(separator string, decoys int, odd string) string {
	const decoy = `{"apiVersion":"v1","kind":"Decoy","metadata":{"name":"inner"}}`
	inner := strings.TrimSuffix(strings.Repeat(decoy+separator, decoys), separator)
	items := make([]string, 3500/(1+decoys))
	for i := range items {
		items[i] = fmt.Sprintf(`{"apiVersion":"v1","kind":"A","metadata":{"name":"r%d"},"owners":[%s]}`, i, inner)
	}
	if odd != "" {
		items[len(items)*3/4] = odd
	}
	return `{"apiVersion":"v1","kind":"List","items":[` + strings.Join(items, separator) + `],"after":[` + inner + "]}"
}

func TestOneCoreReadsALongJSONListAsManyDo(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	read := func(text string, cores int) (string, error) {
		runtime.GOMAXPROCS(cores)
		response, err := service.New(service.Limits{}).Get(t.Context(), &krmdv1.GetRequest{ResourceList: client.JSON(text), Path: "kind"})
		var lines strings.Builder
		for _, match := range response.GetMatches() {
			fmt.Fprintln(&lines, match.GetResource().GetName(), match.GetLine())
		}
		return lines.String() + fmt.Sprint(err), err
	}
	for separator, decoyCounts := range map[string][]int{",": {0, 20}, ",\n": {1, 300}} {
		for _, decoys := range decoyCounts {
			for _, odd := range []string{"", `{"apiVersion":"v1","metadata":7}`, `{"apiVersion":"v1",}`, `{"a":1,"a":2}`, "]"} {
				text := listWithDecoys(separator, decoys, odd)
				one, err := read(text, 1)
				many, _ := read(text, 4)
				if one != many || strings.Contains(one, "inner") || (err == nil) != (odd == "") {
					t.Errorf("with %d decoys and %q, one core gave\n%.200s\nand four gave\n%.200s", decoys, odd, one, many)
				}
			}
		}
	}
}
