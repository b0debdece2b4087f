package document

import "testing"

func TestAnAnchorIsToldFromOtherAmpersands(t *testing.T) {
	cases := map[string]bool{
		"&a b: c": true, "a: &b c": true, "a: [&b c]": true, `{"a":&b c}`: true, "a: x && y\nb:\n  &c d: e": true,
		"a: b": false, "a: x 2>&1": false, "a: x && y": false, "a: x & y": false, "a: http://b?c=d&e=f": false, "a: x &": false,
	}
	for text, want := range cases {
		if got := maySpellAnchor(text); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
