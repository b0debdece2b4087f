package admission

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/krmd/krmd/server/internal/memory"
)

// deletion is what an object says about its own end.
type deletion struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		DeletionTimestamp string   `json:"deletionTimestamp"`
		Finalizers        []string `json:"finalizers"`
	} `json:"metadata"`
}

// namespaceSpec holds the second list of finalizers that only a Namespace has.
type namespaceSpec struct {
	Spec struct {
		Finalizers []string `json:"finalizers"`
	} `json:"spec"`
}

// onlyRemovesFinalizers reports whether a request does no more than let an object that is being deleted go.
// If a policy could deny that, an object that is older than the policy would stay forever.
func (r *request) onlyRemovesFinalizers(ticket *memory.Ticket) (bool, error) {
	if !r.removesFinalizers() {
		return false, nil
	}
	isNamespace := headOf(r.OldObject).groupKind() == "/Namespace"
	changes, err := differ{ticket: ticket}.diff(versions{before: r.OldObject, after: r.Object})
	isOtherChange := func(change operation) bool {
		isFinalizers := change.Path == "/metadata/finalizers" || isNamespace && change.Path == "/spec/finalizers"
		return !isFinalizers && !isKeptByAPIServer(change.Path)
	}
	return !slices.ContainsFunc(changes, isOtherChange), err
}

// removesFinalizers reports whether an update takes finalizers from an object that is being deleted, and adds none.
func (r *request) removesFinalizers() bool {
	var old, current deletion
	if decode(r.OldObject, &old) != nil || old.Metadata.DeletionTimestamp == "" {
		return false
	}
	if decode(r.Object, &current) != nil {
		return false
	}
	var oldSpec, currentSpec namespaceSpec
	isNamespace := old.APIVersion == "v1" && old.Kind == "Namespace"
	if isNamespace && (decode(r.OldObject, &oldSpec) != nil || decode(r.Object, &currentSpec) != nil) {
		return false
	}
	if !isSubset(current.Metadata.Finalizers, old.Metadata.Finalizers) || !isSubset(currentSpec.Spec.Finalizers, oldSpec.Spec.Finalizers) {
		return false
	}
	return len(current.Metadata.Finalizers)+len(currentSpec.Spec.Finalizers) < len(old.Metadata.Finalizers)+len(oldSpec.Spec.Finalizers)
}

// isKeptByAPIServer reports whether a field may differ without the client having changed the object. The API server
// updates managedFields before it calls a webhook. It fills in or checks the others afterwards, so a PUT may leave them out.
func isKeptByAPIServer(path jsontext.Pointer) bool {
	return path.Parent() == "/metadata" && slices.Contains([]string{
		"managedFields", "resourceVersion", "generation", "uid", "selfLink",
		"creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds",
	}, path.LastToken())
}

func isSubset(part, whole []string) bool {
	sorted := slices.Sorted(slices.Values(whole))
	return !slices.ContainsFunc(part, func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return !found
	})
}
