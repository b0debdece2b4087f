package admission

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/krmd/krmd/server/internal/memory"
)

// immutableFields returns the fields of a kind that the API server does not let an update change.
// It follows the Validate*Update functions in pkg/apis of Kubernetes 1.34. The few fields of a Pod's spec and
// of a claim's that may change count too, since a patch there would restart a container or resize a volume.
func immutableFields(groupKind string) []jsontext.Pointer {
	switch groupKind {
	case "/Pod", "certificates.k8s.io/CertificateSigningRequest", "certificates.k8s.io/PodCertificateRequest",
		"resource.k8s.io/ResourceClaim", "resource.k8s.io/ResourceClaimTemplate", "storage.k8s.io/VolumeAttachment":
		return []jsontext.Pointer{"/spec"}
	case "/PersistentVolumeClaim":
		return []jsontext.Pointer{"/spec", "/metadata/annotations/volume.beta.kubernetes.io~1storage-class"}
	case "/PersistentVolume":
		return []jsontext.Pointer{
			"/spec/volumeMode", "/spec/nodeAffinity", "/spec/csi", "/spec/nfs", "/spec/local", "/spec/hostPath", "/spec/iscsi",
			"/spec/fc", "/spec/rbd", "/spec/cephfs", "/spec/glusterfs", "/spec/cinder", "/spec/flexVolume", "/spec/flocker",
			"/spec/quobyte", "/spec/azureDisk", "/spec/azureFile", "/spec/awsElasticBlockStore", "/spec/gcePersistentDisk",
			"/spec/vsphereVolume", "/spec/photonPersistentDisk", "/spec/portworxVolume", "/spec/scaleIO", "/spec/storageos",
		}
	case "/Service":
		return []jsontext.Pointer{"/spec/clusterIP", "/spec/clusterIPs", "/spec/ipFamilies", "/spec/loadBalancerClass", "/spec/healthCheckNodePort"}
	case "/Secret":
		return []jsontext.Pointer{"/type"}
	case "/ResourceQuota":
		return []jsontext.Pointer{"/spec/scopes"}
	case "/Node":
		return []jsontext.Pointer{"/spec/podCIDR", "/spec/podCIDRs", "/spec/providerID", "/spec/externalID"}
	case "apps/Deployment", "apps/ReplicaSet", "apps/DaemonSet":
		return []jsontext.Pointer{"/spec/selector"}
	case "apps/StatefulSet":
		return []jsontext.Pointer{"/spec/selector", "/spec/serviceName", "/spec/podManagementPolicy", "/spec/volumeClaimTemplates"}
	case "apps/ControllerRevision":
		return []jsontext.Pointer{"/data"}
	case "batch/Job":
		return []jsontext.Pointer{
			"/spec/template", "/spec/selector", "/spec/completions", "/spec/completionMode", "/spec/podFailurePolicy",
			"/spec/backoffLimitPerIndex", "/spec/managedBy", "/spec/successPolicy",
		}
	case "apiextensions.k8s.io/CustomResourceDefinition":
		return []jsontext.Pointer{"/spec/group", "/spec/scope", "/spec/names/kind", "/spec/names/plural"}
	case "certificates.k8s.io/ClusterTrustBundle":
		return []jsontext.Pointer{"/spec/signerName"}
	case "coordination.k8s.io/LeaseCandidate":
		return []jsontext.Pointer{"/spec/leaseName"}
	case "discovery.k8s.io/EndpointSlice":
		return []jsontext.Pointer{"/addressType"}
	case "events.k8s.io/Event":
		return []jsontext.Pointer{"/regarding", "/related", "/reason", "/note", "/type", "/action", "/eventTime", "/reportingController", "/reportingInstance"}
	case "networking.k8s.io/IngressClass":
		return []jsontext.Pointer{"/spec/controller"}
	case "networking.k8s.io/IPAddress":
		return []jsontext.Pointer{"/spec/parentRef"}
	case "networking.k8s.io/ServiceCIDR":
		return []jsontext.Pointer{"/spec/cidrs"}
	case "node.k8s.io/RuntimeClass":
		return []jsontext.Pointer{"/handler"}
	case "rbac.authorization.k8s.io/RoleBinding", "rbac.authorization.k8s.io/ClusterRoleBinding":
		return []jsontext.Pointer{"/roleRef"}
	case "resource.k8s.io/ResourceSlice":
		return []jsontext.Pointer{"/spec/driver", "/spec/nodeName", "/spec/pool/name"}
	case "scheduling.k8s.io/PriorityClass":
		return []jsontext.Pointer{"/value", "/preemptionPolicy"}
	case "storage.k8s.io/StorageClass":
		return []jsontext.Pointer{"/provisioner", "/parameters", "/reclaimPolicy", "/volumeBindingMode"}
	case "storage.k8s.io/VolumeAttributesClass":
		return []jsontext.Pointer{"/driverName", "/parameters"}
	case "storage.k8s.io/CSIDriver":
		return []jsontext.Pointer{"/spec/attachRequired", "/spec/volumeLifecycleModes"}
	case "storage.k8s.io/CSIStorageCapacity":
		return []jsontext.Pointer{"/nodeTopology", "/storageClassName"}
	case "storagemigration.k8s.io/StorageVersionMigration":
		return []jsontext.Pointer{"/spec/resource"}
	}
	return nil
}

