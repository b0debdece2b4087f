package transform

import "strings"

// This file says where one resource names another. A path is keys with spaces between them, since keys may
// have dots, and it runs through lists without naming them.
// A row for a kind takes precedence over one that holds in any kind, so no name is changed twice.

// reference is a place that holds the name of another resource.
type reference struct {
	path string
	// to is the kind that it names, as in Deployment.apps.
	to string
	// typed is whether the keys kind, and apiVersion, apiGroup or group, beside the name take precedence over to.
	typed bool
	// typePrefix stands before the keys kind and group, as it does in annotations.
	typePrefix string
	// among, if set, says which kinds a reference may name that does not give its target's group.
	among func(candidate groupKind, given string) bool
	// namespaceKey is the key beside the name that may hold a namespace, if there is one.
	namespaceKey string
	// needsNamespace is whether a move writes that key even where it was left out.
	needsNamespace bool
	form           form
}

// form is how a reference spells a name.
type form uint8

const (
	bareName         form = iota // the name alone
	qualifiedName                // a name or namespace/name
	ruleNames                    // the resourceNames of a rule of RBAC
	namespaceNames               // the name of a namespace, or a list of them
	grantedNamespace             // the namespace from which a ReferenceGrant lets a kind refer
	dnsNames                     // the hosts of a certificate
	dependencies                 // group/namespaces/namespace/kind/name or group/kind/name, with commas between them
	opaque                       // no reference, nor any inside of it
)

// local is a reference that cannot leave its namespace.
func local(path, to string) reference { return reference{path: path, to: to} }

// remote is a reference that may have a namespace beside its name.
func remote(path, to string) reference { return local(path, to).namespaceIn("namespace") }

// annotation is a reference in an annotation.
func annotation(key, to string) reference {
	return reference{path: "metadata annotations " + key, to: to, form: qualifiedName}
}

// namespaceAt is a reference to a namespace.
func namespaceAt(path string) reference { return reference{path: path, form: namespaceNames} }

// closed is a place whose content only looks like references, or is about the resources of another list.
func closed(path string) reference { return reference{path: path, form: opaque} }

func (r reference) namespaceIn(key string) reference {
	r.namespaceKey = key
	return r
}

func (r reference) withKind() reference {
	r.typed = true
	return r
}

func (r reference) withNeededNamespace() reference {
	r.needsNamespace = true
	return r
}

const (
	configMap       = "ConfigMap"
	secret          = "Secret"
	service         = "Service"
	serviceAccount  = "ServiceAccount"
	claim           = "PersistentVolumeClaim"
	volume          = "PersistentVolume"
	storageClass    = "StorageClass.storage.k8s.io"
	fluxSourceGroup = "source.toolkit.fluxcd.io"
	gatewayGroup    = "gateway.networking.k8s.io"
	gatewayClass    = "GatewayClass." + gatewayGroup
	certManager     = "cert-manager.io"
	issuer          = "Issuer." + certManager
	namespaceLabel  = "kubernetes.io/metadata.name"
)

// referenceUnder returns the reference that a key holds wherever it stands.
func referenceUnder(key string) (reference, bool) {
	switch key {
	case namespaceLabel, "io.kubernetes.pod.namespace", "k8s:io.kubernetes.pod.namespace":
		return reference{form: namespaceNames}, true
	case "config.kubernetes.io/depends-on":
		return reference{form: dependencies}, true
	case "cert-manager.io/inject-ca-from":
		return reference{to: "Certificate." + certManager, form: qualifiedName}, true
	case "cert-manager.io/inject-ca-from-secret":
		return reference{to: secret, form: qualifiedName}, true
	case "cert-manager.io/issuer":
		return reference{to: issuer, typed: true, typePrefix: "cert-manager.io/issuer-"}, true
	case "cert-manager.io/cluster-issuer":
		return reference{to: "Cluster" + issuer}, true
	}
	return reference{}, false
}

// customaryTarget returns the kind that a key such as passwordSecretRef names by custom in a group's resources, or "".
func customaryTarget(key, group string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(key), "s"), "ref"), "key")
	switch {
	case strings.HasSuffix(stem, "secret"):
		return secret
	case strings.HasSuffix(stem, "configmap"):
		return configMap
	case stem == "issuer":
		return issuer
	case stem == "scaletarget":
		return "Deployment.apps"
	case stem == "secretstore":
		return "SecretStore.external-secrets.io"
	case stem == "serviceaccount" && (group == certManager || group == "external-secrets.io"):
		return serviceAccount
	}
	return ""
}

