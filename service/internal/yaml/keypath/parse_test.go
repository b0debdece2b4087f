package keypath

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// canonical spells every member in brackets, which is one of the many ways to write it.
func canonical(p Path) string {
	var text strings.Builder
	for _, m := range p.members {
		field := quoted(m.key)
		if m.field != nil && m.key == "" {
			var keys []string
			for _, key := range m.field {
				keys = append(keys, quoted(key))
			}
			field = strings.Join(keys, ".")
		} else if m.field != nil {
			field = m.key
		}
		value := quoted(m.value)
		if m.created != nil {
			field = "+" + field
		}
		if m.created != nil && tree.TypeOf(m.created) != tree.StringType {
			value = m.value
		}
		text.WriteString(map[memberKind]string{
			keyMember:    "[" + quoted(m.key) + "]",
			indexMember:  "[" + strconv.Itoa(m.index) + "]",
			everyMember:  "[*]",
			matchMember:  "[" + field + "=" + value + "]",
			searchMember: ".." + quoted(m.key),
			insideMember: "[" + m.key + "]",
		}[m.kind])
		if m.optional {
			text.WriteString("?")
		}
	}
	return text.String()
}

func spellings() map[string]string {
	return map[string]string{
		"$.spec.wait":              `["spec"]["wait"]`,
		".a.0.*":                   `["a"][0][*]`,
		"a.'x.io/y'.`b`.\"0\"?":    `["a"]["x.io/y"]["b"]["0"]?`,
		`a."\"\\\n"`:               `["a"]["\"\\\\n"]`,
		`$[1][name=a.b]?.c?[k=""]`: `[1]["name"="a.b"]?["c"]?["k"=""]`,
		"$ref.a b":                 `["$ref"]["a b"]`,
		"":                         "",
		"a..b":                     `["a"].."b"`,
		"$..a[0]..'x.y'?":          `.."a"[0].."x.y"?`,
		"a[b.c=d]":                 `["a"][b.c="d"]`,
		`a["b.c"=d]`:               `["a"]["b.c"="d"]`,
		`a[b.'x.io/y'=d]`:          `["a"]["b"."x.io/y"="d"]`,
		"a[base64][yaml].b[json]":  `["a"][base64][yaml]["b"][json]`,
		`a["yaml"]`:                `["a"]["yaml"]`,
		"a[toml]":                  "",
		"a..":                      "",
		"a...b":                    "",
		"..*":                      "",
		"..0":                      "",
		"..a..b..c..d":             `.."a".."b".."c".."d"`,
		"....a":                    "",
		`a[b."c"]`:                 "",
		"a.-1":                     "",
		"a[b":                      "",
		`a."b`:                     "",
		`a."b"c`:                   "",
	}
}

func TestParse(t *testing.T) {
	for text, want := range spellings() {
		if path, err := Parse(text); canonical(path) != want || (want == "") != fault.Is(err, apierror.InvalidPath) {
			t.Errorf("%s is %s (%v), want %s", text, canonical(path), err, want)
		}
	}
}

// FuzzParse checks that a path means the same when it is respelled, and that any text can be a quoted key.
func FuzzParse(f *testing.F) {
	for text := range spellings() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if key, err := Parse(Spell(text)); err != nil || key.Len() != 1 || key.members[0].key != text {
			t.Fatalf("%q as a key is %+v (%v)", text, key, err)
		}
		path, err := Parse(text)
		if err != nil {
			if !fault.Is(err, apierror.InvalidPath) {
				t.Fatalf("%q: %v", text, err)
			}
			return
		}
		again, err := Parse(cmp.Or(canonical(path), "$"))
		same := func(a, b member) bool { a.end = b.end; return reflect.DeepEqual(a, b) }
		if err != nil || !slices.EqualFunc(path.members, again.members, same) {
			t.Fatalf("%q is %+v, and respelled %+v (%v)", text, path, again, err)
		}
	})
}
