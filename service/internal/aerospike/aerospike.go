// Package aerospike fills in an AerospikeCluster as the Aerospike Kubernetes Operator does.
package aerospike

import (
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/aerospike/profile"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	defaultRackID = 0
	versionLabel  = "aerospike.com/api-version"
	configKey     = "aerospikeConfig"
)

// Operator is a release of the operator. The releases share all rules but those that test it.
type Operator int

const (
	// Operator3 is release 3.4.1.
	Operator3 Operator = iota
	// Operator4 is release 4.5.0, with the defaults that moved from its webhook into its CRD.
	Operator4
)

// Profile returns the operator's defaulting rules.
func (operator Operator) Profile() profile.Profile {
	return profile.Profile{APIVersion: "asdb.aerospike.com/v1", Kind: "AerospikeCluster", Rules: operator.defaultCluster}
}

// cluster is what the rules need to know of the resource as a whole.
type cluster struct {
	operator        Operator
	name, namespace string
	// clientName is the operator's own TLS name.
	clientName string
	// rackAware holds the Aerospike namespaces that get a rack-id.
	rackAware map[string]bool
}

func (operator Operator) defaultCluster(resource *profile.Object) {
	metadata, given := resource.Peek("metadata"), resource.Peek("spec")
	c := cluster{
		operator:   operator,
		name:       metadata.Text("name"),
		namespace:  metadata.Text("namespace"),
		clientName: given.Peek("operatorClientCert").Text("tlsClientName"),
		rackAware:  map[string]bool{},
	}
	for _, name := range given.Peek("rackConfig").Texts("namespaces") {
		c.rackAware[name] = true
	}
	if c.name == "" {
		resource.Warn("it has no name, so cluster-name is pinned to the empty string and a later pass will be denied")
	}

	resource.In("spec", func(spec *profile.Object) {
		c.disruptionBudget(spec)
		spec.In("aerospikeNetworkPolicy", c.networkPolicy)
		spec.Ensure("storage", storage)
		spec.In("rackConfig", defaultRack)
		spec.Require(configKey, tree.MapType)
		spec.In(configKey, func(config *profile.Object) { c.config(config, nil) })
		spec.In("rackConfig", func(rackConfig *profile.Object) {
			rackConfig.Each("racks", func(rack *profile.Object) { c.rack(spec, rack) })
		})
		spec.In("podSpec", podSpec)
		spec.In("validationPolicy", c.validationPolicy)
		spec.MapTexts("rosterNodeBlockList", func(id string) string { return strings.TrimLeft(strings.ToUpper(id), "0") })
	})
	resource.In("metadata", func(metadata *profile.Object) {
		metadata.In("labels", func(labels *profile.Object) {
			if labels.Get(versionLabel) == nil {
				labels.Set(versionLabel, tree.String("v1"))
			}
		})
	})
}

func (c cluster) disruptionBudget(spec *profile.Object) {
	given := spec.Typed("maxUnavailable", tree.NumberType, tree.StringType)
	if tree.TypeOf(given) == tree.NumberType {
		spec.Int("maxUnavailable")
	}
	switch disabled := spec.Flag("disablePDB"); {
	case disabled && c.operator == Operator4:
		spec.Remove("maxUnavailable")
	case !disabled && given == nil:
		spec.Default("maxUnavailable", tree.Int(1))
	}
}

func (c cluster) validationPolicy(policy *profile.Object) {
	policy.Default("skipWorkDirValidate", tree.Bool(false))
	// Later releases deprecate this field, but still accept one that is given.
	if c.operator == Operator3 {
		policy.Default("skipXdrDlogFileValidate", tree.Bool(false))
	}
}

func (c cluster) networkPolicy(policy *profile.Object) {
	for _, access := range [][2]string{
		{"access", "hostInternal"}, {"alternateAccess", "hostExternal"},
		{"tlsAccess", "hostInternal"}, {"tlsAlternateAccess", "hostExternal"},
	} {
		if policy.Text(access[0]) == "" {
			policy.Set(access[0], tree.String(access[1]))
		}
	}
	unqualified := false
	for _, use := range []string{"Access", "AlternateAccess", "TLSAccess", "TLSAlternateAccess", "Fabric", "TLSFabric"} {
		policy.MapTexts("custom"+use+"NetworkNames", func(name string) string {
			name = strings.TrimSpace(name)
			if strings.Contains(name, "/") {
				return name
			}
			unqualified = true
			return c.namespace + "/" + name
		})
	}
	if unqualified && c.namespace == "" {
		policy.Warn("it has no namespace, so its custom network names now start with a bare /, which no later pass repairs")
	}
}

