// Package osm renders OSM's App model. It takes a model, variables and templates, and gives the files to commit.
//
// The whole model is read first, into KSUs, patterns and bricks. Then each pattern's
// templates are edited in their own text, and gathered into the files of their KSU.
package osm

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/mask"
	"github.com/krmd/krmd/service/internal/tree"
)

// operation is what the caller is about to do with the App.
type operation string

const (
	create operation = "create"
	update operation = "update"
	remove operation = "delete"
)

// renderer holds what the parts of one call share.
type renderer struct {
	// keyed is call with the private keys, if there are any. It never sees a template.
	call, keyed *pipeline.Call
	budget      *budget.Budget
	log         *fault.Log
	patches     *flux.Adder
	hasher      tree.Hasher
	// modelErr is the first fault in the model. Reading goes on after it with empty values, so that each field needs no check of its own.
	modelErr error
	// edits counts the bricks and their entries of hrset-values.
	edits int
	// usedSecret is whether a secret has been substituted. From then on any name might hold it, and so messages show none.
	usedSecret atomic.Bool
	// locationsOnly is whether the call is to say no more than which folders the model names.
	locationsOnly bool
	// isJSON is whether the model that is being read is JSON, where every placeholder has quotes.
	isJSON bool
	// skipped holds the paths of the files under a source that are not rendered.
	skipped map[string]bool
	// written holds the resources of all the KSUs.
	written map[placed]origin
	// writtenKeys holds the keys that the model had before any pass. These hold no secret.
	writtenKeys map[string]bool
}

// FileReader returns the templates and the present output, given the folders that a model names.
type FileReader func(locations *krmdv1.RenderAppResponse) (map[string]string, error)

// Render answers a request, but for its warnings and findings, which go to the call's log.
func Render(c, keyed *pipeline.Call, req *krmdv1.RenderAppRequest, read FileReader) (*krmdv1.RenderAppResponse, error) {
	c.KnowsKindsOfPlain = true
	r := &renderer{
		call: c, keyed: keyed, budget: c.Budget, log: c.Log, patches: flux.NewAdder(c.Budget), hasher: tree.NewHasher(c.Budget),
		locationsOnly: req.GetLocationsOnly(), skipped: map[string]bool{}, written: map[placed]origin{},
	}
	response, err := r.render(req, read)
	if r.usedSecret.Load() {
		r.log.ForgetNames()
		err = fault.Amend(err, forgetNames)
	}
	return response, err
}

// forgetNames takes the resource, and the keys of a template, out of an error. It keeps its reason and its line.
func forgetNames(e *apierror.Error) {
	e.Resource, e.APIVersion = "", ""
	if e.File != "" && e.Path != "" {
		e.Path = ""
		e.Message = fmt.Sprintf("a field here draws %s; its path is not shown, since a key may hold a secret", e.Reason)
	}
}

func (r *renderer) render(req *krmdv1.RenderAppRequest, read FileReader) (*krmdv1.RenderAppResponse, error) {
	op := cmp.Or(operation(req.GetOperation()), create)
	if op != create && op != update && op != remove {
		return nil, fault.Request("operation must be create, update or delete")
	}
	variables, err := r.readVariables(req)
	if err != nil {
		return nil, err
	}
	former, err := r.readPreviousModel(req.GetPreviousModel(), variables, op)
	if err != nil {
		return nil, err
	}
	ksus, err := r.readModel(req.GetModel(), variables, op)
	if err != nil {
		return nil, err
	}
	response, err := locate(slices.Concat(ksus, former), op)
	if err != nil || req.GetLocationsOnly() {
		return response, err
	}
	texts, err := read(response)
	if err != nil || op == remove {
		return response, err
	}
	files, err := indexFiles(texts)
	if err != nil {
		return nil, err
	}
	if err := r.findTemplates(ksus, files); err != nil {
		return nil, err
	}
	outputs, err := r.renderAll(ksus, former, files)
	if err != nil {
		return nil, err
	}
	if err := r.write(outputs, response); err != nil {
		return nil, err
	}
	return response, r.checkReplacement(outputs, response)
}

// shown returns a name as a message may show it.
func (r *renderer) shown(name string) string {
	if r.usedSecret.Load() && !r.writtenKeys[name] {
		return mask.Stars
	}
	return name
}
