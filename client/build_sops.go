package client

import krmdv1 "github.com/krmd/krmd/proto/krmd/v1"

// Encrypt is the step that encrypts Secrets for age public keys, in the format of SOPS. A nil selector takes all Secrets.
func Encrypt(selector *krmdv1.Selector, ageRecipients ...string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Encrypt{Encrypt: &krmdv1.EncryptStep{Selector: selector, AgeRecipients: ageRecipients}}}
}
