package cli

import (
	"strings"

	"github.com/spf13/cobra"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func (a *app) encrypt() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "encrypt --age KEY [FILE|FOLDER]...",
		Short: "Encrypt Secrets for age public keys, in the format of SOPS",
		Example: `  krmctl encrypt --age "$(age-keygen -y key.txt)" --in-place manifests/
  krmctl encrypt --age "$CLUSTER_KEY,$BACKUP_KEY" --name database secrets.yaml`,
	}
	// A StringSlice would quote what it cannot split, which may be a private key.
	lists := cmd.Flags().StringArray("age", nil, "the age public `keys` to encrypt for, separated by commas")
	_ = cmd.MarkFlagRequired("age") // It fails only for a flag that does not exist.
	selected := selectorFlags(cmd.Flags())
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		selector, err := selected()
		step := &krmdv1.EncryptStep{Selector: selector, AgeRecipients: strings.Split(strings.Join(*lists, ","), ",")}
		return &krmdv1.Step{Action: &krmdv1.Step_Encrypt{Encrypt: step}}, err
	})
}
