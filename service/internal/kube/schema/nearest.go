package schema

import (
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
)

// comparedBytes bounds the time of a comparison. It is more than the longest name in the table.
const comparedBytes = 64

// nearestField returns the name of the field that is spelled most like a key, or "" if none is near.
func nearestField(b *budget.Budget, mapping *Type, key string) string {
	folded := func(name string) string { return strings.ToLower(name[:min(len(name), comparedBytes)]) }
	key = folded(key)
	nearest, least := "", 0
	for i, field := range mapping.Fields() {
		if b.Err() != nil {
			break
		}
		if d := Distance(key, folded(field.Name)); i == 0 || d < least {
			nearest, least = field.Name, d
		}
	}
	if 3*least > len(key)+len(nearest) {
		return ""
	}
	return nearest
}

// Distance counts the bytes that must be inserted and deleted to turn a into b.
// A replaced byte counts twice, so that a short key is nearer to a name that contains it than to any other short name.
func Distance(a, b string) int {
	// common[j] is the length of the longest subsequence that b[:j] shares with the part of a that has been read.
	common := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			above := common[j+1]
			common[j+1] = max(above, common[j])
			if a[i] == b[j] {
				common[j+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}
