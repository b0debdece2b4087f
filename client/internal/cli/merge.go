package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func (a *app) merge() *cobra.Command {
	cmd := &cobra.Command{Use: "merge BASE OURS THEIRS", Args: cobra.ExactArgs(3)}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		base, e1 := readSource(args[0])
		ours, e2 := readSource(args[1])
		theirs, e3 := readSource(args[2])
		if err := errors.Join(e1, e2, e3); err != nil {
			return err
		}
		response, err := a.keyed(nil).Merge(cmd.Context(), &krmdv1.MergeRequest{Base: client.YAML(base.text), Ours: client.YAML(ours.text), Theirs: client.YAML(theirs.text)})
		if err != nil {
			return err
		}
		fmt.Fprint(a.stdout, client.Text(response.GetResult()))
		for _, c := range response.GetConflicts() {
			a.note("%v", c)
		}
		if len(response.GetConflicts()) > 0 {
			return errWouldChange
		}
		return nil
	}
	return cmd
}
