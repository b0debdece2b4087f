//go:build e2e

package e2e_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/tests/internal/harness"
)

// verdictsRelease is that of the kube-apiserver which `make tools` installs.
const verdictsRelease = "1.34"

// corpus is a set of resources to spoil.
type corpus struct {
	name      string
	resources []*yaml.RNode
	// flags are those that krmctl needs to know their kinds.
	flags string
	// sampleSize is how many spoilings are tried, unless $VERDICTS is "all".
	sampleSize int
}

// trial is a resource with the two verdicts on it. An empty verdict accepts it.
type trial struct {
	name, route    string
	body           []byte
	isSpoilt       bool
	server, krmctl string
}

// TestCheckAgreesWithTheAPIServer spoils sound resources, one place at a time, and compares the verdicts of krmctl check with a real server's.
// Of the public manifests it tries a seeded sample, unless VERDICTS=all is set, which takes minutes.
func TestCheckAgreesWithTheAPIServer(t *testing.T) {
	const definitions = `"$ROOT/tests/e2e/testdata/verdicts/definitions.yaml"`
	server := newAPIServer(t)
	server.define(`cat ` + definitions)
	server.define(`flux install --export --components-extra=image-reflector-controller,image-automation-controller`)
	compareEach(t, server,
		corpus{"built-in", readResources(t, "testdata/verdicts/built-in/*.yaml"), "", math.MaxInt},
		corpus{"custom", readResources(t, "testdata/verdicts/custom.yaml"), "--crds " + definitions, math.MaxInt},
		corpus{"Flux", readResources(t, "testdata/verdicts/flux.yaml"), "", math.MaxInt})
	t.Run("public", func(t *testing.T) {
		needShared(t)
		server.define(`yq . "$SHARED"/public/manifests/*/*.yaml`)
		// A spoilt definition, or the patches of a Kustomization, would count for the resources that are checked along with them.
		var definitions, kustomizations, others []*yaml.RNode
		for _, resource := range readResources(t, filepath.Join(os.Getenv("SHARED"), "public/manifests/*/*.yaml")) {
			switch kind := resource.GetKind(); {
			case server.routeOf(resource.GetApiVersion(), kind, "") == "":
			case kind == "CustomResourceDefinition":
				definitions = append(definitions, resource)
			case kind == "Kustomization":
				kustomizations = append(kustomizations, resource)
			default:
				others = append(others, resource)
			}
		}
		compareEach(t, server,
			corpus{"resources", others, `--crds "$SHARED/public/manifests"`, 3000},
			corpus{"kustomizations", kustomizations, "", 100},
			corpus{"definitions", definitions, "", 100})
	})
}

func TestCheckTakesAPlaceholderOrCiphertextForAnyScalar(t *testing.T) {
	resources := slices.Concat(readResources(t, "testdata/verdicts/built-in/*.yaml"),
		readResources(t, "testdata/verdicts/custom.yaml"), readResources(t, "testdata/verdicts/flux.yaml"))
	var trials []*trial
	for _, resource := range resources {
		for _, s := range spoilingsOfResource(resource.YNode(), standIns) {
			if s.isOtherValue {
				body := appendJSON(t, nil, s.apply())
				trials = append(trials, &trial{name: resource.GetKind() + " with " + s.place + " " + s.change, body: body})
			}
		}
	}
	askKrmctl(t, `--crds "$ROOT/tests/e2e/testdata/verdicts/definitions.yaml"`, trials)
	for _, tried := range trials {
		if tried.krmctl != "" {
			t.Errorf("%s: %s", tried.name, tried.krmctl)
		}
	}
	if len(trials) < len(resources) {
		t.Errorf("only %d values were replaced", len(trials))
	}
}

func readResources(t *testing.T, pattern string) (resources []*yaml.RNode) {
	files, err := filepath.Glob(pattern)
	harness.Check(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		harness.Check(t, err)
		for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
			var document yaml.Node
			err := decoder.Decode(&document)
			if errors.Is(err, io.EOF) {
				break
			}
			harness.Check(t, err)
			if resource := yaml.NewRNode(document.Content[0]); resource.GetKind() != "" {
				harness.Check(t, resource.DeAnchor())
				resources = append(resources, resource)
			}
		}
	}
	if resources == nil {
		t.Fatalf("%s has no resources", pattern)
	}
	return resources
}

func compareEach(t *testing.T, server *apiServer, corpora ...corpus) {
	for _, c := range corpora {
		t.Run(c.name, func(t *testing.T) { compareVerdicts(t, server, c) })
	}
}

func compareVerdicts(t *testing.T, server *apiServer, c corpus) {
	trials := trialsOf(t, server, c)
	askServer(t, server, trials)
	askKrmctl(t, c.flags, trials)
	var refused, caught, falseAlarms int
	for _, tried := range trials {
		switch {
		case tried.server == "" && tried.krmctl != "":
			falseAlarms++
			t.Errorf("false alarm: %s: %s", tried.name, tried.krmctl)
		case tried.server == "":
		case tried.krmctl != "":
			refused++
			caught++
		default:
			refused++
			t.Logf("missed: %s: %.300s", tried.name, tried.server)
		}
		if strings.HasSuffix(tried.name, invalidText) && strings.Contains(tried.krmctl, invalidText) {
			t.Errorf("the message for %s quotes the value: %s", tried.name, tried.krmctl)
		}
		if !tried.isSpoilt && tried.server != "" {
			t.Errorf("%s is not sound: %s", tried.name, tried.server)
		}
	}
	t.Logf("caught %d of %d refusals; %d false alarms in %d", caught, refused, falseAlarms, len(trials)-refused)
	if caught*10 < refused*9 {
		t.Error("fewer than nine in ten refusals were caught")
	}
}

