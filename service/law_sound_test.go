package service_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// This law is that success is sound: nothing disappears from a folder that the call did not name, and nothing leaks.

// planned is a resource of a generated folder. Its comments, ciphertext and alias each have its number in them.
type planned struct {
	number           int
	file, kind, name string
	// tier is a label, which it may lack.
	tier      string
	encrypted bool
}

func (p planned) text() string {
	labels := "{}"
	if p.tier != "" {
		labels = "{tier: " + p.tier + "}"
	}
	body := "data:\n  key: @.value # @.note\n"
	switch {
	case p.encrypted:
		body = "data:\n  key: ENC[@.cipher]\nsops: {mac: m@, encrypted_regex: ^data$, age: [{recipient: " + appAgeKey + ", enc: k}]}\n"
	case p.kind == "Secret" && p.tier == "":
		body = "stringdata:\n  key: " + planted + "\n"
	case p.kind == "Widget":
		body = "spec:\n  port: &port 80\n  probe: *port # @.alias\n  parts:\n  - name: one\n  - name: two # @.part\n"
	}
	text := fmt.Sprintf("apiVersion: v1\nkind: %s\nmetadata: # @.self\n  name: %s\n  labels: %s\n%s", p.kind, p.name, labels, body)
	return strings.ReplaceAll(text, "@", fmt.Sprintf("r%d", p.number))
}

