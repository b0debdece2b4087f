package krm

import (
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

func TestASlipBesideAnotherProgramsTemplateIsNotSkipped(t *testing.T) {
	for line, isTemplate := range map[string]bool{
		`a: "{{ $labels.job }} is down`:   false,
		`a "{{ $labels.job }} is down"`:   false,
		`   a: job {{ $labels.job }}`:     false,
		`a: "{{ include "name" . }}"`:     true,
		`a: "{{ .image }}":{{ .tag }}`:    true,
		`a: [b, {{ .c }}-d]`:              true,
		`a: b-{{ .c | default "d: e" }}.`: true,
	} {
		file := Unreadable{Text: "apiVersion: v1\nkind: A\n" + line + "\n", Err: fault.At(3, apierror.InvalidDocument, "invalid YAML")}
		if why := file.WhySkipped(); (why != "") != isTemplate {
			t.Errorf("%s: got %q", line, why)
		}
	}
}
