package service_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// planted is the value of the secrets in the tests of Apps. No error or finding may show it.
const planted = "hunter2"

// appAgeKey is a public key whose private key was not kept.
const appAgeKey = "age15zhv9tgvrxfpscs57ad9xcnpl4p73r4z6864td6a95ku97kkz3ks3un95e"

// appCase is a request, and all that it must answer.
type appCase struct {
	name    string
	request *krmdv1.RenderAppRequest
	want    string
}

// appCases reads testdata/apps. In those archives, each section named "want: NAME" ends a case. Its request is made of the
// sections so far, where a later one replaces an earlier one: model, variables, secrets, operation, and templates by their paths.
func appCases(t *testing.T) []appCase {
	archives, err := filepath.Glob("testdata/apps/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no cases", err)
	}
	var cases []appCase
	for _, file := range archives {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sections := map[string]string{}
		for _, section := range txtar.Parse(text).Files {
			name, ends := strings.CutPrefix(section.Name, "want: ")
			if !ends {
				sections[name] = string(section.Data)
				continue
			}
			cases = append(cases, appCase{name, appRequest(sections), strings.TrimRight(string(section.Data), "\n")})
		}
	}
	return cases
}

func appRequest(sections map[string]string) *krmdv1.RenderAppRequest {
	files := maps.Clone(sections)
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasPrefix(name, "/") })
	return &krmdv1.RenderAppRequest{
		Model: client.YAML(sections["model"]), Operation: strings.TrimSpace(sections["operation"]), Files: files,
		Variables: &krmdv1.Value{Json: sections["variables"]}, Secrets: &krmdv1.Value{Json: sections["secrets"]},
	}
}

// renderAsText returns the files of an answer, and all else that it reports.
func renderAsText(request *krmdv1.RenderAppRequest) (files, report string) {
	var response *krmdv1.RenderAppResponse
	allowed, err := allowing(func(allow []string) (err error) {
		request.Allow = allow
		response, err = service.New(service.Limits{}).RenderApp(context.Background(), request)
		return err
	})
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return "", fmt.Sprintf("error: %s %s\n", refusal.Reason, refusal.Message)
	}
	for _, name := range slices.Sorted(maps.Keys(response.GetFiles())) {
		files += "> " + name + "\n" + response.GetFiles()[name]
	}
	for _, folder := range response.GetCleared() {
		report += "cleared: " + folder + "\n"
	}
	for _, k := range response.GetKustomizations() {
		report += "kustomization: " + k.GetNamespace() + "/" + k.GetName() + "\n"
	}
	for i, f := range response.GetFindings() {
		if slices.Contains(allowed, f.GetCode()) {
			report += "unsafe: "
		}
		report += fmt.Sprintf("%s %s:%d %s\n", f.GetCode(), f.GetFile(), f.GetLine(), response.GetWarnings()[i])
	}
	return files, report
}

func TestAppsRenderToExactText(t *testing.T) {
	for _, c := range appCases(t) {
		t.Run(c.name, func(t *testing.T) {
			files, report := renderAsText(c.request)
			if got := strings.TrimRight(files+report, "\n"); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
			if strings.Contains(report, planted) {
				t.Errorf("the secret shows in\n%s", report)
			}
		})
	}
}

