// Package workload makes the lists that benchmarks and load tests send.
package workload

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

var (
	//go:embed app.yaml
	app string
	//go:embed ten-edits.json
	tenEdits string
)

const listHeader = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n"

// YAML returns a ResourceList of applications with four resources each.
func YAML(resources int) string {
	_, items, _ := strings.Cut(app, "\n")
	var list strings.Builder
	list.WriteString(listHeader)
	for i := range resources / 4 {
		list.WriteString(strings.NewReplacer("@APP@", fmt.Sprintf("%05d", i), "@TENANT@", fmt.Sprint(i%20)).Replace(items))
	}
	return list.String()
}

// OfSize returns such a list of about the given size.
func OfSize(bytes int) string {
	const sample = 400
	bytesPerResource := len(YAML(sample)) / sample
	return YAML(bytes / bytesPerResource)
}

// SmallDeployments returns a ResourceList of about the given size, made of Deployments of about 100 bytes each.
func SmallDeployments(bytes int) string {
	var list strings.Builder
	list.WriteString(listHeader)
	for i := 0; list.Len() < bytes; i++ {
		fmt.Fprintf(&list, "- apiVersion: apps/v1\n  kind: Deployment\n  metadata:\n    name: app-%d\n  spec:\n    replicas: 1\n", i)
	}
	return list.String()
}

// SmallConfigMaps returns a ResourceList of about the given size, made of ConfigMaps of 150 bytes each.
func SmallConfigMaps(bytes int) string {
	const item = "- apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: settings-%06d\n    namespace: tenant-%02d\n  data:\n    LOG_LEVEL: info\n    REGION: eu-central1\n"
	var list strings.Builder
	list.WriteString(listHeader)
	for i := 0; list.Len() < bytes; i++ {
		fmt.Fprintf(&list, item, i, i%20)
	}
	return list.String()
}

// AsJSON returns a list as compact JSON.
func AsJSON(list string) string {
	text, err := service.New(service.Limits{}).ToJSON(context.Background(), list)
	if err != nil {
		panic(err)
	}
	return text
}

// TenEdits returns what OSM typically does to each Kustomization.
func TenEdits() []*krmdv1.Edit {
	request := &krmdv1.PatchRequest{}
	if err := restjson.Unmarshal([]byte(`{"edits":`+tenEdits+`}`), request); err != nil {
		panic(err)
	}
	return request.GetEdits()
}
