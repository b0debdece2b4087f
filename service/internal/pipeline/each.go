package pipeline

import (
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// EditEach applies an action to every resource of a list, with the rules that hold for the actions of a step.
func (c *Call) EditEach(list *document.List, change edit.Action) error {
	_, err := c.editingStep(inTotal, onTree(change)).Run(list)
	return err
}
