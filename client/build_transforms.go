package client

import krmdv1 "github.com/krmd/krmd/proto/krmd/v1"

// SetImage changes an image in the containers of any kind, as in SetImage(&krmdv1.SetImage{Name: "nginx", Tag: "1.29"}).
func SetImage(change *krmdv1.SetImage) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_SetImage{SetImage: change}}
}

// SetLabels sets labels in metadata.
func SetLabels(labels map[string]string) *krmdv1.Edit {
	return &krmdv1.Edit{Action: &krmdv1.Edit_SetLabels{SetLabels: &krmdv1.SetLabels{Labels: labels}}}
}

// SetTemplateLabels is SetLabels, and sets them in pod and job templates too.
func SetTemplateLabels(labels map[string]string) *krmdv1.Edit {
	edit := SetLabels(labels)
	edit.GetSetLabels().Templates = true
	return edit
}

// SetSelectorLabels is SetTemplateLabels, and sets them in the selectors of workloads, Services and disruption budgets too.
func SetSelectorLabels(labels map[string]string) *krmdv1.Edit {
	edit := SetLabels(labels)
	edit.GetSetLabels().Selectors = true
	return edit
}

// SetNamespace is the step that moves resources, and the references to them. A nil selector takes all.
func SetNamespace(selector *krmdv1.Selector, namespace string) *krmdv1.Step {
	return MoveNamespace(selector, "", namespace)
}

// MoveNamespace is SetNamespace for only the resources that are now in the namespace from.
func MoveNamespace(selector *krmdv1.Selector, from, to string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_SetNamespace{SetNamespace: &krmdv1.SetNamespaceStep{Selector: selector, From: from, Namespace: to}}}
}

// Rename is the step that gives the one selected resource a name, in the references to it too.
func Rename(selector *krmdv1.Selector, name string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Rename{Rename: &krmdv1.RenameStep{Selector: selector, Name: name}}}
}

// RenameAll is the step that puts a prefix and a suffix around each selected name, in references too. One of them may be empty.
func RenameAll(selector *krmdv1.Selector, prefix, suffix string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Rename{Rename: &krmdv1.RenameStep{Selector: selector, Prefix: prefix, Suffix: suffix}}}
}