// ofGivenKind is for a mapping that has a kind, which may be of any group.
func ofGivenKind(candidate groupKind, given string) bool { return candidate.kind == given }

// holdsParameters is for a paramRef, whose kind only its policy gives. That is a ConfigMap or a custom kind in practice.
func holdsParameters(candidate groupKind, _ string) bool {
	isCustom := strings.Contains(candidate.group, ".") && !strings.HasSuffix(candidate.group, ".k8s.io")
	return isCustom || candidate == parseKind(configMap)
}

// podReferences returns the references of a pod spec.
func podReferences() []reference {
	all := []reference{
		local("serviceAccountName", serviceAccount),
		local("serviceAccount", serviceAccount),
		local("imagePullSecrets name", secret),
		local("priorityClassName", "PriorityClass.scheduling.k8s.io"),
		local("runtimeClassName", "RuntimeClass.node.k8s.io"),
		local("resourceClaims resourceClaimName", "ResourceClaim.resource.k8s.io"),
		local("resourceClaims resourceClaimTemplateName", "ResourceClaimTemplate.resource.k8s.io"),
		local("volumes configMap name", configMap),
		local("volumes secret secretName", secret),
		local("volumes projected sources configMap name", configMap),
		local("volumes projected sources secret name", secret),
		local("volumes persistentVolumeClaim claimName", claim),
		local("volumes csi nodePublishSecretRef name", secret),
		local("volumes azureFile secretName", secret),
	}
	for _, driver := range []string{"cephfs", "cinder", "flexVolume", "iscsi", "rbd", "scaleIO", "storageos"} {
		all = append(all, local("volumes "+driver+" secretRef name", secret))
	}
	for _, list := range []string{"containers", "initContainers", "ephemeralContainers"} {
		all = append(all,
			local(list+" env valueFrom configMapKeyRef name", configMap),
			local(list+" env valueFrom secretKeyRef name", secret),
			local(list+" envFrom configMapRef name", configMap),
			local(list+" envFrom secretRef name", secret))
	}
	for _, affinity := range []string{"affinity podAffinity", "affinity podAntiAffinity"} {
		all = append(all,
			namespaceAt(affinity+" requiredDuringSchedulingIgnoredDuringExecution namespaces"),
			namespaceAt(affinity+" preferredDuringSchedulingIgnoredDuringExecution podAffinityTerm namespaces"))
	}
	return append(all, claimReferences("volumes ephemeral volumeClaimTemplate spec")...)
}

// claimReferences returns the references in the spec of a PersistentVolumeClaim.
func claimReferences(spec string) []reference {
	return []reference{
		local(spec+" volumeName", volume),
		local(spec+" storageClassName", storageClass),
		local(spec+" volumeAttributesClassName", "VolumeAttributesClass.storage.k8s.io"),
		local(spec+" dataSource name", claim).withKind(),
		remote(spec+" dataSourceRef name", claim).withKind(),
	}
}

// referencesOf returns the references that a kind has outside pod specs.
func referencesOf(kind groupKind) []reference {
	switch kind.group {
	case "":
		return coreReferences(kind.kind)
	case "kustomize.toolkit.fluxcd.io", "helm.toolkit.fluxcd.io", "source.toolkit.fluxcd.io", "notification.toolkit.fluxcd.io", "image.toolkit.fluxcd.io":
		return append(fluxReferences(kind.kind), fluxCredentials()...)
	case gatewayGroup:
		return gatewayReferences()
	case certManager:
		return certManagerReferences()
	case "monitoring.coreos.com":
		return []reference{namespaceAt("spec namespaceSelector matchNames")}
	}
	switch kind.kind + "." + kind.group {
	case "StatefulSet.apps":
		return append(claimReferences("spec volumeClaimTemplates spec"), local("spec serviceName", service))
	case "HorizontalPodAutoscaler.autoscaling":
		return []reference{
			local("spec scaleTargetRef name", "Deployment.apps").withKind(),
			local("spec metrics object describedObject name", service).withKind(),
		}
	case "VerticalPodAutoscaler.autoscaling.k8s.io":
		return []reference{local("spec targetRef name", "Deployment.apps").withKind()}
	case "Ingress.networking.k8s.io":
		return ingressReferences()
	case "IngressClass.networking.k8s.io":
		return []reference{remote("spec parameters name", configMap).withKind()}
	case "Role." + rbacGroup, "ClusterRole." + rbacGroup:
		return []reference{{path: "rules resourceNames", form: ruleNames}}
	case "RoleBinding." + rbacGroup, "ClusterRoleBinding." + rbacGroup:
		return []reference{
			local("roleRef name", strings.TrimSuffix(kind.kind, "Binding")+"."+rbacGroup).withKind(),
			remote("subjects name", serviceAccount).withKind().withNeededNamespace(),
		}
	case storageClass:
		return storageClassReferences()
	case "MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io":
		return []reference{remote("webhooks clientConfig service name", service).withNeededNamespace()}
	case "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io":
		return bindingReferences("ValidatingAdmissionPolicy." + kind.group)
	case "MutatingAdmissionPolicyBinding.admissionregistration.k8s.io":
		return bindingReferences("MutatingAdmissionPolicy." + kind.group)
	case "APIService.apiregistration.k8s.io":
		return []reference{remote("spec service name", service).withNeededNamespace()}
	case "CustomResourceDefinition.apiextensions.k8s.io":
		return []reference{
			remote("spec conversion webhook clientConfig service name", service).withNeededNamespace(),
			remote("spec conversion webhookClientConfig service name", service).withNeededNamespace(),
			closed("spec versions"),
			closed("spec validation"),
		}
	}
	return nil
}

