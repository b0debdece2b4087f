package client

import krmdv1 "github.com/krmd/krmd/proto/krmd/v1"

// Patch is the step that applies edits in order.
func Patch(edits ...*krmdv1.Edit) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Patch{Patch: &krmdv1.PatchStep{Edits: edits}}}
}

// Keep is the step that keeps only the selected resources.
func Keep(selector *krmdv1.Selector) *krmdv1.Step {
	filter := &krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: selector}}
	return &krmdv1.Step{Action: &krmdv1.Step_Filter{Filter: filter}}
}

// Delete is the step that removes the selected resources.
func Delete(selector *krmdv1.Selector) *krmdv1.Step {
	filter := &krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Delete{Delete: selector}}
	return &krmdv1.Step{Action: &krmdv1.Step_Filter{Filter: filter}}
}

// Sort is the step that orders resources, as in Sort(&krmdv1.SortStep{Order: "flux", ByName: true}).
func Sort(order *krmdv1.SortStep) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Sort{Sort: order}}
}

// ApplyDefaults is the step that fills in an operator's defaults. A nil selector takes all that the profile knows.
func ApplyDefaults(selector *krmdv1.Selector, profile string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_ApplyDefaults{ApplyDefaults: &krmdv1.ApplyDefaultsStep{Selector: selector, Profile: profile}}}
}

// Substitute is the step that replaces ${NAME} and $NAME in keys and scalars, for the given names only.
func Substitute(variables map[string]string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Substitute{Substitute: &krmdv1.SubstituteStep{Variables: variables}}}
}

// Copy is the step that upserts the one value at from into each place at to.
func Copy(from, to *krmdv1.Places) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Copy{Copy: &krmdv1.CopyStep{From: from, To: to}}}
}

// CopyEach is the step that copies every value at from to its counterpart in the selected resource of the same group, kind and name.
func CopyEach(from *krmdv1.Places, to *krmdv1.Selector) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Copy{Copy: &krmdv1.CopyStep{From: from, To: &krmdv1.Places{Selector: to}, Each: true}}}
}

// Add is the step that appends resources. filename may be empty.
func Add(resources *krmdv1.Document, filename string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Add{Add: &krmdv1.AddStep{Resources: resources, Filename: filename}}}
}

// AddOrReplace is Add, but puts a resource in the place of one that has its group, kind, namespace and name.
func AddOrReplace(resources *krmdv1.Document, filename string) *krmdv1.Step {
	step := Add(resources, filename)
	step.GetAdd().Replace = true
	return step
}
