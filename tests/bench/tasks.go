package main

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/workload"
)

// task is one job, written in the form that each contestant takes.
type task struct {
	request proto.Message
	kyaml   kio.FilterFunc
	nu, yq  string
}

func withKyaml(text string, filter kio.Filter) (string, error) {
	var out strings.Builder
	rw := &kio.ByteReadWriter{Reader: strings.NewReader(text), Writer: &out, OmitReaderAnnotations: true, KeepReaderAnnotations: true}
	nodes, err := rw.Read()
	if err != nil {
		return "", err
	}
	nodes, err = filter.Filter(nodes)
	if err != nil {
		return "", err
	}
	err = rw.Write(nodes)
	return out.String(), err
}

// onEach applies each chain of filters to the resources of a kind, and of a name if one is given.
func onEach(kind, name string, chains func() [][]yaml.Filter) kio.FilterFunc {
	return func(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
		for _, node := range nodes {
			if node.GetKind() != kind || name != "" && node.GetName() != name {
				continue
			}
			for _, chain := range chains() {
				if err := node.PipeE(chain...); err != nil {
					return nil, err
				}
			}
		}
		return nodes, nil
	}
}

func set(value string, path ...string) []yaml.Filter {
	last := len(path) - 1
	scalar := yaml.NewScalarRNode(value)
	// Without its tag, kyaml quotes such a value in a new field.
	scalar.YNode().Tag = map[string]string{"true": yaml.NodeTagBool, "7": yaml.NodeTagInt}[value]
	return []yaml.Filter{yaml.LookupCreate(yaml.MappingNode, path[:last]...), yaml.SetField(path[last], scalar)}
}

// oneEdit sets the replicas of one Deployment.
func oneEdit(l list) task {
	deployment := "app-00002"
	if l.real {
		deployment = "frontend"
	}
	edits := client.For(&krmdv1.Selector{Kind: "Deployment", Name: deployment}, client.Upsert("$.spec.replicas", 7))
	return task{
		request: &krmdv1.PatchRequest{ResourceList: l.document(), Edits: edits},
		kyaml:   onEach("Deployment", deployment, func() [][]yaml.Filter { return [][]yaml.Filter{set("7", "spec", "replicas")} }),
		yq:      fmt.Sprintf(`(.items[] | select(.kind == "Deployment" and .metadata.name == %q)).spec.replicas = 7`, deployment),
	}
}

// lenientEdits returns those of ten-edits.json in a form that suits any resource: none requires a key to be present or absent.
func lenientEdits() []*krmdv1.Edit {
	edits := workload.TenEdits()
	for _, edit := range edits {
		switch action := edit.GetAction().(type) {
		case *krmdv1.Edit_Update:
			edit.Action = &krmdv1.Edit_Upsert{Upsert: &krmdv1.Upsert{Path: action.Update.GetPath(), Value: action.Update.GetValue()}}
		case *krmdv1.Edit_Insert:
			edit.Action = &krmdv1.Edit_Upsert{Upsert: &krmdv1.Upsert{Path: action.Insert.GetPath(), Value: action.Insert.GetValue()}}
		case *krmdv1.Edit_Reject:
			action.Reject.Path += "?"
		}
	}
	return edits
}

// tenEditsOnAll makes ten edits that are right for every kind. Only krmd has a form of it.
func tenEditsOnAll(l list) task {
	edits := []*krmdv1.Edit{
		client.Upsert("metadata.labels.team", "core"),
		client.Upsert("metadata.labels.environment", "prod"),
		client.Upsert("metadata.labels.region", "eu-central"),
		client.Upsert(`metadata.labels["app.kubernetes.io/name"]`, "shop"),
		client.Upsert(`metadata.labels["app.kubernetes.io/managed-by"]`, "osm"),
		client.Upsert("metadata.annotations.owner", "core@example.com"),
		client.Upsert("metadata.annotations.revision", "7"),
		client.Append("metadata.finalizers", "example.com/audit"),
		client.Reject("metadata.creationTimestamp?"),
		client.SetFilename("apps.yaml"),
	}
	return task{request: &krmdv1.PatchRequest{ResourceList: l.document(), Edits: edits}}
}

