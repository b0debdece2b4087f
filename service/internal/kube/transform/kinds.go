package transform

import (
	"strings"

	"github.com/krmd/krmd/service/internal/kube/krm"
)

const rbacGroup = "rbac.authorization.k8s.io"

// groupKind is a kind, whatever its version.
type groupKind struct{ group, kind string }

// parseKind reads a kind as kubectl spells it, such as Deployment.apps or Secret.
func parseKind(text string) groupKind {
	kind, group, _ := strings.Cut(text, ".")
	return groupKind{group, kind}
}

func kindOf(id krm.ID) groupKind { return currentKind(id.Group(), id.Kind) }

// currentKind gives a kind of the former group extensions the group that it has today.
func currentKind(group, kind string) groupKind {
	switch {
	case group != "extensions":
		return groupKind{group, kind}
	case kind == "Ingress" || kind == "NetworkPolicy":
		return groupKind{"networking.k8s.io", kind}
	}
	return groupKind{"apps", kind}
}

func helmRelease() groupKind { return groupKind{"helm.toolkit.fluxcd.io", "HelmRelease"} }

func (k groupKind) isNamespace() bool { return k == groupKind{"", "Namespace"} }

func (k groupKind) isDefinition() bool {
	return k == groupKind{"apiextensions.k8s.io", "CustomResourceDefinition"}
}

// MayHavePods is false for a CustomResourceDefinition, in which containers are only described.
func MayHavePods(id krm.ID) bool { return !kindOf(id).isDefinition() }
