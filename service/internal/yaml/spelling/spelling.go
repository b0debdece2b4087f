// Package spelling finds the name that a mistyped word stands for.
package spelling

import (
	"iter"
	"strings"
)

// comparedBytes bounds the time of a comparison. It is more than the longest name of a field of Kubernetes.
const comparedBytes = 64

func folded(name string) string { return strings.ToLower(name[:min(len(name), comparedBytes)]) }

// Nearest returns the first of the names that are spelled most like a word, or "" if none is near.
func Nearest(word string, names iter.Seq[string]) string {
	word = folded(word)
	nearest, least := "", 0
	for name := range names {
		if d := Distance(word, folded(name)); nearest == "" || d < least {
			nearest, least = name, d
		}
	}
	if 3*least > len(word)+len(nearest) {
		return ""
	}
	return nearest
}

// Meant is Nearest for a word that may well be right although it is missing, and so asks for a closer likeness.
func Meant(word string, names iter.Seq[string]) string {
	// Any two shorter words are a slip apart.
	const shortestToSlip = 3
	nearest := Nearest(word, names)
	a, b := folded(word), folded(nearest)
	isAlike := 5*Distance(a, b) <= len(a)+len(b)
	if isAlike || len(a) >= shortestToSlip && IsSlip(a, b) {
		return nearest
	}
	return ""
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

// IsSlip reports whether two keys differ by at most one letter or one swap, apart from letter case, "-" and "_".
func IsSlip(key, known string) bool {
	letters := strings.NewReplacer("-", "", "_", "")
	a, b := letters.Replace(strings.ToLower(key)), letters.Replace(strings.ToLower(known))
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return isSwap || len(a) <= 1 && len(b) <= 1
}
