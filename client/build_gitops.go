package client

import krmdv1 "github.com/krmd/krmd/proto/krmd/v1"

// Encrypt is the step that encrypts Secrets for age public keys, in the format of SOPS. A nil selector takes all Secrets.
func Encrypt(selector *krmdv1.Selector, ageRecipients ...string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Encrypt{Encrypt: &krmdv1.EncryptStep{Selector: selector, AgeRecipients: ageRecipients}}}
}

// Secret is the step that generates a Secret. With no age public keys, it is written in the clear.
func Secret(namespace, name string, data map[string]string, ageRecipients ...string) *krmdv1.Step {
	secret := &krmdv1.SecretStep{Namespace: namespace, Name: name, Data: data, AgeRecipients: ageRecipients}
	return &krmdv1.Step{Action: &krmdv1.Step_Secret{Secret: secret}}
}

// ConfigMap is the step that generates a ConfigMap.
func ConfigMap(namespace, name string, data map[string]string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_ConfigMap{ConfigMap: &krmdv1.ConfigMapStep{Namespace: namespace, Name: name, Data: data}}}
}

// FluxPatch puts a patch in force in a Flux Kustomization. target may be nil for a strategic merge patch that names its own.
func FluxPatch(target map[string]string, patch any) *krmdv1.Edit {
	action := &krmdv1.FluxPatch{Patch: Value(patch)}
	if target != nil {
		action.Target = Value(target)
	}
	return &krmdv1.Edit{Action: &krmdv1.Edit_FluxPatch{FluxPatch: action}}
}

// HelmValues makes a Flux Kustomization give values and their sources to a HelmRelease. values may be nil.
func HelmValues(release string, values any, sources ...*krmdv1.ValuesSource) *krmdv1.Edit {
	action := &krmdv1.HelmValues{Name: release, Values: Value(values), ValuesFrom: sources}
	return &krmdv1.Edit{Action: &krmdv1.Edit_HelmValues{HelmValues: action}}
}