// conditions are the fields of the built-in kinds that decide whether others are immutable.
type conditions struct {
	Immutable bool `json:"immutable"`
	Spec      struct {
		Type     string         `json:"type"`
		Selector jsontext.Value `json:"selector"`
	} `json:"spec"`
}

// conditionsOf returns the zero conditions for a custom kind that gives these fields other types.
func conditionsOf(object jsontext.Value) conditions {
	var c conditions
	if decode(object, &c) != nil {
		return conditions{}
	}
	return c
}

// immutableParts returns what the API server holds immutable in an update. A patch there would make it refuse the whole update.
func (r *request) immutableParts(ticket *memory.Ticket) (frozenParts, error) {
	head, stored := headOf(r.OldObject), conditionsOf(r.OldObject)
	fields := immutableFields(head.groupKind())
	switch head.groupKind() {
	case "/Secret", "/ConfigMap":
		if stored.Immutable {
			fields = append(fields, "/immutable", "/data", "/binaryData", "/stringData")
		}
	case "/Service":
		// A Service that gets another type is given its addresses and its load balancer anew.
		if conditionsOf(r.Object).Spec.Type != stored.Spec.Type {
			fields = nil
		}
	}
	fields = append(fields, "/metadata/name", "/metadata/namespace")
	if head.Metadata.DeletionTimestamp != "" {
		fields = append(fields, "/metadata/finalizers")
	}
	parts := frozenParts{}
	for _, field := range fields {
		parts.add(field)
	}
	if slices.Contains(fields, "/spec/selector") {
		return parts, parts.addSelectedLabels(stored.Spec.Selector, ticket)
	}
	return parts, nil
}

// addSelectedLabels adds the labels of a pod template that its selector reads, since the two must go on matching.
func (f frozenParts) addSelectedLabels(text jsontext.Value, ticket *memory.Ticket) error {
	const labels jsontext.Pointer = "/spec/template/metadata/labels"
	// At worst every six bytes are a key, which is held in two maps.
	if err := ticket.Reserve(len(text) / 6 * 2 * memberBytes); err != nil {
		return err
	}
	var selector struct {
		MatchLabels      map[string]string `json:"matchLabels"`
		MatchExpressions []struct {
			Key string `json:"key"`
		} `json:"matchExpressions"`
	}
	if text == nil || decode(text, &selector) != nil {
		return nil //nolint:nilerr // What is no selector reads no label.
	}
	for key := range selector.MatchLabels {
		f.add(labels.AppendToken(key))
	}
	for _, expression := range selector.MatchExpressions {
		f.add(labels.AppendToken(expression.Key))
	}
	return nil
}