func bindingReferences(policy string) []reference {
	return []reference{
		local("spec policyName", policy),
		{path: "spec paramRef name", namespaceKey: "namespace", among: holdsParameters},
	}
}

// certManagerReferences leaves out issuerRef and the many keys that end in SecretRef, which customaryTarget knows.
func certManagerReferences() []reference {
	return []reference{
		local("spec secretName", secret),
		local("spec ca secretName", secret),
		local("spec venafi tpp credentialsRef name", secret),
		remote("spec acme solvers http01 gatewayHTTPRoute parentRefs name", "Gateway."+gatewayGroup).withKind(),
		local("spec acme solvers http01 ingress ingressClassName", "IngressClass.networking.k8s.io"),
		{path: "spec dnsNames", form: dnsNames},
	}
}

func coreReferences(kind string) []reference {
	switch kind {
	case serviceAccount:
		return []reference{local("imagePullSecrets name", secret), local("secrets name", secret)}
	case secret:
		return []reference{local("metadata annotations kubernetes.io/service-account.name", serviceAccount)}
	case "Node":
		return []reference{remote("spec configSource configMap name", configMap)}
	case claim:
		return claimReferences("spec")
	case volume:
		all := []reference{
			local("spec storageClassName", storageClass),
			remote("spec claimRef name", claim),
			local("spec azureFile secretName", secret).namespaceIn("secretNamespace"),
		}
		for _, use := range []string{"controllerExpand", "controllerPublish", "nodeExpand", "nodePublish", "nodeStage"} {
			all = append(all, remote("spec csi "+use+"SecretRef name", secret))
		}
		return all
	}
	return nil
}

func ingressReferences() []reference {
	all := []reference{
		local("spec ingressClassName", "IngressClass.networking.k8s.io"),
		local("spec tls secretName", secret),
		annotation("ingress.kubernetes.io/auth-secret", secret),
		annotation("nginx.ingress.kubernetes.io/auth-secret", secret),
		annotation("nginx.ingress.kubernetes.io/auth-tls-secret", secret),
		annotation("nginx.ingress.kubernetes.io/fastcgi-params-configmap", configMap),
	}
	for _, backend := range []string{"spec defaultBackend", "spec backend", "spec rules http paths backend"} {
		all = append(all, local(backend+" service name", service), local(backend+" serviceName", service), local(backend+" resource name", service).withKind())
	}
	return all
}

func storageClassReferences() []reference {
	all := []reference{local("parameters secretRef", secret)}
	for _, start := range []string{"secret", "adminSecret", "userSecret"} {
		all = append(all, local("parameters "+start+"Name", secret).namespaceIn(start+"Namespace"))
	}
	for _, use := range []string{"provisioner", "controller-expand", "controller-publish", "node-expand", "node-publish", "node-stage"} {
		start := "csi.storage.k8s.io/" + use + "-secret-"
		all = append(all, local("parameters "+start+"name", secret).namespaceIn(start+"namespace"))
	}
	return all
}

