package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/workload"
)

const resourcesToCheck = 1000

// validator is a program that checks a folder of manifests, and reports in JSON.
type validator struct {
	program string
	// flags come before the folder.
	flags []string
	read  func(report []byte) (verdict, error)
}

// verdict counts the resources that a validator has checked, and its complaints.
type verdict struct{ checked, faults int }

// againstKubeconform says how many times faster krmctl check is than kubeconform, both as processes.
func (b *bench) againstKubeconform() table {
	prepare := sync.OnceValues(b.validators)
	resourcesPerFile := []int{resourcesToCheck, 4, 1}
	measure := func(column int) (string, error) {
		validators, err := prepare()
		if err != nil {
			return "", err
		}
		folder, err := b.provenManifests(validators, resourcesPerFile[column])
		if err != nil {
			return "", err
		}
		result, err := b.race(validators[0].entry(folder), validators[1].entry(folder))
		return fmt.Sprintf("%.1f (%.0f ms)", result.other/result.own, result.own), err
	}
	columns := []string{"1,000 YAML in one file", "1,000 YAML in 250 files", "1,000 YAML in 1,000 files"}
	return table{"Times as fast as kubeconform", columns, []row{{"krmctl check", measure}}}
}

// validators makes the schemas for kubeconform, and returns krmctl and kubeconform in that order.
func (b *bench) validators() ([]validator, error) {
	krmctl := b.krmd.programs.Path("krmctl")
	schemas, err := os.MkdirTemp(b.folder, "schemas-")
	if err != nil {
		return nil, err
	}
	err = writeSchemas(schemas, "io.k8s.api.apps.v1.Deployment", "io.k8s.api.core.v1.Service", "io.k8s.api.core.v1.ConfigMap")
	location := filepath.Join(schemas, "{{.ResourceKind}}.json")
	return []validator{
		{krmctl, []string{"check", "-o", "json"}, verdictOfKrmctl},
		{"kubeconform", []string{"-strict", "-summary", "-output", "json", "-schema-location", location}, verdictOfKubeconform},
	}, err
}

// verdictOfKrmctl counts warnings too, since a kind that has no schema gets only a warning.
func verdictOfKrmctl(report []byte) (verdict, error) {
	var answer struct {
		Checked  int
		Findings []json.RawMessage
	}
	err := json.Unmarshal(report, &answer)
	return verdict{checked: answer.Checked, faults: len(answer.Findings)}, err
}

// verdictOfKubeconform leaves out what it has skipped or could not validate.
func verdictOfKubeconform(report []byte) (verdict, error) {
	var answer struct {
		Summary struct{ Valid, Invalid int }
	}
	err := json.Unmarshal(report, &answer)
	return verdict{checked: answer.Summary.Valid + answer.Summary.Invalid, faults: answer.Summary.Invalid}, err
}

func (v validator) arguments(folder string) []string {
	return append(slices.Clone(v.flags), folder)
}

func (v validator) entry(folder string) entry { return executing(v.program, v.arguments(folder)...) }

// expect fails unless the validator checks every resource in the folder, and finds just so many faults.
func (v validator) expect(folder string, faults int) error {
	report, err := exec.Command(v.program, v.arguments(folder)...).Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 && faults > 0 {
		err = nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w: %.1000s", v.program, err, report)
	}
	got, err := v.read(report)
	if err != nil {
		return fmt.Errorf("%s: %w", v.program, err)
	}
	if want := (verdict{checked: resourcesToCheck, faults: faults}); got != want {
		return fmt.Errorf("%s gave %+v, where %+v is right: %.1000s", v.program, got, want, report)
	}
	return nil
}

// provenManifests returns a folder of sound resources. Each validator has passed it, and has found a fault in each resource of a spoilt copy.
func (b *bench) provenManifests(validators []validator, perFile int) (string, error) {
	resources, err := builtInResources()
	if err != nil {
		return "", err
	}
	sound, err := b.writeManifests(resources, perFile)
	if err != nil {
		return "", err
	}
	for i, resource := range resources {
		resources[i] = strings.Replace(resource, "\nmetadata:\n", "\nmetadata:\n  lables: {}\n", 1)
	}
	spoilt, err := b.writeManifests(resources, perFile)
	if err != nil {
		return "", err
	}
	for _, v := range validators {
		if err := errors.Join(v.expect(sound, 0), v.expect(spoilt, resourcesToCheck)); err != nil {
			return "", err
		}
	}
	return sound, nil
}

// builtInResources returns the text of each. Flux's kind is left out of the workload, since Kubernetes' OpenAPI file lacks it.
func builtInResources() ([]string, error) {
	return textsOfResources(resourcesToCheck, client.Kinds("Deployment", "Service", "ConfigMap"))
}

// textsOfResources returns those of so many of the workload's, of which the selector must match at least half.
func textsOfResources(count int, selector *krmdv1.Selector) ([]string, error) {
	request := &krmdv1.GetRequest{ResourceList: client.YAML(workload.YAML(2 * count)), Selector: selector, WithText: true}
	response, err := service.New(service.Limits{}).Get(context.Background(), request)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, match := range response.GetMatches()[:count] {
		texts = append(texts, match.GetText())
	}
	return texts, nil
}

// writeManifests returns a new folder that holds the resources.
func (b *bench) writeManifests(resources []string, perFile int) (string, error) {
	folder, err := os.MkdirTemp(b.folder, "manifests-")
	if err != nil {
		return "", err
	}
	for i, chunk := range slices.Collect(slices.Chunk(resources, perFile)) {
		path := filepath.Join(folder, fmt.Sprintf("%04d.yaml", i))
		if err := os.WriteFile(path, []byte(strings.Join(chunk, "---\n")), 0o600); err != nil {
			return "", err
		}
	}
	return folder, nil
}