// trialsOf returns each resource of a corpus as it is, and the spoilt ones.
func trialsOf(t *testing.T, server *apiServer, c corpus) (trials []*trial) {
	// Each spoiling of a resource is a whole copy of it, so a large one gets no more than fit in this many bytes.
	const bytesPerResource = 16 << 20
	var spoilings []spoiling
	random := rand.New(rand.NewPCG(1, 2))
	for _, resource := range c.resources {
		sound := newTrial(t, server, resource.GetKind()+" "+resource.GetName(), resource.YNode())
		trials = append(trials, sound)
		for _, s := range sampleOf(random, spoilingsOfResource(resource.YNode(), otherValues), bytesPerResource/len(sound.body)) {
			s.place = sound.name + " with " + s.place
			spoilings = append(spoilings, s)
		}
	}
	if os.Getenv("VERDICTS") != "all" {
		spoilings = sampleOf(random, spoilings, c.sampleSize)
	}
	for _, chosen := range spoilings {
		spoilt := newTrial(t, server, chosen.place+" "+chosen.change, chosen.apply())
		spoilt.isSpoilt = true
		trials = append(trials, spoilt)
	}
	return trials
}

// sampleOf returns at most some number of spoilings, in their order.
func sampleOf(random *rand.Rand, all []spoiling, size int) (sample []spoiling) {
	positions := random.Perm(len(all))[:min(size, len(all))]
	slices.Sort(positions)
	for _, position := range positions {
		sample = append(sample, all[position])
	}
	return sample
}

func newTrial(t *testing.T, server *apiServer, name string, root *yaml.Node) *trial {
	resource := yaml.NewRNode(root)
	body := appendJSON(t, nil, root)
	// If the metadata is spoilt so that this fails, any namespace will do.
	var located struct{ Metadata struct{ Namespace string } }
	_ = json.Unmarshal(body, &located)
	return &trial{name: name, body: body, route: server.routeOf(resource.GetApiVersion(), resource.GetKind(), located.Metadata.Namespace)}
}

// appendJSON spells a value that has no aliases, with its keys in their order. The server and krmctl get the same text.
func appendJSON(t *testing.T, text []byte, value *yaml.Node) []byte {
	switch value.ShortTag() {
	case yaml.NodeTagMap:
		text = append(text, '{')
		for pair := range slices.Chunk(value.Content, 2) {
			text = append(appendJSON(t, text, scalar(yaml.NodeTagString, pair[0].Value)), ": "...)
			text = append(appendJSON(t, text, pair[1]), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), '}')
	case yaml.NodeTagSeq:
		text = append(text, '[')
		for _, element := range value.Content {
			text = append(appendJSON(t, text, element), ',')
		}
		return append(bytes.TrimSuffix(text, []byte(",")), ']')
	case yaml.NodeTagNull:
		return append(text, "null"...)
	case yaml.NodeTagBool:
		return append(text, strings.ToLower(value.Value)...)
	case yaml.NodeTagInt, yaml.NodeTagFloat:
		var number float64
		harness.Check(t, value.Decode(&number))
		return strconv.AppendFloat(text, number, 'f', -1, 64)
	}
	quoted, err := json.Marshal(value.Value)
	harness.Check(t, err)
	return append(text, quoted...)
}

func askServer(t *testing.T, server *apiServer, trials []*trial) {
	var workers sync.WaitGroup
	failures := make([]error, concurrentRequests)
	for worker := range concurrentRequests {
		workers.Go(func() {
			for i := worker; i < len(trials) && failures[worker] == nil; i += concurrentRequests {
				trials[i].server, failures[worker] = server.refusalOf(trials[i].route, trials[i].body)
			}
		})
	}
	workers.Wait()
	harness.Check(t, errors.Join(failures...))
}

// askKrmctl gives each resource a folder of its own, so that none is the duplicate of another.
func askKrmctl(t *testing.T, flags string, trials []*trial) {
	sh, byFile := newShell(t), map[string]*trial{}
	for i, tried := range trials {
		file := filepath.Join(strconv.Itoa(i), "resource.yaml")
		harness.Check(t, os.Mkdir(filepath.Join(sh.dir, filepath.Dir(file)), 0o700))
		sh.write(file, string(tried.body))
		byFile[file] = tried
	}
	var report struct {
		Findings []struct{ File, Severity, Message string }
	}
	output := sh.run(`krmctl check --kubernetes ` + verdictsRelease + ` -o json ` + flags + ` . || test $? = 1`)
	harness.Check(t, json.Unmarshal([]byte(output), &report))
	for _, finding := range report.Findings {
		if finding.Severity == "error" {
			byFile[filepath.Clean(finding.File)].krmctl = finding.Message
		}
	}
}
