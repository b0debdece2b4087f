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
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	yaml "go.yaml.in/yaml/v2"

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
	// real lists may hold what a peer changes by itself, which is then marked instead of failing the run.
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
	if b.programs, err = harness.Build(); err != nil {
		return err
	}
	defer os.RemoveAll(string(b.programs))
	if b.server, err = b.programs.Start(); err != nil {
		return err
	}
	defer b.server.Stop(os.Kill) //nolint:errcheck // being killed is its error
	if b.grpc, err = client.Dial(b.server.GRPC); err != nil {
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
		for _, t := range in.tasks {
			if !strings.Contains(in.name+" "+in.format, b.only) {
				continue
			}
			if err := b.compare(in, t); err != nil {
				return fmt.Errorf("%s %s, %s: %w", in.name, in.format, t.name, err)
			}
		}
	}
	if b.only != "" {
		return nil
	}
	return errors.Join(b.throughput(), b.peakMemory())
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
	if err == nil {
		add("real", client.Text(list.GetResourceList()), true, oneEdit("frontend"), tenEdits(true), sorting(), filtering())
	}
	return all, err
}

// contestant does a task once. What it returns, which is not timed, gives the resulting text.
type contestant func() (result func() string, err error)

func text(output string, err error) (func() string, error) {
	return func() string { return output }, err
}

func answer(r response, err error) (func() string, error) {
	return func() string { return client.Text(r.GetResourceList()) }, err
}

func (b *bench) overREST(route string, body []byte) (func() string, error) {
	reply, err := harness.Fetch(b.http, "http://"+b.server.HTTP+route, body)
	if err == nil && reply.Status != http.StatusOK {
		err = errors.New(reply.Body)
	}
	return func() string {
		var decoded krmdv1.PatchResponse
		if err := restjson.Unmarshal([]byte(reply.Body), &decoded); err != nil {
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

func (b *bench) compare(in input, t task) error {
	list := client.YAML(in.text)
	if in.format == "json" {
		list = client.JSON(in.text)
	}
	request, file := t.request(list), b.programs.Path("input")
	body := restjson.Marshal(request)
	if err := os.WriteFile(file, []byte(in.text), 0o600); err != nil {
		return err
	}
	const krmd, rest, grpc, kyaml, yq, nu = 0, 1, 2, 3, 4, 5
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
	times, marks, err := race(contestants, in.real, kyaml)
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

// race returns each contestant's median time in milliseconds, and a mark for the
// peers whose data differ from krmd's. They take turns, so that a busy moment hits all.
func race(contestants []contestant, tolerant bool, firstPeer int) (medians []float64, marks []string, err error) {
	var want any
	for i, run := range contestants {
		result, err := run()
		if err != nil {
			return nil, nil, err
		}
		var got any
		if err := yaml.Unmarshal([]byte(result()), &got); err != nil {
			return nil, nil, fmt.Errorf("contestant %d: %w", i, err)
		}
		if marks = append(marks, ""); i == 0 {
			want = got
		} else if !reflect.DeepEqual(got, want) {
			if marks[i] = "*"; !tolerant || i < firstPeer {
				return nil, nil, fmt.Errorf("contestant %d gave other data than krmd", i)
			}
		}
	}
	const rounds, turn = 5, 120 * time.Millisecond
	samples := make([][]time.Duration, len(contestants))
	for range rounds {
		for i, run := range contestants {
			runtime.GC()
			for begun := time.Now(); time.Since(begun) < turn; {
				start := time.Now()
				if _, err := run(); err != nil {
					return nil, nil, err
				}
				samples[i] = append(samples[i], time.Since(start))
			}
		}
	}
	for _, times := range samples {
		medians = append(medians, percentile(times, 50))
	}
	return medians, marks, nil
}

func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[len(times)*percent/100].Seconds() * 1000
}
