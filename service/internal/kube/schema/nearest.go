package schema

import (
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/spelling"
)

// nearestField returns the name of the field that is spelled most like a key, or "" if none is near.
func nearestField(b *budget.Budget, mapping *Type, key string) string {
	return spelling.Nearest(key, func(yield func(string) bool) {
		for _, field := range mapping.Fields() {
			if b.Err() != nil || !yield(field.Name) {
				return
			}
		}
	})
}
