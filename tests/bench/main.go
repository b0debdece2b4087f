// Command bench measures krmd beside kyaml, patch.nu and yq in one run, and prints Markdown tables.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

type bench struct {
	patchNu, manifests, only string
	programs                 harness.Programs
	server                   *harness.Server
	service                  *service.Service
	grpc                     *client.Client
	http                     *http.Client
}

// input is a list to work on.
type input struct {
	name, format, text string
	tasks              []task
	// real is set for real manifests. patch.nu alters some of their values, so a difference in its result is marked and does not fail the run.
	real bool
}

func main() {
	b := &bench{service: service.New(service.Limits{})}
	flag.StringVar(&b.patchNu, "patch-nu", "", "the path of OSM's patch.nu; without it, that contestant is left out")
	flag.StringVar(&b.manifests, "manifests", "", "a folder of folders of real manifests, with a Deployment named frontend")
	flag.StringVar(&b.only, "only", "", "compare only on the lists whose name has this in it, and measure nothing else")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	b.programs, err = harness.Build()
	if err != nil {
		return err
	}
	defer os.RemoveAll(string(b.programs))
	b.server, err = b.programs.Start()
	if err != nil {
		return err
	}
	defer b.server.Stop(os.Kill) //nolint:errcheck // The only error is that it was killed.
	b.grpc, err = client.Dial(b.server.GRPC)
	if err != nil {
		return err
	}
	b.http = &http.Client{Transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: callers}}
	inputs, err := b.inputs()
	if err != nil {
		return err
	}
	fmt.Println("| List | Task | krmd ms | REST ms | gRPC ms | kyaml ÷ krmd | patch.nu ÷ REST | patch.nu ÷ gRPC | yq ÷ REST | yq ÷ gRPC |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, in := range inputs {
		if !strings.Contains(in.name+" "+in.format, b.only) {
			continue
		}
		for _, t := range in.tasks {
			if err := b.compare(in, t); err != nil {
				return fmt.Errorf("%s %s, %s: %w", in.name, in.format, t.name, err)
			}
		}
		if err := b.compareGet(in); err != nil {
			return fmt.Errorf("%s %s, get: %w", in.name, in.format, err)
		}
	}
	if b.only != "" {
		return nil
	}
	return errors.Join(b.growth(), b.throughput(), b.peakMemory())
}

func (b *bench) inputs() ([]input, error) {
	var all []input
	add := func(name, text string, isReal bool, tasks ...task) {
		all = append(all, input{name, "yaml", text, tasks, isReal}, input{name, "json", workload.AsJSON(text), tasks, isReal})
	}
	for _, count := range []int{20, 1000, 10000} {
		add(fmt.Sprint(count), workload.YAML(count), false, oneEdit("app-00002"), tenEdits(false), sorting(), filtering())
	}
	paths, err := filepath.Glob(filepath.Join(b.manifests, "*", "*.yaml"))
	if b.manifests == "" || len(paths) == 0 {
		return all, err
	}
	request := &krmdv1.RunRequest{ResourceList: client.YAML("")}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		request.Steps = append(request.Steps, &krmdv1.Step{Action: &krmdv1.Step_Add{Add: &krmdv1.AddStep{Resources: client.YAML(string(text))}}})
	}
	// patch.nu fails on a resource that has no name.
	named := &krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: &krmdv1.Selector{Where: "has(object.metadata.name)"}}}
	request.Steps = append(request.Steps, &krmdv1.Step{Action: &krmdv1.Step_Filter{Filter: named}})
	list, err := b.service.Run(context.Background(), request)
	if err != nil {
		return nil, err
	}
	add("real", client.Text(list.GetResourceList()), true, oneEdit("frontend"), tenEdits(true), sorting(), filtering())
	return all, nil
}

// contestant does a task once. It returns a function that gives the resulting text, so that decoding is not timed.
type contestant func() (result func() string, err error)

func text(output string, err error) (func() string, error) {
	return func() string { return output }, err
}

func answer(r response, err error) (func() string, error) {
	return func() string { return client.Text(r.GetResourceList()) }, err
}