func TestAppsRenderAlikeHoweverTheFilesAreSaved(t *testing.T) {
	savers := map[string]func(string) string{
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":              func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	plain := strings.NewReplacer("\r\n", "\n", "\n\ufeff", "\n")
	for label, save := range savers {
		for _, c := range appCases(t) {
			t.Run(label+"/"+c.name, func(t *testing.T) {
				wantFiles, wantReport := renderAsText(c.request)
				c.request.Model = client.YAML(save(client.Text(c.request.GetModel())))
				for name, text := range c.request.GetFiles() {
					c.request.Files[name] = save(text)
				}
				files, report := renderAsText(c.request)
				if report != wantReport {
					t.Errorf("got\n%swant\n%s", report, wantReport)
				}
				gotEach, wantEach := strings.Split(plain.Replace(files), "> /"), strings.Split(wantFiles, "> /")
				if !slices.EqualFunc(gotEach, wantEach, func(got, want string) bool { return got == want || got+"\n" == want }) {
					t.Errorf("got\n%s\nwant\n%s", files, wantFiles)
				}
				for file := range strings.SplitSeq(files, "> /") {
					_, text, _ := strings.Cut(file, "\n")
					if crlf := strings.Count(text, "\r\n"); crlf > 0 && crlf != strings.Count(text, "\n") {
						t.Errorf("a file mixes its line ends: %q", file)
					}
				}
			})
		}
	}
}

// manyPatterns returns an App in which each pattern has its own templates, a ConfigMap and a Secret. ageKey may be empty.
func manyPatterns(count int, ageKey string) *krmdv1.RenderAppRequest {
	const pattern = `    - name: p%[1]d
      source: {repo-name: catalog, base-path: app, relative-path: t%[1]d}
      bricks:
      - type: helmreleaseset
        kustomization: {name: $PATTERN_NAME}
        source: {repo-name: catalog, base-path: app, relative-path: manifests}
        options: {components: [../tls], new_labels: {team: core}}
        public-age-key: %[2]q
        hrset-values:
        - HelmRelease: {name: $PATTERN_NAME, namespace: core}
          inline-values: {replicas: 2}
          valuesFrom: {configMapKeyRef: {name: $PATTERN_NAME-cm}, secretKeyRef: {name: $PATTERN_NAME-login}}
          create-cm: {logLevel: info}
          create-secret: {env-values-reference: login}
`
	const template = `# One for each pattern.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${PATTERN_NAME}
  namespace: flux-system
spec:
  interval: 1h
  sourceRef: {kind: GitRepository, name: catalog}
`
	var model strings.Builder
	model.WriteString("metadata: {name: many}\nspec:\n  ksus:\n  - name: main\n    target: {repo-name: fleet, base-path: apps, relative-path: many}\n    patterns:\n")
	files := map[string]string{}
	for i := range count {
		fmt.Fprintf(&model, pattern, i, ageKey)
		files[fmt.Sprintf("/repos/catalog/app/t%d/ks.yaml", i)] = template
	}
	secrets := client.Value(map[string]map[string]string{"login": {"password": planted}})
	return &krmdv1.RenderAppRequest{Model: client.YAML(model.String()), Secrets: secrets, Files: files, Allow: []string{"NOT_ENCRYPTED"}}
}

func TestEveryFaultInAModelNamesItsLine(t *testing.T) {
	request := manyPatterns(1, appAgeKey)
	model := client.Text(request.GetModel())
	refusals := 0
	for _, word := range regexp.MustCompile(`[\w$][\w./-]*|\{[^{}]*\}`).FindAllStringIndex(model, -1) {
		for _, value := range []string{"null", `""`, "[]", "{}", "[[1]]", "{a: {}}", "7", "true", "$login", "*a"} {
			request.Model = client.YAML(model[:word[0]] + value + model[word[1]:])
			_, err := service.New(service.Limits{}).RenderApp(context.Background(), request)
			if err == nil {
				continue
			}
			refusals++
			if refusal, ok := errors.AsType[*apierror.Error](err); !ok || refusal.Line == 0 || strings.Contains(refusal.Message, planted) {
				t.Errorf("%s in the place of %s gave %v", value, model[word[0]:word[1]], err)
			}
		}
	}
	if refusals == 0 {
		t.Error("no model was refused")
	}
}

func TestTheSOPSGuardCoversTemplates(t *testing.T) {
	request := manyPatterns(1, appAgeKey)
	request.Files["/repos/catalog/app/t0/sealed.yaml"] = `apiVersion: v1
kind: Secret
metadata: {name: $KSU_NAME}
data:
  a: ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]
sops: {mac: x, encrypted_regex: ^data$}
`
	if _, report := renderAsText(request); !strings.Contains(report, "SOPS_MAC /repos/catalog/app/t0/sealed.yaml:") {
		t.Errorf("a name changed under a full MAC, and the report is\n%s", report)
	}
}

func TestAnAppObeysItsCall(t *testing.T) {
	background := context.Background()
	cancelled, cancel := context.WithCancel(background)
	cancel()
	reserved := 0
	littleMemory := service.WithMemory(background, func(bytes int) error {
		reserved += bytes
		if reserved > 1<<20 {
			return apierror.Newf(apierror.Overloaded, "there is no memory")
		}
		return nil
	})
	unsafe := manyPatterns(1, "")
	unsafe.Allow = nil
	// Each pass puts a hundred copies of the value in the place of each placeholder that the pass before left.
	multiplying := manyPatterns(1, "")
	multiplying.Model = client.YAML(strings.Replace(client.Text(multiplying.GetModel()), "../tls", "$A", 1))
	multiplying.Variables = client.Value(map[string]string{"A": strings.Repeat("$A ", 100)})

	for _, c := range []struct {
		ctx     context.Context
		limits  service.Limits
		request *krmdv1.RenderAppRequest
		want    apierror.Reason
	}{
		{background, service.Limits{ResultBytes: 50_000}, manyPatterns(100, ""), apierror.LimitExceeded},
		{background, service.Limits{ResultBytes: 1 << 20}, multiplying, apierror.LimitExceeded},
		{background, service.Limits{Edits: 199}, manyPatterns(100, ""), apierror.LimitExceeded},
		{littleMemory, service.Limits{}, manyPatterns(400, ""), apierror.Overloaded},
		{background, service.Limits{}, unsafe, apierror.Unsafe},
	} {
		_, err := service.New(c.limits).RenderApp(c.ctx, c.request)
		if refusal, ok := errors.AsType[*apierror.Error](err); !ok || refusal.Reason != c.want {
			t.Errorf("with %+v: got %v, want %s", c.limits, err, c.want)
		}
	}
	if _, err := service.New(service.Limits{}).RenderApp(cancelled, manyPatterns(100, "")); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}

// BenchmarkRenderApp shows how time and memory grow with the patterns. reserved-B is what the call asks of the server's pool.
func BenchmarkRenderApp(b *testing.B) {
	for _, count := range []int{10, 100} {
		b.Run(fmt.Sprintf("%d patterns", count), func(b *testing.B) {
			svc, request := service.New(service.Limits{}), manyPatterns(count, appAgeKey)
			reserved := 0
			ctx := service.WithMemory(context.Background(), func(bytes int) error {
				reserved += bytes
				return nil
			})
			b.ReportAllocs()
			for b.Loop() {
				reserved = 0
				response, err := svc.RenderApp(ctx, request)
				if err != nil || len(response.GetEncrypted()) != count {
					b.Fatalf("%d Secrets were encrypted: %v", len(response.GetEncrypted()), err)
				}
			}
			b.ReportMetric(float64(reserved), "reserved-B")
		})
	}
}
