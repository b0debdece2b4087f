package pipeline

import (
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// EditEach applies an action to every resource of a list, with the rules that hold for the actions of a step. It fits what the action writes to its field.
func (c *Call) EditEach(list *document.List, change edit.Action) error {
	a := onTree(change)
	a.fitType = true
	_, err := c.editingStep(inTotal, a).Run(list)
	return err
}

// Encrypt encrypts every Secret of a list, as the step of that name does.
func (c *Call) Encrypt(list *document.List, recipients sops.Recipients) error {
	all, err := c.selector(nil)
	if err != nil {
		return err
	}
	_, err = c.guarded(c.encrypting(all, forAll(recipients))).Run(list)
	return c.ExplainLock(err)
}
