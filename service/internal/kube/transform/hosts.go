package transform

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// serviceZone follows the namespace in the host name of a Service. The cluster's domain may come after it.
const serviceZone = ".svc"

// host holds the labels of a name such as web-0.web.shop.svc. Those that it lacks are empty.
type host struct{ pod, service, namespace string }

// inText follows the host names in a string. Ciphertext has no dots, and so none of them.
func (f follower) inText(n *yaml.Node) (*yaml.Node, error) {
	text := tree.Text(n)
	if !strings.Contains(text, serviceZone) {
		return n, nil
	}
	var revised strings.Builder
	for {
		before, after, found := strings.Cut(text, serviceZone)
		if !found {
			return f.revise(n, revised.String()+text)
		}
		if after == "" || !isInLabel(after[0]) {
			before = f.inHost(n, before)
		}
		revised.WriteString(before + serviceZone)
		text = after
	}
}

// inHost returns a text with the host at its end followed. That host lacks its zone.
func (f follower) inHost(at *yaml.Node, text string) string {
	var labels [3]string
	count := 0
	for rest, more := text, true; more && count < len(labels); count++ {
		label := lastLabel(rest)
		if label == "" {
			break
		}
		labels[len(labels)-1-count] = label
		rest, more = strings.CutSuffix(rest[:len(rest)-len(label)], ".")
	}
	if count == 0 {
		return text
	}
	moved := f.followHost(at, host{labels[0], labels[1], labels[2]})
	start := len(text) - len(strings.Join(labels[len(labels)-count:], "."))
	labels = [3]string{moved.pod, moved.service, moved.namespace}
	return text[:start] + strings.Join(labels[len(labels)-count:], ".")
}

func isInLabel(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_'
}

// lastLabel returns the label at the end of a text. That may be a variable: $X, $(X) or ${X}.
func lastLabel(text string) string {
	start := len(text)
	if strings.HasSuffix(text, ")") || strings.HasSuffix(text, "}") {
		start--
	}
	isBracketed := start < len(text)
	for start > 0 && isInLabel(text[start-1]) {
		start--
	}
	switch before := text[:start]; {
	case isBracketed && (strings.HasSuffix(before, "$(") || strings.HasSuffix(before, "${")):
		return text[start-len("${"):]
	case isBracketed:
		return ""
	case strings.HasSuffix(before, "$"):
		return text[start-len("$"):]
	}
	return text[start:]
}

func (f follower) followHost(at *yaml.Node, h host) host {
	kind, namespace := parseKind(service), h.namespace
	found, exists := f.plan.find(f.from, kind, namespace, h.service)
	if !exists && beginsWithPlaceholder(namespace) {
		// Such a variable nearly always holds the namespace of the pod that reads it.
		namespace = ""
		found, exists = f.plan.find(f.from, kind, namespace, h.service)
	}
	switch {
	case found.ambiguous:
		f.reportAmbiguous(at)
		return h
	case h.service == "" || beginsWithPlaceholder(h.service) && !exists:
		h.namespace = cmp.Or(f.plan.successorOf(h.namespace), h.namespace)
		return h
	case !exists && h != host{service: "kubernetes", namespace: "default"}:
		found.namespace = f.plan.former.namespaces[namespace]
	}
	h.pod, h.service = f.followPod(h.pod, namespace), cmp.Or(found.name, h.service)
	if namespace != "" {
		h.namespace = cmp.Or(found.namespace, h.namespace)
	}
	return h
}

// followPod returns the name of a pod such as web-0, which is that of its StatefulSet and a number.
func (f follower) followPod(pod, namespace string) string {
	dash := strings.LastIndexByte(pod, '-')
	if dash < 0 || !tree.IsDigits(pod[dash+1:]) {
		return pod
	}
	found, _ := f.plan.find(f.from, groupKind{"apps", "StatefulSet"}, namespace, pod[:dash])
	if found.ambiguous || found.name == "" {
		return pod
	}
	return found.name + pod[dash:]
}

// inDNSNames also follows the short forms web.shop and web. They could be any domain, unless the long form is listed too.
func (f follower) inDNSNames(list *yaml.Node) (*yaml.Node, error) {
	longForms := map[string]string{}
	for _, element := range tree.Elements(list) {
		if long, _, isService := strings.Cut(tree.Text(element), serviceZone); isService {
			longForms[long] = long
			longForms[long[:max(strings.LastIndexByte(long, '.'), 0)]] = long
		}
	}
	return f.eachElement(list, func(element *yaml.Node) (*yaml.Node, error) {
		short := tree.Text(element)
		long, isShort := longForms[short]
		if !isShort || short == "" {
			return f.inText(element)
		}
		followed := f.inHost(element, long)
		if short != long {
			followed = followed[:strings.LastIndexByte(followed, '.')]
		}
		return f.revise(element, followed)
	})
}
