package krm

import (
	"cmp"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// KustomizeGroup is the API group of kustomize's own files.
const KustomizeGroup = "kustomize.config.k8s.io"

// KustomizationNames returns the names under which kustomize looks for its file in a folder.
func KustomizationNames() []string {
	return []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
}

// ImpliedByName returns the type that a file's name gives to a document with no header, or nil.
func ImpliedByName(name string) *ID {
	if !slices.Contains(KustomizationNames(), path.Base(name)) {
		return nil
	}
	return &ID{APIVersion: KustomizeGroup + "/v1beta1", Kind: "Kustomization"}
}

// Completed returns the header with what it lacks of an implied type. kustomize takes half a header too.
func (h Header) Completed(implied ID) Header {
	fitsGroup := h.APIVersion == "" || h.Group() == implied.Group()
	fitsKind := h.Kind == "" || h.Kind == implied.Kind
	if fitsGroup && fitsKind {
		h.APIVersion, h.Kind = cmp.Or(h.APIVersion, implied.APIVersion), cmp.Or(h.Kind, implied.Kind)
	}
	return h
}

// ClassifyAs is Classify for a file whose name implies a type. implied may be nil.
func ClassifyAs(root *yaml.Node, implied *ID) (Role, Header, error) {
	role, h, err := Classify(root)
	if err == nil || implied == nil || !tree.IsMap(root) || h.Completed(*implied) == h {
		return role, h, err
	}
	h, err = Identify(root)
	return ResourceRole, h.Completed(*implied), err
}
