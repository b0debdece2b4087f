package aerospike

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/aerospike/profile"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// In a configuration, unlike in the rest of the resource, a key that holds null is present.

// required applies rules to a mapping that has to be there.
func required(o *profile.Object, key string, rules func(*profile.Object)) {
	o.Require(key, tree.MapType)
	o.In(key, rules)
}

// config applies the rules of a server configuration. rackID is nil for the global one.
func (c cluster) config(config *profile.Object, rackID *yaml.Node) {
	c.namespaces(config, rackID)
	if config.Get("service") == nil {
		config.Set("service", tree.Map())
	}
	required(config, "service", func(service *profile.Object) {
		service.Pin("node-id", tree.String("ENV_NODE_ID"), "ENV_NODE_ID")
		service.Pin("cluster-name", tree.String(c.name), "the resource's name")
	})
	required(config, "network", func(network *profile.Object) {
		required(network, "service", c.ports)
		required(network, "heartbeat", func(heartbeat *profile.Object) { heartbeat.Pin("mode", tree.String("mesh"), "mesh") })
		if network.Get("fabric") == nil {
			network.Deny("fabric", "is missing; add it with the fabric's port")
		}
		if c.operator == Operator4 && network.Get("admin") != nil {
			network.Require("admin", tree.MapType)
		}
		network.In("service", c.clientAuthentication)
	})
	logging(config)
	if config.Get("security") != nil {
		required(config, "security", func(security *profile.Object) {
			// A rack's copy is accounted for as a whole.
			if rackID == nil {
				security.Charge(security.Get("ldap"))
			}
			security.Change("ldap", func(ldap *yaml.Node) (*yaml.Node, error) { return escapePlaceholders(ldap), nil })
		})
	}
}

func (c cluster) namespaces(config *profile.Object, rackID *yaml.Node) {
	if len(tree.Elements(config.Require("namespaces", tree.ListType))) == 0 {
		config.Deny("namespaces", "is empty; it needs at least one namespace")
	}
	config.Each("namespaces", func(namespace *profile.Object) {
		name := namespace.Get("name")
		switch {
		case !tree.IsMap(namespace.Node()):
			namespace.Deny("", "is null; it must be a mapping")
		case tree.TypeOf(name) != tree.StringType:
		case rackID == nil || !c.rackAware[tree.Text(name)]:
			namespace.Remove("rack-id")
		case tree.Equal(namespace.Get("rack-id"), tree.Int(defaultRackID)):
			namespace.Set("rack-id", rackID)
		default:
			namespace.Pin("rack-id", rackID, "the rack's id")
		}
	})
}

func (c cluster) ports(service *profile.Object) {
	has := func(key string, kind tree.Type) bool {
		return service.Get(key) != nil && service.Require(key, kind) != nil
	}
	plain := has("port", tree.NumberType)
	secure := has("tls-name", tree.StringType) && has("tls-port", tree.NumberType) && service.Text("tls-name") != ""
	c.pinAccess(service, "", plain)
	c.pinAccess(service, "tls-", secure)
}

func (c cluster) pinAccess(service *profile.Object, prefix string, listens bool) {
	if listens && c.operator == Operator4 {
		// The operator cuts a port to 32 bits, and then refuses the difference.
		if port := service.Int(prefix + "port"); port < math.MinInt32 || port > math.MaxInt32 {
			service.Deny(prefix+"port", "must fit in 32 bits")
		}
	}
	for _, access := range []string{prefix + "access", prefix + "alternate-access"} {
		if !listens {
			service.Remove(access+"-port", access+"-addresses")
			continue
		}
		placeholder := "<" + access + "-address>"
		service.Pin(access+"-port", tree.Int(service.Int(prefix+"port")), "equal to "+prefix+"port")
		service.Pin(access+"-addresses", tree.List(tree.String(placeholder)), "["+placeholder+"]")
	}
}

func (c cluster) clientAuthentication(service *profile.Object) {
	const key = "tls-authenticate-client"
	switch given := service.Get(key); {
	case given == nil && service.Get("tls-name") != nil:
		service.Set(key, tree.String("any"))
	case tree.IsList(given) && c.clientName != "":
		service.Change(key, edit.AppendUnique(service.Budget(), tree.String(c.clientName)))
	}
}

func logging(config *profile.Object) {
	const key = "logging"
	if config.Get(key) != nil {
		for i, sink := range tree.Elements(config.Require(key, tree.ListType)) {
			if !tree.IsMap(sink) {
				config.Deny(key, fmt.Sprintf("has %s as element %d; each must be a mapping", tree.TypeOf(sink), i))
			}
			if tree.Text(tree.Get(sink, "name")) == "console" {
				return
			}
		}
	}
	console := tree.Map(tree.F("name", tree.String("console")), tree.F("any", tree.String("info")))
	config.Change(key, edit.Append(console))
}

// escapePlaceholders hides LDAP's ${un} and ${dn} from the server's own substitution, in keys and strings.
func escapePlaceholders(n *yaml.Node) *yaml.Node {
	if n == nil || tree.IsScalar(n) {
		text := tree.Text(n)
		escaped := strings.ReplaceAll(strings.ReplaceAll(text, "${un}", "$${_DNE}{un}"), "${dn}", "$${_DNE}{dn}")
		if escaped == text {
			return n
		}
		return tree.InPlaceOf(n, tree.String(escaped))
	}
	before := tree.Children(n)
	after := make([]*yaml.Node, len(before))
	for i, child := range before {
		after[i] = escapePlaceholders(child)
	}
	if slices.Equal(before, after) {
		return n
	}
	if tree.IsMap(n) {
		after = withoutCollisions(before, after)
	}
	return tree.WithContent(n, after)
}

// withoutCollisions drops a key that was escaped already if another became the same: that one is the rack's.
func withoutCollisions(before, after []*yaml.Node) []*yaml.Node {
	renamed := map[string]bool{}
	for i := 0; i < len(after); i += 2 {
		if after[i] != before[i] {
			renamed[after[i].Value] = true
		}
	}
	var pairs []*yaml.Node
	for i := 0; i < len(after); i += 2 {
		if after[i] != before[i] || !renamed[tree.Spelling(after[i])] {
			pairs = append(pairs, after[i], after[i+1])
		}
	}
	return pairs
}
