package admission

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/memory"
	"github.com/krmd/krmd/service"
)

// mutate runs the steps on the object, and puts the patch and the warnings in the verdict.
func (h webhook) mutate(ctx context.Context, ticket *memory.Ticket, asked *request, verdict *response) error {
	// A Delete has no object. That of a subresource is of another kind, such as Scale, or only a part of it will be stored.
	if asked.Object.Kind() != '{' || asked.SubResource != "" {
		return nil
	}
	isUpdate := asked.Operation == "UPDATE"
	hasStored := isUpdate && asked.OldObject.Kind() == '{'
	if hasStored {
		// The two are compared as text, so white space must not count.
		if err := errors.Join(asked.Object.Compact(), asked.OldObject.Compact()); err != nil {
			return err
		}
		if passes, err := asked.onlyRemovesFinalizers(ticket); passes || err != nil {
			return err
		}
	}

	head, object := headOf(asked.Object), asked.Object
	var err error
	// The request for a Namespace has that Namespace's name as its namespace.
	takesNamespace := head.Metadata.Namespace == "" && asked.Namespace != "" && head.groupKind() != "/Namespace"
	if takesNamespace {
		object, err = withNamespace(object, asked.Namespace)
		if err != nil {
			return err
		}
	}
	if prefix := head.Metadata.GenerateName; head.Metadata.Name == "" && prefix != "" && len(prefix) <= longestName {
		h.steps, err = stepsForUnnamed(h.steps, prefix)
		if err != nil {
			return err
		}
	}
	edited, findings, err := h.run(ctx, ticket, object)
	if err != nil {
		return err
	}
	verdict.Warnings = h.warningsOf(findings)
	if bytes.Equal(edited, object) {
		return nil
	}

	change := versions{before: asked.Object, after: edited}
	if hasStored {
		change.stored = asked.OldObject
		change.frozen, err = h.frozenParts(ctx, ticket, asked, edited)
		if err != nil {
			return err
		}
	}
	patch, err := differ{ticket: ticket}.diff(change)
	if err != nil {
		return err
	}
	patch = slices.DeleteFunc(patch, func(op operation) bool {
		isGivenNamespace := takesNamespace && op.Path == "/metadata/namespace" && headOf(edited).Metadata.Namespace == asked.Namespace
		return isGivenNamespace || isUpdate && h.createOnly != "" && h.createOnly.Contains(op.Path)
	})
	if len(patch) == 0 {
		return nil
	}
	verdict.PatchType = "JSONPatch"
	verdict.Patch, err = json.Marshal(patch)
	return err
}

// run returns an object as the steps leave it. The result may only be read.
func (h webhook) run(ctx context.Context, ticket *memory.Ticket, object jsontext.Value) (jsontext.Value, []*krmdv1.Finding, error) {
	// The trees end with the run, so what comes after it can have their memory. Only what the object has gained stays.
	taken, gained := 0, 0
	defer func() { ticket.Reuse(max(0, taken-gained)) }()
	ctx = service.WithMemory(ctx, func(bytes int) error {
		err := ticket.Reserve(bytes)
		if err == nil {
			taken += bytes
		}
		return err
	})
	// As an item, the object is one resource whatever its kind is called.
	const prefix, suffix = `{"apiVersion":"config.kubernetes.io/v1","kind":"ResourceList","items":[`, `]}`
	list := &krmdv1.Document{Text: &krmdv1.Document_Json{Json: prefix + string(object) + suffix}}
	result, err := h.service.Run(ctx, &krmdv1.RunRequest{ResourceList: list, Steps: h.steps, Allow: h.allow, ForAdmission: true})
	if err != nil {
		return nil, nil, err
	}
	text := result.GetResourceList().GetJson()
	edited := call.AsBytes(text[len(prefix) : len(text)-len(suffix)])
	gained = max(0, len(edited)-len(object))
	return edited, result.GetFindings(), nil
}

// frozenParts returns the parts of an update that are immutable, and those that the steps would change yet again.
// The steps have run on the stored object, so without the latter each update would add one more argument or prefix.
func (h webhook) frozenParts(ctx context.Context, ticket *memory.Ticket, asked *request, edited jsontext.Value) (frozenParts, error) {
	parts, err := asked.immutableParts(ticket)
	if err != nil || !h.mayPileUp {
		return parts, err
	}
	again, _, err := h.run(ctx, ticket, edited)
	if denialIn(err) != nil {
		return parts, nil //nolint:nilerr // Steps that refuse their own result add nothing to it.
	}
	if err != nil {
		return nil, err
	}
	repeated, err := differ{ticket: ticket, entersLists: true}.diff(versions{before: edited, after: again})
	for _, op := range repeated {
		parts.add(op.Path)
	}
	return parts, err
}
