package client

import (
	"encoding/json"

	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// YAML returns a document of YAML text.
func YAML(text string) *krmdv1.Document {
	return &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: text}}
}

// JSON returns a document of JSON text.
func JSON(text string) *krmdv1.Document {
	return &krmdv1.Document{Text: &krmdv1.Document_Json{Json: text}}
}

// Text returns a document's text, in whichever form it has.
func Text(document *krmdv1.Document) string { return document.GetYaml() + document.GetJson() }

// Value returns v as encoding/json encodes it. Use a struct or a json.RawMessage
// to choose the key order. If v cannot be encoded, the call fails with INVALID_REQUEST.
func Value(v any) *krmdv1.Value {
	if value, isValue := v.(*krmdv1.Value); isValue {
		return value
	}
	text, err := json.Marshal(v)
	if err != nil {
		return &krmdv1.Value{Json: "not encodable"}
	}
	return &krmdv1.Value{Json: string(text)}
}

// For returns copies of edits that apply to what selector matches.
func For(selector *krmdv1.Selector, edits ...*krmdv1.Edit) []*krmdv1.Edit {
	selected := make([]*krmdv1.Edit, len(edits))
	for i, edit := range edits {
		selected[i] = proto.CloneOf(edit)
		selected[i].Selector = selector
	}
	return selected
}

// Kinds returns a selector for resources of any of the kinds.
func Kinds(kind string, more ...string) *krmdv1.Selector {
	return &krmdv1.Selector{Kinds: append([]string{kind}, more...)}
}

// Except returns a selector for what selector matches and excluded does not. A nil selector stands for everything.
// It replaces any Not that selector has.
func Except(selector, excluded *krmdv1.Selector) *krmdv1.Selector {
	narrowed := &krmdv1.Selector{}
	proto.Merge(narrowed, selector)
	narrowed.Not = excluded
	return narrowed
}

// IfPresent returns a copy of an edit that applies only where its whole path exists already.
func IfPresent(edit *krmdv1.Edit) *krmdv1.Edit {
	edit = proto.CloneOf(edit)
	edit.IfPresent = true
	return edit
}

// FitType returns a copy of an edit that writes a number or a boolean as a string where the field takes only strings.
func FitType(edit *krmdv1.Edit) *krmdv1.Edit {
	edit = proto.CloneOf(edit)
	edit.FitType = true
	return edit
}

// Insert adds a key that must not exist yet.
func Insert(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Insert{Insert: &krmdv1.Insert{Path: path, Value: Value(value)}}}
}

// Upsert replaces or adds a key.
func Upsert(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Upsert{Upsert: &krmdv1.Upsert{Path: path, Value: Value(value)}}}
}

// Update replaces a key that must exist.
func Update(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Update{Update: &krmdv1.Update{Path: path, Value: Value(value)}}}
}

// SetDefault fills in a missing or null key.
func SetDefault(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_SetDefault{SetDefault: &krmdv1.SetDefault{Path: path, Value: Value(value)}}}
}

// Enforce adds a key, or checks that it holds value.
func Enforce(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Enforce{Enforce: &krmdv1.Enforce{Path: path, Value: Value(value)}}}
}

// Merge merges value by RFC 7386.
func Merge(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Merge{Merge: &krmdv1.Merge{Path: path, Value: Value(value)}}}
}

// Append adds value, or the elements of a slice, to a list.
func Append(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Append{Append: &krmdv1.Append{Path: path, Value: Value(value)}}}
}

// AppendUnique appends what is not in the list yet.
func AppendUnique(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Append{Append: &krmdv1.Append{Path: path, Value: Value(value), Unique: true}}}
}

// Drop removes every element that equals value from a list.
func Drop(path string, value any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Drop{Drop: &krmdv1.Drop{Path: path, Value: Value(value)}}}
}

// Reject removes a key or an element.
func Reject(path string) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Reject{Reject: &krmdv1.Reject{Path: path}}}
}

// Custom writes the result of a CEL expression of `object` and `self`.
func Custom(path, expression string) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_Custom{Custom: &krmdv1.Custom{Path: path, Expression: expression}}}
}

// JSONPatch applies an RFC 6902 patch, which is a list of operations.
func JSONPatch(operations any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_JsonPatch{JsonPatch: &krmdv1.JSONPatch{Patch: Value(operations)}}}
}

// StrategicMerge applies a strategic merge patch, which is a mapping.
func StrategicMerge(patch any) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_StrategicMerge{StrategicMerge: &krmdv1.StrategicMerge{Patch: Value(patch)}}}
}

// SetFilename names the file that a resource belongs in.
func SetFilename(filename string) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_SetFilename{SetFilename: &krmdv1.SetFilename{Filename: filename}}}
}

// SetFilenamePattern names each resource's file from {kind}, {name}, {namespace}, {group} and {path}.
func SetFilenamePattern(pattern string) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_SetFilename{SetFilename: &krmdv1.SetFilename{Pattern: pattern}}}
}

// SetComment sets the comment on the line of the entry at path. An empty text removes it.
func SetComment(path, text string) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_SetComment{SetComment: &krmdv1.SetComment{Path: path, Text: text}}}
}

// SetCommentAbove is SetComment for the lines directly above the entry.
func SetCommentAbove(path, text string) *krmdv1.Edit {
	edit := SetComment(path, text)
	edit.GetSetComment().Above = true
	return edit
}