// marks returns the parts of its text that a call must name before it may take them away.
func (p planned) marks() []string {
	return regexp.MustCompile(`(\*port # )?r\d+\.\w+`).FindAllString(p.text(), -1)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func planFolder(random *rand.Rand) []planned {
	var all []planned
	for number := range 1 + random.IntN(6) {
		directory := pick(random, "dev/", "prod/")
		p := planned{
			number: number, file: directory + pick(random, "a.yaml", "b.yaml"),
			kind: pick(random, "ConfigMap", "Secret", "Widget"), name: pick(random, "x", "z"), tier: pick(random, "", "stable", "canary"),
		}
		if p.kind == "Secret" && random.IntN(2) == 0 {
			p.encrypted, p.file = true, fmt.Sprintf("%ssealed%d.yaml", directory, number)
		}
		isTwin := func(q planned) bool {
			return q.kind == p.kind && q.name == p.name && path.Dir(q.file) == path.Dir(p.file)
		}
		if !slices.ContainsFunc(all, isTwin) {
			all = append(all, p)
		}
	}
	return all
}

// plannedCall is a step, and what it names.
type plannedCall struct {
	step  string
	names func(p planned, mark string) bool
	// hides is whether no Secret's value may be in the clear in the files that it writes.
	hides bool
}

func planCall(random *rand.Rand, folder []planned) plannedCall {
	kind, name := pick(random, "ConfigMap", "Secret", "Widget"), pick(random, "x", "z")
	file := pick(random, "", "dev/a.yaml", "prod/new.yaml", "stage/new.yaml")
	isTwin := func(p planned, kind string) bool {
		twins := slices.DeleteFunc(slices.Clone(folder), func(q planned) bool { return q.kind != kind || q.name != name })
		return slices.Contains(twins, p) && (file == "" && len(twins) == 1 || path.Dir(p.file) == path.Dir(file))
	}
	valuesOf := func(kind string) func(planned, string) bool {
		return func(p planned, mark string) bool {
			return isTwin(p, kind) && (strings.HasSuffix(mark, ".value") || strings.HasSuffix(mark, ".cipher") || kind == "Secret" && strings.HasSuffix(mark, ".note"))
		}
	}
	nothing := func(planned, string) bool { return false }
	calls := []plannedCall{
		{step: "configMap: {name: NAME, data: {key: new}, filename: 'FILE'}", names: valuesOf("ConfigMap")},
		{step: "secret: {name: NAME, data: {key: " + planted + "}, filename: 'FILE'}", names: valuesOf("Secret"), hides: true},
		{step: "secret: {name: NAME, data: {key: new}, filename: 'FILE', ageRecipients: [" + appAgeKey + "]}", names: valuesOf("Secret")},
		{step: "encrypt: {ageRecipients: [" + appAgeKey + "]}", hides: true, names: func(p planned, mark string) bool {
			return p.kind == "Secret" && !p.encrypted && !strings.HasSuffix(mark, ".self")
		}},
		{step: "add: {resources: {apiVersion: v1, kind: KIND, metadata: {name: NAME}}, filename: 'FILE'}", names: nothing},
		{step: "add: {resources: {apiVersion: v1, kind: KIND, metadata: {name: NAME}}, filename: 'FILE', replace: true}", names: func(p planned, _ string) bool {
			return isTwin(p, kind) && !p.encrypted
		}},
		{step: "filter: {keep: {kind: KIND}}", names: func(p planned, _ string) bool {
			return p.kind != kind && slices.ContainsFunc(folder, func(q planned) bool { return q.kind == kind })
		}},
		{step: `filter: {keep: {where: "object.metadata.labels.tier != 'canary'"}}`, names: func(p planned, _ string) bool { return p.tier == "canary" }},
		{step: "rename: {selector: {kind: KIND, name: NAME, file: 'dev/*'}, name: x}", names: nothing},
		{step: "patch: {edits: [{selector: {name: NAME}, setFilename: {pattern: 'prod/{kind}.yaml'}}]}", names: nothing},
		{step: "patch: {edits: [{selector: {kind: Widget}, update: {path: spec.port, value: 81}}]}", names: nothing},
		{step: "patch: {edits: [{selector: {kind: Widget}, strategicMerge: {patch: {spec: {parts: [name: one]}}}}]}", names: nothing},
		{step: "patch: {edits: [{selector: {kind: Secret}, setLabels: {labels: {team: core}}}]}", names: nothing},
	}
	call := pick(random, calls...)
	call.step = strings.NewReplacer("KIND", kind, "NAME", name, "FILE", file).Replace(call.step)
	return call
}

// harmOf makes one random call, and says what is wrong with its result. It returns "" if nothing is, as after a refusal.
func harmOf(t *testing.T, seed uint64, allow ...string) (harm string, succeeded bool) {
	random := rand.New(rand.NewPCG(seed, 0))
	folder := planFolder(random)
	call := planCall(random, folder)
	before := map[string]string{}
	for _, p := range folder {
		before[p.file] += "---\n" + p.text()
	}
	request := &krmdv1.RunRequest{Files: filesOf(before), Steps: parseSteps(t, "["+call.step+"]"), Allow: allow}
	response, err := service.New(service.Limits{}).Run(t.Context(), request)
	if err != nil {
		return "", false
	}
	after := maps.Clone(before)
	for _, file := range response.GetFiles() {
		after[file.GetName()] = file.GetText()
	}
	harm = cmp.Or(lossIn(after, folder, call), duplicateIn(after), spoiltMACIn(after, folder))
	if harm != "" {
		harm = fmt.Sprintf("seed %d: %s: %s\nfrom %q\nto %q", seed, call.step, harm, before, after)
	}
	return harm, true
}

func lossIn(after map[string]string, folder []planned, call plannedCall) string {
	all := strings.Join(slices.Collect(maps.Values(after)), "")
	for _, p := range folder {
		for _, mark := range p.marks() {
			if !strings.Contains(all, mark) && !call.names(p, mark) {
				return mark + " is gone"
			}
		}
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(planted))
	if call.hides && (strings.Contains(all, encoded) || strings.HasPrefix(call.step, "encrypt") && strings.Contains(all, planted)) {
		return "a Secret is in the clear"
	}
	return ""
}

func duplicateIn(after map[string]string) string {
	seen := map[string]bool{}
	for file, text := range after {
		for _, header := range regexp.MustCompile(`kind: (\w+)\nmetadata:.*\n +name: "?(\w+)"?\n( +namespace)?`).FindAllStringSubmatch(text, -1) {
			key := path.Dir(file) + " " + strings.Join(header[1:], " ")
			if seen[key] {
				return key + " is there twice"
			}
			seen[key] = true
		}
	}
	return ""
}

// spoiltMACIn relies on the planned Secrets having a MAC of all the values in their files.
func spoiltMACIn(after map[string]string, folder []planned) string {
	for _, p := range folder {
		for file, text := range after {
			if p.encrypted && strings.Contains(text, fmt.Sprintf("r%d.cipher", p.number)) && strings.TrimPrefix(text, "---\n") != p.text() {
				return file + " no longer fits its MAC"
			}
		}
	}
	return ""
}

const soundCalls = 1500

func TestLawSuccessIsSound(t *testing.T) {
	successes := 0
	for seed := range uint64(soundCalls) {
		harm, succeeded := harmOf(t, seed)
		if harm != "" {
			t.Fatal(harm)
		}
		if succeeded {
			successes++
		}
	}
	if successes < soundCalls/3 {
		t.Errorf("only %d of %d calls succeeded, so the law says little", successes, soundCalls)
	}
}

func TestLawSuccessIsNotSoundWithoutAGuard(t *testing.T) {
	for _, code := range []string{"ALIASES_DETACHED", "DUPLICATE", "LIST_REPLACED", "NOT_ENCRYPTED", "REMOVED_ALL", "SOPS_MAC", "UNDECIDED"} {
		harm := ""
		for seed := uint64(0); seed < soundCalls && harm == ""; seed++ {
			harm, _ = harmOf(t, seed, code)
		}
		if harm == "" {
			t.Errorf("the law holds even if %s is allowed, so it does not test that guard", code)
		}
	}
}
