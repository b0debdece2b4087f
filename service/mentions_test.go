package service_test

import (
	"context"
	"errors"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestARenameIsRefusedAtTheOldNameInASkippedFile(t *testing.T) {
	for values, wantLine := range map[string]int{
		"a: 1\nconfig: limits\n":             2,
		"a: http://limits.shop:80\n":         1,
		"a: 'x # limits'\n":                  1,
		"# limits\na: 1 # limits\n":          0,
		"a: [rate-limits, limits_, limit]\n": 0,
	} {
		_, err := service.New(service.Limits{}).Run(context.Background(), &krmdv1.RunRequest{
			Files: []*krmdv1.File{
				{Name: "c.yaml", Text: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: limits}\n"},
				{Name: "values.yaml", Text: values, Optional: true},
			},
			Steps: []*krmdv1.Step{client.RenameAll(nil, "x-", "")},
		})
		refusal, refused := errors.AsType[*apierror.Error](err)
		if wantLine == 0 && err != nil || wantLine > 0 && (!refused || refusal.File != "values.yaml" || refusal.Line != wantLine) {
			t.Errorf("for %q got %v, want line %d", values, err, wantLine)
		}
	}
}