func (b *bench) post(route string, body []byte) (string, error) {
	reply, err := harness.Fetch(b.http, "http://"+b.server.HTTP+route, body)
	if err == nil && reply.Status != http.StatusOK {
		err = errors.New(reply.Body)
	}
	return reply.Body, err
}

func (b *bench) overREST(route string, body []byte) (func() string, error) {
	reply, err := b.post(route, body)
	return func() string {
		var decoded krmdv1.PatchResponse
		if err := restjson.Unmarshal([]byte(reply), &decoded); err != nil {
			return err.Error()
		}
		return client.Text(decoded.GetResourceList())
	}, err
}

func process(name string, args ...string) contestant {
	return func() (func() string, error) {
		output, err := exec.Command(name, args...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = fmt.Errorf("%s: %.500s", name, exit.Stderr)
		}
		return func() string { return string(output) }, err
	}
}

func (b *bench) growth() error {
	fmt.Print("\n| 10,000 resources ÷ 1,000, in process | YAML | JSON |\n|---|--:|--:|\n")
	for _, t := range []task{oneEdit("app-00002"), tenEdits(false), sorting(), filtering()} {
		err := b.printGrowth(t.name, func(list *krmdv1.Document) error {
			_, err := inProcess(b.service, t.request(list))
			return err
		})
		if err != nil {
			return err
		}
	}
	return b.growthOfGet()
}

// printGrowth times two sizes in turn, since the machine's speed may have changed between their rows.
// A sample of the small one is ten calls, so that both have their share of garbage collection.
func (b *bench) printGrowth(name string, call func(*krmdv1.Document) error) error {
	small, large := workload.YAML(1000), workload.YAML(10000)
	lists := []*krmdv1.Document{client.YAML(small), client.YAML(large), client.JSON(workload.AsJSON(small)), client.JSON(workload.AsJSON(large))}
	var contestants []contestant
	for i, list := range lists {
		calls := 1
		if isSmall := i%2 == 0; isSmall {
			calls = 10
		}
		contestants = append(contestants, func() (func() string, error) {
			for range calls {
				if err := call(list); err != nil {
					return nil, err
				}
			}
			return nil, nil
		})
	}
	times, err := race(contestants, 20)
	if err == nil {
		fmt.Printf("| %s | %.1f | %.1f |\n", name, 10*times[1]/times[0], 10*times[3]/times[2])
	}
	return err
}

func (b *bench) compare(in input, t task) error {
	request := t.request(in.document())
	file := b.programs.Path("input")
	body := restjson.Marshal(request)
	if err := os.WriteFile(file, []byte(in.text), 0o600); err != nil {
		return err
	}
	const (
		krmd = iota
		rest
		grpc
		kyaml
		yq
		nu
	)
	contestants := []contestant{
		krmd:  func() (func() string, error) { return answer(inProcess(b.service, request)) },
		rest:  func() (func() string, error) { return b.overREST(t.route, body) },
		grpc:  func() (func() string, error) { return answer(overGRPC(b.grpc, request)) },
		kyaml: func() (func() string, error) { return text(withKyaml(in.text, t.kyaml)) },
		yq:    process("yq", "-p", in.format, "-o", in.format, t.yq, file),
	}
	if b.patchNu != "" && t.nu != "" {
		script := fmt.Sprintf("use %q *; open --raw %q | from %s | %s | to %[3]s", b.patchNu, file, in.format, t.nu)
		contestants = append(contestants, process("nu", "--no-config-file", "-c", script))
	}
	marks, err := agree(contestants, in.real, nu)
	if err != nil {
		return err
	}
	times, err := race(contestants, 5)
	if err != nil {
		return err
	}
	ratio := func(peer, own int) string {
		if peer >= len(times) {
			return "–"
		}
		return fmt.Sprintf("%.0f%s", times[peer]/times[own], marks[peer])
	}
	fmt.Printf("| %s %s | %s | %.3g | %.3g | %.3g | %s | %s | %s | %s | %s |\n", in.name, strings.ToUpper(in.format), t.name,
		times[krmd], times[rest], times[grpc], ratio(kyaml, krmd), ratio(nu, rest), ratio(nu, grpc), ratio(yq, rest), ratio(yq, grpc))
	return nil
}