func gatewayReferences() []reference {
	return []reference{
		local("spec gatewayClassName", gatewayClass),
		remote("spec listeners tls certificateRefs name", secret).withKind(),
		remote("spec parentRefs name", "Gateway."+gatewayGroup).withKind(),
		remote("spec rules backendRefs name", service).withKind(),
		remote("spec rules filters requestMirror backendRef name", service).withKind(),
		local("spec to name", service).withKind(),
		{path: "spec from namespace", to: "HTTPRoute." + gatewayGroup, typed: true, form: grantedNamespace},
	}
}

// fluxCredentials returns the references that Flux spells alike in each of its kinds that has them.
func fluxCredentials() []reference {
	return []reference{
		local("spec serviceAccountName", serviceAccount),
		local("spec secretRef name", secret),
		local("spec certSecretRef name", secret),
		local("spec proxySecretRef name", secret),
		local("spec verify secretRef name", secret),
		local("spec kubeConfig secretRef name", secret),
		local("spec kubeConfig configMapRef name", configMap),
		remote("spec sourceRef name", "GitRepository."+fluxSourceGroup).withKind(),
	}
}

func fluxReferences(kind string) []reference {
	switch kind {
	case "Kustomization":
		return []reference{
			remote("spec dependsOn name", "Kustomization.kustomize.toolkit.fluxcd.io"),
			local("spec postBuild substituteFrom name", configMap).withKind(),
			local("spec decryption secretRef name", secret),
			local("spec decryption serviceAccountName", serviceAccount),
			remote("spec healthChecks name", "Deployment.apps").withKind(),
			namespaceAt("spec targetNamespace"),
			closed("spec patches"),
			closed("spec patchesStrategicMerge"),
			closed("spec patchesJson6902"),
		}
	case "HelmRelease":
		return []reference{
			remote("spec dependsOn name", "HelmRelease.helm.toolkit.fluxcd.io"),
			remote("spec chartRef name", "OCIRepository."+fluxSourceGroup).withKind(),
			remote("spec chart spec sourceRef name", "HelmRepository."+fluxSourceGroup).withKind(),
			local("spec chart spec verify secretRef name", secret),
			local("spec valuesFrom name", configMap).withKind(),
			namespaceAt("spec targetNamespace"),
			namespaceAt("spec storageNamespace"),
			closed("spec postRenderers"),
		}
	case "GitRepository":
		return []reference{local("spec include repository name", "GitRepository."+fluxSourceGroup)}
	case "Bucket":
		return []reference{local("spec sts secretRef name", secret), local("spec sts certSecretRef name", secret)}
	case "ImagePolicy":
		return []reference{remote("spec imageRepositoryRef name", "ImageRepository.image.toolkit.fluxcd.io")}
	case "ImageUpdateAutomation":
		return []reference{local("spec git commit signingKey secretRef name", secret)}
	case "Alert":
		return []reference{local("spec providerRef name", "Provider.notification.toolkit.fluxcd.io"), remote("spec eventSources name", "").withKind()}
	case "Receiver":
		return []reference{remote("spec resources name", "").withKind()}
	}
	return nil
}

// ruleKind is a kind, and the resource by which a rule of RBAC knows it.
type ruleKind struct{ resource, kind string }

// ruleKinds returns the kinds whose names are followed in rules.
func ruleKinds() []ruleKind {
	return []ruleKind{
		{"configmaps", configMap},
		{"secrets", secret},
		{"services", service},
		{"serviceaccounts", serviceAccount},
		{"persistentvolumes", volume},
		{"persistentvolumeclaims", claim},
		{"deployments", "Deployment.apps"},
		{"statefulsets", "StatefulSet.apps"},
		{"daemonsets", "DaemonSet.apps"},
		{"roles", "Role." + rbacGroup},
		{"clusterroles", "ClusterRole." + rbacGroup},
		{"mutatingwebhookconfigurations", "MutatingWebhookConfiguration.admissionregistration.k8s.io"},
		{"validatingwebhookconfigurations", "ValidatingWebhookConfiguration.admissionregistration.k8s.io"},
	}
}

// impliedGroup returns the group of a kind that a reference names without one. usual is the group of the row's own kind.
func impliedGroup(kind, usual string) string {
	switch kind {
	case "ReplicationController":
		return ""
	case "Kustomization":
		return "kustomize.toolkit.fluxcd.io"
	case "HelmRelease":
		return "helm.toolkit.fluxcd.io"
	case "GitRepository", "OCIRepository", "HelmRepository", "HelmChart", "Bucket":
		return fluxSourceGroup
	case "ImageRepository", "ImagePolicy", "ImageUpdateAutomation":
		return "image.toolkit.fluxcd.io"
	}
	return usual
}
