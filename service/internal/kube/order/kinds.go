package order

// In these lists, * stands for every kind that is not named. Without it, they come last.

// install is Kubeflow's order.
const install = `
	Namespace ResourceQuota LimitRange PodSecurityPolicy Secret ConfigMap StorageClass PersistentVolume
	PersistentVolumeClaim ServiceAccount CustomResourceDefinition ClusterRole ClusterRoleBinding Role
	RoleBinding Service DaemonSet Pod ReplicationController ReplicaSet Deployment StatefulSet Job
	CronJob Ingress MutatingWebhookConfiguration ValidatingWebhookConfiguration APIService`

// uninstall is not install reversed: CustomResourceDefinitions go early, so that
// finalizers run while their controllers are up, and Services go before workloads.
const uninstall = `
	APIService ValidatingWebhookConfiguration MutatingWebhookConfiguration CustomResourceDefinition
	Ingress Service CronJob Job StatefulSet Deployment ReplicaSet ReplicationController Pod DaemonSet
	RoleBinding Role ClusterRoleBinding ClusterRole ServiceAccount PersistentVolumeClaim
	PersistentVolume StorageClass ConfigMap Secret PodSecurityPolicy LimitRange ResourceQuota Namespace`

// helm is Helm 4.3's install order.
const helm = `
	PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy
	PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume
	PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding
	ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service DaemonSet Pod
	ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
	IngressClass Ingress APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration`

// helmUninstall is Helm 4.3's uninstall order.
const helmUninstall = `
	ValidatingWebhookConfiguration MutatingWebhookConfiguration APIService Ingress IngressClass Service
	CronJob Job StatefulSet HorizontalPodAutoscaler Deployment ReplicaSet ReplicationController Pod
	DaemonSet RoleBindingList RoleBinding RoleList Role ClusterRoleBindingList ClusterRoleBinding
	ClusterRoleList ClusterRole CustomResourceDefinition PersistentVolumeClaim PersistentVolume
	StorageClass ConfigMap SecretList Secret ServiceAccount PodDisruptionBudget PodSecurityPolicy
	LimitRange ResourceQuota NetworkPolicy Namespace PriorityClass`

// kustomize is kustomize's legacy order.
const kustomize = `
	Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role
	ClusterRole RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange
	PriorityClass PersistentVolume PersistentVolumeClaim Deployment StatefulSet CronJob
	PodDisruptionBudget * MutatingWebhookConfiguration ValidatingWebhookConfiguration`

// flux is the order in which Flux applies.
const flux = `
	CustomResourceDefinition Namespace ClusterRole ClusterClass RuntimeClass PriorityClass StorageClass
	VolumeSnapshotClass IngressClass GatewayClass ClusterRoleBinding ResourceQuota ServiceAccount Role
	RoleBinding ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget
	* MutatingWebhookConfiguration ValidatingWebhookConfiguration`