// tenEdits makes the edits of ten-edits.json on each Kustomization.
func tenEdits(l list) task {
	edits, update, insert, optional := workload.TenEdits(), "update", "insert", ""
	if l.real {
		edits, update, insert, optional = lenientEdits(), "upsert", "upsert", "?"
	}
	const path = "config.kubernetes.io/path"
	return task{
		request: &krmdv1.PatchRequest{ResourceList: l.document(), Edits: edits},
		kyaml: onEach("Kustomization", "", func() [][]yaml.Filter {
			return [][]yaml.Filter{
				set("./x", "spec", "path"), set("true", "spec", "wait"), set("true", "spec", "prune"), set("prod", "spec", "targetNamespace"),
				set("1h", "spec", "interval"), set("1m", "spec", "retryInterval"),
				{yaml.LookupCreate(yaml.SequenceNode, "spec", "components"), yaml.Append(yaml.NewScalarRNode("../monitoring").YNode())},
				set("core", "metadata", "labels", "team"), {yaml.Lookup("spec"), yaml.Clear("postBuild")},
				set("apps.yaml", "metadata", "annotations", path), set("apps.yaml", "metadata", "annotations", "internal."+path),
			}
		}),
		nu: strings.Join([]string{
			"resource " + update + " key $.spec.path ./x", "resource upsert key $.spec.wait true", "resource upsert key $.spec.prune true",
			"resource upsert key $.spec.targetNamespace prod", "resource " + update + ` key $.spec.interval "1h"`,
			"resource " + insert + ` key $.spec.retryInterval "1m"`, "list append item $.spec.components ../monitoring",
			"resource upsert key $.metadata.labels.team core", "resource reject key $.spec.postBuild" + optional, "resource filename set apps.yaml",
		}, ` "" Kustomization | `) + ` "" Kustomization`,
		yq: `(.items[] | select(.kind == "Kustomization")) |= (.spec.path = "./x" | .spec.wait = true | .spec.prune = true |
			.spec.targetNamespace = "prod" | .spec.interval = "1h" | .spec.retryInterval = "1m" | .spec.components += ["../monitoring"] |
			.metadata.labels.team = "core" | del(.spec.postBuild) | .metadata.annotations."` + path + `" = "apps.yaml" |
			.metadata.annotations."internal.` + path + `" = "apps.yaml")`,
	}
}

// inSteps makes the edits of a task in a call of Run, with the given number in each step. Only krmd has a form of it.
func inSteps(editsPerStep int, taskFor func(list) task) func(list) task {
	return func(l list) task {
		request := &krmdv1.RunRequest{ResourceList: l.document()}
		for edits := range slices.Chunk(taskFor(l).request.(*krmdv1.PatchRequest).GetEdits(), editsPerStep) {
			request.Steps = append(request.Steps, &krmdv1.Step{Action: &krmdv1.Step_Patch{Patch: &krmdv1.PatchStep{Edits: edits}}})
		}
		return task{request: request}
	}
}

// sorting puts three kinds first and the others after them by kind. Every contestant that sorts can express that order.
func sorting(l list) task {
	kinds := []string{"ConfigMap", "Service", "Deployment"}
	return task{
		request: &krmdv1.SortRequest{ResourceList: l.document(), Kinds: kinds},
		kyaml: func(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
			keys := make(map[*yaml.RNode]string, len(nodes))
			for _, node := range nodes {
				keys[node] = node.GetKind()
				if rank := slices.Index(kinds, keys[node]); rank >= 0 {
					keys[node] = fmt.Sprint(rank)
				}
			}
			slices.SortStableFunc(nodes, func(a, b *yaml.RNode) int { return strings.Compare(keys[a], keys[b]) })
			return nodes, nil
		},
		yq: `.items |= sort_by(.kind | sub("^ConfigMap$", "#0") | sub("^Service$", "#1") | sub("^Deployment$", "#2"))`,
	}
}

func filtering(l list) task {
	return task{
		request: &krmdv1.FilterRequest{ResourceList: l.document(), Mode: &krmdv1.FilterRequest_Keep{Keep: &krmdv1.Selector{Kind: "Service"}}},
		kyaml: func(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
			return slices.DeleteFunc(nodes, func(node *yaml.RNode) bool { return node.GetKind() != "Service" }), nil
		},
		yq: `.items |= map(select(.kind == "Service"))`,
	}
}

// gettingImages finds every image. krmd's search stays out of the schemas of definitions, so yq has to leave those out too.
func gettingImages(l list) task {
	return task{
		request: &krmdv1.GetRequest{ResourceList: l.document(), Path: "..image"},
		yq:      `[.items[] | select(.kind != "CustomResourceDefinition") | .. | select(key == "image")]`,
	}
}