func defaultRack(rackConfig *profile.Object) {
	count := len(tree.Elements(rackConfig.Typed("racks", tree.ListType)))
	if count == 0 {
		rackConfig.Set("racks", tree.List(tree.Map()))
	}
	rackConfig.Each("racks", func(rack *profile.Object) {
		if rack.Int("id") != defaultRackID {
			return
		}
		rack.Default("id", tree.Int(defaultRackID))
		describe(rack)
		const reserved = "the id 0 is reserved for the default rack; give this rack an id from 1"
		if count > 1 {
			rack.Deny("id", "cannot stand beside other racks: "+reserved)
		}
		for _, key := range []string{"zone", "region", "rackLabel", "nodeName"} {
			if rack.Text(key) != "" {
				rack.Deny(key, "cannot be set: "+reserved)
			}
		}
		for _, key := range []string{configKey, "storage", "podSpec"} {
			if rack.Typed(key, tree.MapType) != nil {
				rack.Deny(key, "cannot be set: "+reserved)
			}
		}
	})
}

func describe(rack *profile.Object) { rack.Describe(fmt.Sprintf("rack %d", rack.Int("id"))) }

// ownOrGlobal returns a rack's own setting or else the cluster's. The two are never merged.
func ownOrGlobal(spec, rack *profile.Object, key string) *profile.Object {
	if own := rack.Peek(key); own.Node() != nil {
		return own
	}
	return spec.Peek(key)
}

func (c cluster) rack(spec, rack *profile.Object) {
	describe(rack)

	effective := ownOrGlobal(spec, rack, "storage")
	rack.Charge(effective.Node())
	storage(effective)
	rack.Set("effectiveStorage", effective.Node())
	rack.In("storage", func(own *profile.Object) {
		// The operator's copy shares the list of volumes, so they get their effective values here too.
		if own.Typed("volumes", tree.ListType) != nil {
			own.Set("volumes", effective.Get("volumes"))
		}
	})

	global, own := spec.Get(configKey), rack.Peek(configKey)
	rack.Charge(global, own.Node())
	if own.Node() != nil {
		global = mergeMappings(own, global)
	}
	config := rack.Detached(configKey, global)
	c.config(config, tree.Int(rack.Int("id")))
	rack.Set("effectiveAerospikeConfig", config.Node())

	scheduling(ownOrGlobal(spec, rack, "podSpec"), rack)
}

func scheduling(source, rack *profile.Object) {
	const key = "effectivePodSpec"
	ifFilled := func(n *yaml.Node) *yaml.Node {
		if n == nil || len(tree.Resolve(n).Content) == 0 {
			return nil
		}
		return n
	}
	effective := tree.Map(
		tree.F("affinity", source.Typed("affinity", tree.MapType)),
		tree.F("tolerations", ifFilled(source.Typed("tolerations", tree.ListType))),
		tree.F("nodeSelector", ifFilled(source.Typed("nodeSelector", tree.MapType))))
	if ifFilled(effective) != nil {
		rack.Charge(effective)
		rack.Set(key, effective)
	} else if ifFilled(rack.Typed(key, tree.MapType)) != nil {
		rack.Remove(key)
	}
}

func podSpec(pod *profile.Object) {
	policy := tree.String("ClusterFirst")
	if pod.Flag("hostNetwork") {
		policy = tree.String("ClusterFirstWithHostNet")
	}
	if given := pod.Typed("dnsPolicy", tree.StringType); given != nil {
		policy = given
	}
	setEffective(pod, "effectiveDNSPolicy", policy)
	pod.In("securityContext", func(security *profile.Object) {
		security.Int("fsGroup")
		security.Default("fsGroup", tree.Int(0))
	})
}

// setEffective writes a computed scalar. The operator never writes false or "", but clears a stale value.
func setEffective(o *profile.Object, key string, value *yaml.Node) {
	isSet := func(n *yaml.Node) bool { return tree.IsTrue(n) || tree.Text(n) != "" }
	if stale := o.Typed(key, tree.TypeOf(value)); isSet(value) {
		o.Set(key, value)
	} else if isSet(stale) {
		o.Remove(key)
	}
}
