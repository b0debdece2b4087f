package csar

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// member is a file to pack. A text that starts with "-> " makes it a link.
type member struct{ name, text string }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, data []byte) string {
	location := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(location, data, 0o600))
	return location
}

func zipOf(t *testing.T, members ...member) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
		text, isLink := strings.CutPrefix(m.text, "-> ")
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		file, err := w.CreateHeader(header)
		check(t, err)
		_, err = file.Write([]byte(text))
		check(t, err)
	}
	check(t, w.Close())
	return data.Bytes()
}

func pack(t *testing.T, members ...member) string { return write(t, "p", zipOf(t, members...)) }

func unpack(t *testing.T, members ...member) string {
	dir := filepath.Join(t.TempDir(), "p")
	check(t, os.WriteFile(filepath.Join(dir, "..", "outside.yaml"), []byte("outside"), 0o600))
	for _, m := range members {
		name := filepath.Join(dir, m.name)
		check(t, os.MkdirAll(filepath.Dir(name), 0o700))
		if target, isLink := strings.CutPrefix(m.text, "-> "); isLink {
			check(t, os.Symlink(target, name))
		} else {
			check(t, os.WriteFile(name, []byte(m.text), 0o600))
		}
	}
	return dir
}

// wantEntry compares the text of an archive's entry, or the start of the error, with want.
func wantEntry(t *testing.T, location, want string) {
	t.Helper()
	got, err := entryText(location)
	if err != nil {
		got = strings.TrimPrefix(err.Error(), "read "+filepath.Dir(location)+"/")
	}
	if !Is(location) || !strings.HasPrefix(got, want) {
		t.Errorf("got %.200q, want %q", got, want)
	}
}

func entryText(location string) (string, error) {
	a, err := Open(location)
	if err != nil {
		return "", err
	}
	defer a.Close()
	name, err := a.Entry()
	if err != nil {
		return "", err
	}
	return a.Text(name)
}

func TestTheEntryIsTheSameZippedOrUnpacked(t *testing.T) {
	meta := func(text string) []member {
		return []member{{metaFile, text}, {"Defs/main.yaml", "named"}, {"root.yaml", "lone"}}
	}
	const line = "Entry-Definitions: Defs/main.yaml"
	const inMeta = "p/" + metaFile + ": "
	for _, c := range []struct {
		members []member
		want    string
	}{
		{meta("CSAR-Version: 1.1\n" + line + "\n\nName: a\n b\n"), "named"},
		{meta("\uFEFF" + line + " \r\nCreated-By: me\r\n"), "named"},
		{meta("A: b\r" + line), "named"},
		{meta("\xff\xfe" + strings.Join(strings.Split(line+"\r\n", ""), "\x00") + "\x00"), "named"},
		{meta("entry-definitions:./Defs/\n  main.yaml\n"), "named"},
		{meta(`Entry-Definitions: "Defs\main.yaml"`), "named"},
		{meta("CSAR-Version: 1.1\n"), "lone"},
		{meta(line + "\n" + line), inMeta + "it has Entry-Definitions more than once"},
		{meta("Entry-Definitions: Defs"), inMeta + `Entry-Definitions names "Defs", which is not in the archive`},
		{meta("Entry-Definitions: root.yaml/a"), inMeta + `Entry-Definitions names "root.yaml/a", which is not`},
		{meta("Entry-Definitions: ../outside.yaml"), inMeta + `Entry-Definitions names "../outside.yaml", which is not`},
		{[]member{{"TOSCA.meta", line}, {"Defs/main.yaml", "named"}}, "named"},
		{[]member{{"a.YML", "lone"}, {"._a.YML", ""}, {"a.mf", ""}, {"d.yaml/b.yaml", ""}}, "lone"},
		{[]member{{"a.yaml", ""}, {"b.yml", ""}}, "p: a CSAR needs Entry-Definitions in " + metaFile + ", or else exactly one YAML file at its root, where this has 2"},
		{[]member{{"d/a.yaml", ""}}, "p: a CSAR needs"},
		{[]member{{"a.yaml", strings.Repeat("#", mostBytes+1)}}, "p/a.yaml: the templates of a CSAR may be at most 4 MiB in all"},
		{[]member{{"a.yaml", "lone"}, {"disk.img", strings.Repeat("#", mostBytes+1)}}, "lone"},
	} {
		wantEntry(t, pack(t, c.members...), c.want)
		wantEntry(t, unpack(t, c.members...), c.want)
	}
}

func TestOddNamesAndLinks(t *testing.T) {
	wantEntry(t, pack(t, member{"./", ""}, member{`TOSCA-Metadata\TOSCA.meta`, "Entry-Definitions: d/a"}, member{"./d//a", "named"}), "named")
	for _, name := range []string{"../a.yaml", "/a.yaml", `d\..\..\a.yaml`} {
		wantEntry(t, pack(t, member{name, ""}), "p: the name ")
	}
	wantEntry(t, pack(t, member{"a.yaml", "1"}, member{"./a.yaml", "2"}), "p/a.yaml: the archive holds more than one file of this name")
	wantEntry(t, pack(t, member{"a.yaml", "-> ../outside.yaml"}), "p/a.yaml: it is a link")
	wantEntry(t, unpack(t, member{"a.yaml", "-> ../outside.yaml"}), "p/a.yaml: path escapes")
	wantEntry(t, unpack(t, member{"a.yaml", "-> d/b.yaml"}, member{"d/b.yaml", "inside"}), "inside")
}

func TestDamagedArchives(t *testing.T) {
	whole := zipOf(t, member{"a.yaml", strings.Repeat("#", 1000)})
	wantEntry(t, write(t, "p", whole[:len(whole)/2]), "p: it is not a zip file, or is cut short")
	wantEntry(t, write(t, "p.CSAR", nil), "p.CSAR: it is not a zip file")

	// These are offsets in a file's entry in the central directory.
	const flags, checksum, size = 8, 16, 24
	for offset, want := range map[int]string{flags: "it is encrypted", checksum: "zip: checksum error", size + 1: "zip: not a valid zip file"} {
		damaged := bytes.Clone(whole)
		damaged[bytes.Index(whole, []byte("PK\x01\x02"))+offset] ^= 1
		wantEntry(t, write(t, "p", damaged), "p/a.yaml: "+want)
	}
}

func TestImportsStayInsideAndShareOneLimit(t *testing.T) {
	half := strings.Repeat("#", mostBytes/2+1)
	members := []member{{"a", half}, {"b", half}}
	for _, location := range []string{pack(t, members...), unpack(t, members...)} {
		a, err := Open(location)
		check(t, err)
		for _, name := range []string{"../outside.yaml", "https://example.com/../../a"} {
			if _, err := a.Text(name); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		_, err = a.Text("/a")
		check(t, err)
		if _, err := a.Text("b"); !errors.Is(err, errTooLarge) {
			t.Errorf("got %v", err)
		}
		a.Close()
	}
}
