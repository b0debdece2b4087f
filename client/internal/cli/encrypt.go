package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func (a *app) encrypt() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "encrypt [--age KEY] [FILE|FOLDER]...",
		Short: "Encrypt Secrets for age public keys, in the format of SOPS",
		Long: "encrypt encrypts Secrets for --age, or else as the nearest .sops.yaml says. With a private key\n" +
			"where sops would find it, files that have other recipients are encrypted anew.",
		Example: `  krmctl encrypt --age "$(age-keygen -y key.txt)" --in-place manifests/
  krmctl encrypt --age "$CLUSTER_KEY,$BACKUP_KEY" --name database secrets.yaml`,
	}
	recipients := ageFlag(cmd)
	selected := selectorFlags(cmd.Flags())
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		selector, err := selected()
		return client.Encrypt(selector, recipients()...), err
	})
}

// ageFlag adds --age, and returns the function that reads its keys.
func ageFlag(cmd *cobra.Command) func() []string {
	// A StringSlice would quote what it cannot split, which may be a private key.
	lists := cmd.Flags().StringArray("age", nil, "the age public `keys` to encrypt for, separated by commas (default: those of .sops.yaml)")
	return func() []string {
		var keys []string
		for _, list := range *lists {
			keys = append(keys, strings.Split(list, ",")...)
		}
		return keys
	}
}
