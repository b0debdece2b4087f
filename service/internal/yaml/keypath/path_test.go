package keypath

import "testing"

func TestMayLeadTo(t *testing.T) {
	cases := map[string]bool{
		"metadata.name": true, "metadata": true, "metadata.*": true, "*.name": true, "..name": true, "..metadata.name": true,
		"metadata..name": true, "metadata.name[yaml].a": true,
		"metadata.labels.name": false, "spec.name": false, "spec..name": false, "..image": false, "metadata..metadata": false,
	}
	for text, want := range cases {
		path, err := Parse(text)
		if err != nil || path.MayLeadTo("metadata", "name") != want {
			t.Errorf("%s: got %v and %v, want %v", text, !want, err, want)
		}
	}
}
