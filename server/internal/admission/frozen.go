package admission

import "github.com/go-json-experiment/json/jsontext"

// frozenParts are the parts of an object that an update gets no patch for, except where the update itself changes them.
// That exception lets a client send its manifest again, without the edits that were made when the object was created.
// A part maps to true, and each place above one to false.
type frozenParts map[jsontext.Pointer]bool

func (f frozenParts) add(part jsontext.Pointer) {
	f[part] = true
	for part != "" {
		part = part.Parent()
		if _, known := f[part]; known {
			return
		}
		f[part] = false
	}
}

// covers reports whether a place is in a frozen part.
func (f frozenParts) covers(place jsontext.Pointer) bool {
	for ; place != ""; place = place.Parent() {
		if f[place] {
			return true
		}
	}
	return false
}

// liesBelow reports whether a frozen part is at a place, or inside it.
func (f frozenParts) liesBelow(place jsontext.Pointer) bool {
	_, known := f[place]
	return known
}
