package tree

import "sigs.k8s.io/kustomize/kyaml/yaml"

// RespelledInJSON returns the first number or boolean in n that JSON spells otherwise, such as 022 or yes, or nil.
func RespelledInJSON(n *yaml.Node) *yaml.Node {
	switch TypeOf(n) {
	case BoolType:
		if Spelling(n) != "true" && Spelling(n) != "false" {
			return n
		}
	case NumberType:
		if text, _ := JSONNumber(n); text != Spelling(n) {
			return n
		}
	case ListType:
		for _, element := range Elements(n) {
			if found := RespelledInJSON(element); found != nil {
				return found
			}
		}
	case MapType:
		for _, value := range Fields(n) {
			if found := RespelledInJSON(value); found != nil {
				return found
			}
		}
	}
	return nil
}
