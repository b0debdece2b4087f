# What the API server asks of Kubernetes' own kinds, beyond the required fields and enums that the table of kinds has from their source.
# Each entry is named for a type of that table, and is an OpenAPI schema. The rules are those of pkg/apis/*/validation in Kubernetes.
# A rule belongs here only if the server refuses whatever breaks it, wherever the type is used, after it has filled in its defaults.
# Where releases differ in a rule, the most lenient counts.
#
# The server reads these kinds into Go, so a field with an empty string or list counts as missing, and nothing else is asked of it.
# These keywords are added to those of OpenAPI:
#
#   x-keys: SCHEMA                    is for the keys of a mapping.
#   x-one-of: [FIELD, ...]            says how many of the fields are set, as do x-at-most-one, x-at-least-one and x-none-of.
#   x-not-empty: [FIELD, ...]         is for pointers in Go, which may be missing but not an empty string.
#   x-when: {FIELD: {VALUE: SCHEMA}}  adds a schema by the value of a field. "" is for none, and "*" for any other.
#   x-relations: [NAME, ...]          runs the checks that relations.go lists.
#   x-nested: [FIELD, ...]            gives a mapping in these fields the type of this one, but lets it have unknown fields.
#   x-unchecked: [FIELD, ...]         drops what the table says of these fields, since the server does not enforce it.
#   x-ignored: [FIELD, ...]           checks only the types in these fields, since the server drops them or never looks inside.
#   x-ignored-by: NAME                does that for the places which a function of relations.go finds.
#
# The formats are those of formats*.go.

shared:
- &dnsLabel {format: dns-label}
- &dnsSubdomain {format: dns-subdomain}
- &qualifiedName {format: qualified-name}
- &pathSegment {format: path-segment}
- &relativePath {format: relative-path}
- &filePath {format: file-path}
- &ip {format: ip}
- &leftOut {format: zero}
- &notNegative {minimum: 0}
- &positive {minimum: 1}
- &byte {minimum: 0, maximum: 255}
- &weight {minimum: 1, maximum: 100}
- &userID {minimum: 0, maximum: 2147483647}
- &fileMode {minimum: 0, maximum: 511}
- &port {minimum: 1, maximum: 65535}
- &optionalPort {minimum: 0, maximum: 65535}
- &portOrName {minimum: 1, maximum: 65535, format: port-name}
- &countOrPercent {minimum: 0, format: percent}
- &countOrShare {minimum: 0, format: share}
- &quantity {format: quantity-from-zero}
- &positiveQuantity {format: positive-quantity}
- &set {x-kubernetes-list-type: set}
- &distinctNames {x-kubernetes-list-map-keys: [name]}
- &labels {x-keys: *qualifiedName, additionalProperties: {format: label-value}}
- &annotations {x-keys: {format: qualified-name-in-any-case}, x-relations: [annotations-fit]}
- &templateMetadata {properties: {labels: *labels, annotations: *annotations}}
- &finalizers {items: {format: finalizer}}
- &subdomainName {properties: {name: *dnsSubdomain, generateName: {format: dns-subdomain-prefix}, finalizers: *finalizers}}
- &labelName {properties: {name: *dnsLabel, finalizers: *finalizers}}
- &namedAsSubdomain {properties: {metadata: *subdomainName}}
- &needsSpec {required: [spec], properties: {metadata: *subdomainName}}
- &needsName {required: [name]}
- &needsValues {required: [values]}
- &takesNoValues {x-none-of: [values]}
- &valuesByOperator {In: *needsValues, NotIn: *needsValues, Exists: *takesNoValues, DoesNotExist: *takesNoValues}
- &containerResources {x-keys: {format: container-resource}, additionalProperties: *quantity}

# Metadata

any resource:
  x-when:
    kind:
      "*": {required: [metadata], properties: {metadata: {x-at-least-one: [name, generateName]}}}
      # The server names a LimitRange itself, and does not store a review.
      LimitRange: {}
      TokenReview: {}
      SelfSubjectReview: {}
      SubjectAccessReview: {}
      SelfSubjectAccessReview: {}
      SelfSubjectRulesReview: {}
      LocalSubjectAccessReview: {}
  properties:
    metadata:
      properties:
        name: *pathSegment
        generateName: {format: path-segment-prefix}
        labels: *labels
        annotations: *annotations
        finalizers: {items: *qualifiedName}
        ownerReferences: {items: {required: [apiVersion, kind, name, uid]}}
namespaced resource:
  properties: {metadata: {properties: {namespace: *dnsLabel}}}
custom resource:
  properties: {metadata: {properties: {name: *dnsSubdomain}}}

# The owners in a template are not checked.
meta/v1.OwnerReference:
  x-unchecked: [apiVersion, kind, name, uid]
meta/v1.LabelSelector:
  properties: {matchLabels: *labels}
meta/v1.LabelSelectorRequirement:
  properties: {key: *qualifiedName, operator: {enum: [In, NotIn, Exists, DoesNotExist]}, values: {items: {format: label-value}}}
  x-when: {operator: *valuesByOperator}

# Workloads

apps/v1.Deployment: *namedAsSubdomain
apps/v1.DeploymentSpec:
  properties:
    replicas: *notNegative
    minReadySeconds: *notNegative
    revisionHistoryLimit: *notNegative
    selector: &workloadSelector {x-relations: [selector-has-terms]}
    template: &lastingPods {properties: {spec: {properties: {restartPolicy: {enum: [Always]}}, x-none-of: [activeDeadlineSeconds]}}}
  x-relations: [selector-matches-template, deadline-follows-readiness]
apps/v1.DeploymentStrategy:
  x-when: {type: {Recreate: {x-none-of: [rollingUpdate]}}}
apps/v1.RollingUpdateDeployment:
  properties: {maxSurge: *countOrPercent, maxUnavailable: *countOrShare}
  x-not-empty: [maxSurge, maxUnavailable]
  x-relations: [deployment-can-roll]

apps/v1.ReplicaSet: *namedAsSubdomain
apps/v1.ReplicaSetSpec:
  required: [template]
  properties: {replicas: *notNegative, minReadySeconds: *notNegative, selector: *workloadSelector, template: *lastingPods}
  x-relations: [selector-matches-template]
core/v1.ReplicationController: *needsSpec
core/v1.ReplicationControllerSpec:
  required: [template]
  properties: {replicas: *notNegative, minReadySeconds: *notNegative, template: *lastingPods}
  x-relations: [labels-match-template]

apps/v1.DaemonSet: *namedAsSubdomain
apps/v1.DaemonSetSpec:
  properties: {minReadySeconds: *notNegative, revisionHistoryLimit: *notNegative, selector: *workloadSelector, template: *lastingPods}
  x-relations: [selector-matches-template]
apps/v1.DaemonSetUpdateStrategy:
  x-when: {type: {OnDelete: {x-ignored: [rollingUpdate]}}}
apps/v1.RollingUpdateDaemonSet:
  properties: {maxSurge: *countOrShare, maxUnavailable: *countOrShare}
  x-not-empty: [maxSurge, maxUnavailable]
  x-relations: [daemon-set-rolls-one-way]

# Older servers store a StatefulSet whose templates are invalid, but then refuse each of its pods and claims. So the templates are checked.
# The controller writes the hostname and the subdomain, and puts each claim in the place of a volume with its name.
apps/v1.StatefulSet:
  properties: {metadata: *labelName}
apps/v1.StatefulSetSpec:
  properties:
    replicas: *notNegative
    minReadySeconds: *notNegative
    serviceName: *dnsLabel
    selector: *workloadSelector
    template: {allOf: [*lastingPods], properties: {spec: {x-ignored: [hostname, subdomain], x-ignored-by: claimed-volumes}}}
    volumeClaimTemplates: {items: {required: [metadata], properties: {metadata: {required: [name], properties: {name: *dnsLabel}}}}}
  x-relations: [selector-matches-template]
apps/v1.StatefulSetOrdinals:
  properties: {start: *notNegative}
apps/v1.StatefulSetPersistentVolumeClaimRetentionPolicy:
  properties: {whenDeleted: {enum: [Retain, Delete]}, whenScaled: {enum: [Retain, Delete]}}
apps/v1.StatefulSetUpdateStrategy:
  x-when: {type: {OnDelete: {x-none-of: [rollingUpdate]}}}
apps/v1.RollingUpdateStatefulSetStrategy:
  properties: {partition: *notNegative}

batch/v1.Job:
  allOf: [*needsSpec]
  properties:
    spec: {x-when: {manualSelector: {"true": {required: [selector], x-relations: [selector-matches-template]}}}}
  x-relations: [job-name-fits-label]
batch/v1.JobSpec:
  properties:
    parallelism: *notNegative
    completions: *notNegative
    activeDeadlineSeconds: *notNegative
    backoffLimit: *notNegative
    backoffLimitPerIndex: *notNegative
    maxFailedIndexes: *notNegative
    ttlSecondsAfterFinished: *notNegative
    managedBy: {format: domain-and-path, maxLength: 63}
    template: {properties: {spec: {required: [restartPolicy], properties: {restartPolicy: {enum: [OnFailure, Never]}}}}}
  x-not-empty: [completionMode, podReplacementPolicy, managedBy]
  x-when:
    completionMode:
      "": &notIndexed {x-none-of: [backoffLimitPerIndex, maxFailedIndexes, successPolicy]}
      NonIndexed: *notIndexed
      Indexed: {x-when: {parallelism: {"*": {required: [completions]}}}}
    maxFailedIndexes: {"*": {required: [backoffLimitPerIndex]}}
    podFailurePolicy:
      "*": {properties: {podReplacementPolicy: {enum: [Failed]}, template: {properties: {spec: {properties: {restartPolicy: {enum: [Never]}}}}}}}
  x-relations: [exit-codes-name-containers, failures-fit-completions]
batch/v1.PodFailurePolicy:
  x-unchecked: [rules]
  properties: {rules: {maxItems: 20}}
batch/v1.PodFailurePolicyRule:
  x-one-of: [onExitCodes, onPodConditions]
batch/v1.PodFailurePolicyOnExitCodesRequirement:
  properties: {values: *set}
  x-not-empty: [containerName]
  x-when: {operator: {In: {properties: {values: {items: {format: not-zero}}}}}}
batch/v1.PodFailurePolicyOnPodConditionsPattern:
  properties: {type: *qualifiedName, status: {enum: ["True", "False", Unknown]}}
batch/v1.SuccessPolicyRule:
  x-at-least-one: [succeededIndexes, succeededCount]
  properties: {succeededCount: *notNegative}

# The name of each Job is 11 characters longer, and has to fit in a label.
batch/v1.CronJob:
  properties: {metadata: {allOf: [*subdomainName], properties: {name: {maxLength: 52}}}}
batch/v1.CronJobSpec:
  properties:
    schedule: {format: schedule}
    timeZone: {format: time-zone}
    startingDeadlineSeconds: *notNegative
    successfulJobsHistoryLimit: *notNegative
    failedJobsHistoryLimit: *notNegative
    jobTemplate: {required: [spec], properties: {spec: {x-none-of: [selector], properties: {manualSelector: *leftOut}}}}
  x-not-empty: [timeZone]

autoscaling/v1.HorizontalPodAutoscaler: *namedAsSubdomain
autoscaling/v1.HorizontalPodAutoscalerSpec:
  required: [maxReplicas]
  properties: {minReplicas: *notNegative, maxReplicas: *positive, targetCPUUtilizationPercentage: *positive}
  x-relations: [replicas-in-order]
autoscaling/v1.CrossVersionObjectReference:
  properties: {kind: *pathSegment, name: *pathSegment}
autoscaling/v2.HorizontalPodAutoscaler: *namedAsSubdomain
autoscaling/v2.HorizontalPodAutoscalerSpec:
  required: [maxReplicas]
  properties: {minReplicas: *notNegative, maxReplicas: *positive}
  x-relations: [replicas-in-order]
autoscaling/v2.MetricSpec:
  properties: {type: {enum: [Resource, ContainerResource, Pods, Object, External]}}
  x-at-most-one: [resource, containerResource, pods, object, external]
  x-when:
    type:
      Resource: {required: [resource]}
      ContainerResource: {required: [containerResource]}
      Pods: {required: [pods]}
      Object: {required: [object]}
      External: {required: [external]}
autoscaling/v2.ResourceMetricSource:
  properties: {target: {x-one-of: [averageUtilization, averageValue]}}
autoscaling/v2.ContainerResourceMetricSource:
  properties: {name: {format: container-resource}, container: *dnsLabel, target: {x-one-of: [averageUtilization, averageValue]}}
autoscaling/v2.PodsMetricSource:
  properties: {target: {required: [averageValue]}}
autoscaling/v2.ObjectMetricSource:
  properties: {target: {x-at-least-one: [value, averageValue]}}
autoscaling/v2.ExternalMetricSource:
  properties: {target: {x-one-of: [value, averageValue]}}
autoscaling/v2.MetricIdentifier:
  properties: {name: *pathSegment}
  x-ignored: [selector]
autoscaling/v2.MetricTarget:
  properties:
    type: {enum: [Utilization, Value, AverageValue]}
    value: *positiveQuantity
    averageValue: *positiveQuantity
    averageUtilization: *positive
autoscaling/v2.HPAScalingRules:
  properties: {stabilizationWindowSeconds: {minimum: 0, maximum: 3600}, selectPolicy: {enum: [Max, Min, Disabled]}}
  x-not-empty: [selectPolicy, policies]
autoscaling/v2.HPAScalingPolicy:
  required: [value, periodSeconds]
  properties: {type: {enum: [Pods, Percent]}, value: *positive, periodSeconds: {minimum: 1, maximum: 1800}}

policy/v1.PodDisruptionBudgetSpec:
  properties: {minAvailable: *countOrShare, maxUnavailable: *countOrShare}
  x-at-most-one: [minAvailable, maxUnavailable]
  x-not-empty: [minAvailable, maxUnavailable, unhealthyPodEvictionPolicy]

# Pods

core/v1.Pod: *needsSpec
core/v1.PodTemplate:
  allOf: [*namedAsSubdomain]
  required: [template]
core/v1.PodTemplateSpec:
  required: [spec]
  properties: {metadata: *templateMetadata, spec: {x-none-of: [ephemeralContainers]}}
core/v1.PodSpec:
  properties:
    initContainers:
      items:
        x-when:
          restartPolicy: {"": &runsOnce {x-none-of: [lifecycle, livenessProbe, readinessProbe, startupProbe]}, Never: *runsOnce, OnFailure: *runsOnce}
    volumes: *distinctNames
    activeDeadlineSeconds: {minimum: 1, maximum: 2147483647}
    hostname: *dnsLabel
    subdomain: *dnsLabel
    nodeName: *dnsSubdomain
    nodeSelector: *labels
    serviceAccountName: *dnsSubdomain
    priorityClassName: *dnsSubdomain
    runtimeClassName: *dnsSubdomain
    overhead: *containerResources
    resourceClaims: *distinctNames
    schedulingGates: *distinctNames
    topologySpreadConstraints: {x-kubernetes-list-map-keys: [topologyKey, whenUnsatisfiable]}
  x-not-empty: [runtimeClassName, preemptionPolicy]
  x-when:
    serviceAccountName: {"": {properties: {serviceAccount: *dnsSubdomain}}}
    dnsPolicy: {None: {required: [dnsConfig], properties: {dnsConfig: {required: [nameservers]}}}}
    hostPID: {"true": {properties: {shareProcessNamespace: *leftOut}}}
  x-relations: [containers-differ, mounts-have-volumes, claims-are-declared, host-ports-are-free, sleep-fits-grace-period]
core/v1.PodOS:
  properties: {name: {enum: [linux, windows]}}
core/v1.PodReadinessGate:
  properties: {conditionType: *qualifiedName}
core/v1.PodSchedulingGate:
  properties: {name: *qualifiedName}
core/v1.PodResourceClaim:
  properties: {name: *dnsLabel, resourceClaimName: *dnsSubdomain, resourceClaimTemplateName: *dnsSubdomain}
  x-one-of: [resourceClaimName, resourceClaimTemplateName]
core/v1.HostAlias:
  properties: {ip: *ip, hostnames: {items: *dnsSubdomain}}
core/v1.PodDNSConfig:
  properties:
    nameservers: {maxItems: 3, items: *ip}
    searches: {maxItems: 32, items: {format: search-domain}}
    options: {items: *needsName}

core/v1.Container:
  required: [image]
  properties:
    name: *dnsLabel
    ports: *distinctNames
    volumeMounts: {x-kubernetes-list-map-keys: [mountPath]}
    volumeDevices: {x-kubernetes-list-map-keys: [devicePath]}
    resizePolicy: {x-kubernetes-list-map-keys: [resourceName]}
    restartPolicy: {enum: [Always, OnFailure, Never]}
    livenessProbe: &succeedsOnce {properties: {successThreshold: {maximum: 1}}}
    startupProbe: *succeedsOnce
    readinessProbe: {x-none-of: [terminationGracePeriodSeconds]}
  x-not-empty: [restartPolicy]
  x-ignored: [restartPolicyRules]
  x-relations: [propagation-is-privileged]
core/v1.ContainerPort:
  required: [containerPort]
  properties: {name: {format: port-name}, containerPort: *port, hostPort: *optionalPort}
core/v1.ContainerResizePolicy:
  properties: {resourceName: {enum: [cpu, memory]}, restartPolicy: {enum: [NotRequired, RestartContainer]}}
core/v1.ResourceRequirements:
  properties: {limits: *containerResources, requests: *containerResources, claims: *set}
  x-relations: [requests-fit-limits]
core/v1.VolumeMount:
  properties: {subPath: *relativePath, subPathExpr: *relativePath, recursiveReadOnly: {enum: [Disabled, IfPossible, Enabled]}}
  x-at-most-one: [subPath, subPathExpr]
  x-not-empty: [mountPropagation, recursiveReadOnly]
  x-when:
    recursiveReadOnly:
      Enabled: &readOnlyMount {required: [readOnly], properties: {readOnly: {enum: [true]}, mountPropagation: {enum: [None]}}}
      IfPossible: *readOnlyMount
core/v1.VolumeDevice:
  properties: {devicePath: {format: downward-path}}

core/v1.EnvVar:
  properties: {name: {format: variable-name}}
  x-at-most-one: [value, valueFrom]
core/v1.EnvVarSource:
  x-one-of: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]
  properties: {fieldRef: {properties: {fieldPath: {format: field-for-variable}}}}
core/v1.EnvFromSource:
  x-one-of: [configMapRef, secretRef]
  properties: {prefix: {format: variable-name}}
core/v1.ConfigMapEnvSource: &wholeSource
  required: [name]
  properties: {name: {format: dns-subdomain-prefix}}
core/v1.SecretEnvSource: *wholeSource
core/v1.ConfigMapKeySelector: &keyOfSource
  required: [name]
  properties: {name: *dnsSubdomain, key: {format: config-key}}
core/v1.SecretKeySelector: *keyOfSource
core/v1.ObjectFieldSelector:
  properties: {apiVersion: {enum: [v1]}}
core/v1.ResourceFieldSelector:
  properties: {resource: {format: resource-field}}
  x-when:
    resource:
      limits.cpu: &inCores {properties: {divisor: {format: unit-of-cpu}}}
      requests.cpu: *inCores
      "*": {properties: {divisor: {format: unit-of-bytes}}}

core/v1.Probe:
  x-one-of: [exec, httpGet, tcpSocket, grpc]
  properties:
    initialDelaySeconds: *notNegative
    timeoutSeconds: *notNegative
    periodSeconds: *notNegative
    successThreshold: *notNegative
    failureThreshold: *notNegative
    terminationGracePeriodSeconds: *positive
core/v1.Lifecycle:
  x-ignored: [stopSignal]
core/v1.LifecycleHandler:
  x-one-of: [exec, httpGet, tcpSocket, sleep]
core/v1.ExecAction:
  required: [command]
core/v1.HTTPGetAction:
  properties: {port: *portOrName}
core/v1.HTTPHeader:
  x-unchecked: [value]
  properties: {name: {format: header-name}}
core/v1.TCPSocketAction:
  properties: {port: *portOrName}
core/v1.GRPCAction:
  required: [port]
  properties: {port: *port}
core/v1.SleepAction:
  properties: {seconds: *notNegative}

core/v1.PodSecurityContext:
  properties:
    runAsUser: *userID
    runAsGroup: *userID
    fsGroup: *userID
    supplementalGroups: {items: *userID}
    sysctls: *distinctNames
    seLinuxChangePolicy: {enum: [Recursive, MountOption]}
  x-not-empty: [fsGroupChangePolicy, supplementalGroupsPolicy, seLinuxChangePolicy]
core/v1.Sysctl:
  x-unchecked: [value]
  properties: {name: {format: sysctl}}
core/v1.SecurityContext:
  properties: {runAsUser: *userID, runAsGroup: *userID}
  x-not-empty: [procMount]
  x-when: {allowPrivilegeEscalation: {"false": {properties: {privileged: *leftOut}}}}
core/v1.SeccompProfile:
  properties: {localhostProfile: *relativePath}
  x-when:
    type:
      Localhost: {x-relations: [has-profile]}
      RuntimeDefault: &hasNoProfile {x-none-of: [localhostProfile]}
      Unconfined: *hasNoProfile
core/v1.AppArmorProfile:
  x-when: {type: {Localhost: {required: [localhostProfile]}, RuntimeDefault: *hasNoProfile, Unconfined: *hasNoProfile}}

# Scheduling

core/v1.Toleration:
  properties: {key: *qualifiedName}
  x-when:
    key: {"": {required: [operator], properties: {operator: {enum: [Exists]}}}}
    operator: {"": &equalToLabel {properties: {value: {format: label-value}}}, Equal: *equalToLabel, Exists: {x-none-of: [value]}}
    tolerationSeconds: {"*": {required: [effect], properties: {effect: {enum: [NoExecute]}}}}
core/v1.NodeSelectorTerm:
  properties:
    matchFields:
      items: {properties: {key: {enum: [metadata.name]}, operator: {enum: [In, NotIn]}, values: {maxItems: 1, items: *dnsSubdomain}}}
core/v1.NodeSelectorRequirement:
  properties: {key: *qualifiedName}
  allOf: [{x-when: {operator: *valuesByOperator}}]
  x-when: {operator: {Gt: &needsOneValue {required: [values], properties: {values: {maxItems: 1}}}, Lt: *needsOneValue}}
core/v1.PreferredSchedulingTerm:
  x-unchecked: [preference]
  required: [weight]
  properties: {weight: *weight}
core/v1.WeightedPodAffinityTerm:
  required: [weight]
  properties: {weight: *weight}
core/v1.PodAffinityTerm:
  properties:
    topologyKey: *qualifiedName
    namespaces: {items: *dnsLabel}
    matchLabelKeys: {items: *qualifiedName}
    mismatchLabelKeys: {items: *qualifiedName}
  x-when: {matchLabelKeys: {"*": {required: [labelSelector]}}, mismatchLabelKeys: {"*": {required: [labelSelector]}}}
core/v1.TopologySpreadConstraint:
  required: [maxSkew]
  properties: {maxSkew: *positive, minDomains: *positive, matchLabelKeys: {items: *qualifiedName}}
  x-not-empty: [nodeAffinityPolicy, nodeTaintsPolicy]
  x-when: {whenUnsatisfiable: {ScheduleAnyway: {x-none-of: [minDomains]}}, matchLabelKeys: {"*": {required: [labelSelector]}}}
scheduling/v1.PriorityClass:
  allOf: [*namedAsSubdomain]
  x-not-empty: [preemptionPolicy]
  x-relations: [priority-is-for-users]
node/v1.RuntimeClass:
  properties: {metadata: {properties: {name: *dnsSubdomain}}, handler: *dnsLabel}
coordination/v1.Lease:
  properties: {metadata: {properties: {name: *dnsSubdomain}}}

# Devices

resource/v1.DeviceClass: *namedAsSubdomain
resource/v1.ResourceClaim: *namedAsSubdomain
resource/v1.ResourceClaimTemplate: *namedAsSubdomain
resource/v1.DeviceSelector:
  required: [cel]
resource/v1.DeviceClassConfiguration:
  required: [opaque]
resource/v1.OpaqueDeviceConfiguration:
  properties: {driver: {format: driver-name}}
resource/v1.DeviceClaim:
  properties: {requests: *distinctNames}
resource/v1.DeviceRequest:
  x-one-of: [exactly, firstAvailable]
  properties: {name: *dnsLabel}
resource/v1.ExactDeviceRequest:
  properties: {deviceClassName: *dnsSubdomain, count: *notNegative}

# Volumes

# A volume with no source is an emptyDir.
core/v1.Volume:
  properties: {name: *dnsLabel}
  x-at-most-one: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, configMap, csi, downwardAPI, emptyDir, ephemeral, fc, flexVolume,
    flocker, gcePersistentDisk, gitRepo, glusterfs, hostPath, iscsi, nfs, persistentVolumeClaim, photonPersistentDisk, portworxVolume, projected,
    quobyte, rbd, scaleIO, secret, storageos, vsphereVolume]
  x-ignored: [image]
core/v1.EmptyDirVolumeSource:
  properties: {sizeLimit: *quantity}
core/v1.HostPathVolumeSource:
  properties: {path: {format: downward-path}}
core/v1.LocalVolumeSource:
  properties: {path: {format: downward-path}}
core/v1.ConfigMapVolumeSource:
  required: [name]
  properties: {defaultMode: *fileMode}
core/v1.SecretVolumeSource:
  required: [secretName]
  properties: {defaultMode: *fileMode}
core/v1.KeyToPath:
  properties: {path: *filePath, mode: *fileMode}
core/v1.DownwardAPIVolumeSource:
  properties: {defaultMode: *fileMode}
core/v1.DownwardAPIVolumeFile:
  x-one-of: [fieldRef, resourceFieldRef]
  properties:
    path: *filePath
    mode: *fileMode
    fieldRef: {properties: {fieldPath: {format: field-for-file}}}
    resourceFieldRef: {required: [containerName]}
core/v1.ProjectedVolumeSource:
  properties: {defaultMode: *fileMode}
  x-relations: [projected-paths-differ]
core/v1.VolumeProjection:
  properties: {secret: *needsName, configMap: *needsName}
  x-at-most-one: [secret, configMap, downwardAPI, serviceAccountToken]
  x-ignored: [clusterTrustBundle, podCertificate]
core/v1.ServiceAccountTokenProjection:
  properties: {expirationSeconds: &tokenLifetime {minimum: 600, maximum: 4294967296}}
core/v1.EphemeralVolumeSource:
  required: [volumeClaimTemplate]
core/v1.PersistentVolumeClaimTemplate:
  properties: {metadata: {allOf: [*templateMetadata], x-none-of: [name, generateName, namespace]}}
core/v1.CSIVolumeSource:
  properties: {driver: {format: driver-name}, nodePublishSecretRef: {required: [name], properties: {name: *dnsSubdomain}}}
core/v1.CSIPersistentVolumeSource:
  properties:
    driver: {format: driver-name}
    controllerPublishSecretRef: &secretOfDriver {required: [name, namespace], properties: {name: *dnsSubdomain, namespace: *dnsLabel}}
    controllerExpandSecretRef: *secretOfDriver
    nodePublishSecretRef: *secretOfDriver
    nodeExpandSecretRef: *secretOfDriver
core/v1.NFSVolumeSource:
  properties: {path: {format: absolute-path}}
core/v1.GitRepoVolumeSource:
  properties: {directory: *relativePath}
core/v1.AWSElasticBlockStoreVolumeSource:
  properties: {partition: *byte}
core/v1.GCEPersistentDiskVolumeSource:
  properties: {partition: *byte}
core/v1.AzureDiskVolumeSource:
  x-not-empty: [kind, cachingMode]
  x-when:
    kind:
      Managed: {properties: {diskURI: {pattern: ^/subscriptions/}}}
      "": &blobDisk {properties: {diskURI: {pattern: "^https://"}}}
      Shared: *blobDisk
      Dedicated: *blobDisk
core/v1.CinderVolumeSource:
  properties: {secretRef: *needsName}
core/v1.CinderPersistentVolumeSource:
  properties: {secretRef: {required: [name, namespace]}}
core/v1.FCVolumeSource:
  x-one-of: [targetWWNs, wwids]
  x-when: {targetWWNs: {"*": {required: [lun], properties: {lun: *byte}}}}
core/v1.FlockerVolumeSource:
  x-one-of: [datasetName, datasetUUID]
core/v1.ISCSIVolumeSource: &iscsi
  properties: {iqn: &iscsiName {pattern: ^(iqn|eui|naa)}, initiatorName: *iscsiName, lun: *byte}
  x-when: {chapAuthDiscovery: {"true": {required: [secretRef]}}, chapAuthSession: {"true": {required: [secretRef]}}}
core/v1.ISCSIPersistentVolumeSource: *iscsi
core/v1.ScaleIOVolumeSource: &scaleIO
  x-unchecked: [secretRef]
  required: [volumeName]
core/v1.ScaleIOPersistentVolumeSource: *scaleIO
core/v1.StorageOSVolumeSource: &storageOS
  required: [volumeName]
  properties: {volumeName: *dnsLabel, volumeNamespace: *dnsLabel, secretRef: *needsName}
core/v1.StorageOSPersistentVolumeSource: *storageOS

core/v1.PersistentVolumeClaim: *needsSpec
core/v1.PersistentVolumeClaimSpec:
  required: [accessModes, resources]
  properties:
    resources: {required: [requests], properties: {requests: &storage {required: [storage], properties: {storage: *positiveQuantity}}}}
    storageClassName: *dnsSubdomain
    volumeAttributesClassName: *dnsSubdomain
  x-not-empty: [volumeMode]
  x-ignored: [dataSource]
  x-relations: [single-pod-mode-is-alone]
core/v1.TypedObjectReference:
  properties: {apiGroup: *dnsSubdomain}
  x-when: {apiGroup: {"": {properties: {kind: {enum: [PersistentVolumeClaim]}}}}}
core/v1.PersistentVolume:
  allOf: [*needsSpec]
  properties: {spec: {required: [capacity], properties: {capacity: {allOf: [*storage], x-keys: {enum: [storage]}}}}}
core/v1.PersistentVolumeSpec:
  required: [accessModes]
  properties: {storageClassName: *dnsSubdomain, nodeAffinity: {required: [required]}}
  x-one-of: [csi, hostPath, local, nfs, awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, fc, flexVolume, flocker, gcePersistentDisk,
    glusterfs, iscsi, photonPersistentDisk, portworxVolume, quobyte, rbd, scaleIO, storageos, vsphereVolume]
  x-not-empty: [volumeMode]
  x-when: {local: {"*": {required: [nodeAffinity]}}}
  x-relations: [single-pod-mode-is-alone]
storage/v1.StorageClass:
  allOf: [*namedAsSubdomain]
  properties: {provisioner: {format: qualified-name-in-any-case}, reclaimPolicy: {enum: [Delete, Retain]}, allowedTopologies: *set}
  x-not-empty: [volumeBindingMode]
core/v1.TopologySelectorTerm:
  required: [matchLabelExpressions]
  properties: {matchLabelExpressions: {x-kubernetes-list-map-keys: [key]}}
core/v1.TopologySelectorLabelRequirement:
  properties: {key: *qualifiedName, values: *set}
storage/v1.CSIDriver:
  x-unchecked: [spec]
  properties: {metadata: {properties: {name: *dnsSubdomain}}}
storage/v1.CSIDriverSpec:
  properties:
    fsGroupPolicy: {enum: [ReadWriteOnceWithFSType, File, None]}
    volumeLifecycleModes: {items: {enum: [Persistent, Ephemeral]}}
    tokenRequests: {x-kubernetes-list-map-keys: [audience]}
  x-not-empty: [fsGroupPolicy]
storage/v1.TokenRequest:
  x-unchecked: [audience]
  properties: {expirationSeconds: *tokenLifetime}
storage/v1.CSINode:
  x-unchecked: [spec]
storage/v1.CSINodeSpec:
  x-unchecked: [drivers]

# Configuration

core/v1.ConfigMap:
  properties: {metadata: *subdomainName, data: &configKeys {x-keys: {format: config-key}}, binaryData: *configKeys}
  x-relations: [config-keys-differ, data-fits]
core/v1.Secret:
  properties: {metadata: *subdomainName, data: *configKeys, stringData: *configKeys}
  x-relations: [secret-suits-type, data-fits]
core/v1.ServiceAccount: *namedAsSubdomain
core/v1.Node: *namedAsSubdomain
core/v1.Event:
  x-unchecked: [involvedObject]
core/v1.Namespace:
  properties: {metadata: *labelName, spec: {properties: {finalizers: {items: {allOf: [*qualifiedName], format: finalizer}}}}}
core/v1.ResourceQuota: *namedAsSubdomain
core/v1.ResourceQuotaSpec:
  properties: {hard: {x-keys: {format: quota-resource}, additionalProperties: *quantity}}
core/v1.ScopedResourceSelectorRequirement:
  x-when: {operator: *valuesByOperator}
core/v1.LimitRange: *namedAsSubdomain
core/v1.LimitRangeSpec:
  x-unchecked: [limits]
  properties: {limits: {x-kubernetes-list-map-keys: [type]}}
core/v1.LimitRangeItem:
  properties: {type: {format: limit-type}}
  x-when:
    type:
      Container: &computeLimits
        properties:
          min: &computeKeys {x-keys: {format: container-resource}}
          max: *computeKeys
          default: *computeKeys
          defaultRequest: *computeKeys
          maxLimitRequestRatio: *computeKeys
      Pod: {allOf: [*computeLimits], properties: {default: {maxProperties: 0}, defaultRequest: {maxProperties: 0}}}
      PersistentVolumeClaim: {x-at-least-one: [min, max]}
  x-relations: [limits-in-order]

# Networking

core/v1.Service:
  required: [spec]
  properties: {metadata: *labelName}
core/v1.ServiceSpec:
  properties:
    ports: *distinctNames
    selector: *labels
    clusterIP: {format: cluster-ip}
    clusterIPs: {maxItems: 2, allOf: [*set], items: {format: cluster-ip}}
    externalIPs: {items: {format: reachable-ip}}
    ipFamilies: {allOf: [*set], items: {enum: [IPv4, IPv6]}}
    loadBalancerSourceRanges: {items: {format: padded-cidr}}
    loadBalancerClass: *qualifiedName
    healthCheckNodePort: *optionalPort
    trafficDistribution: {enum: [PreferClose, PreferSameZone, PreferSameNode]}
  x-not-empty: [ipFamilyPolicy, internalTrafficPolicy, loadBalancerClass, trafficDistribution]
  x-when:
    type:
      NodePort:
        allOf:
        - &hasNoBalancer
          x-none-of: [loadBalancerSourceRanges, loadBalancerClass, allocateLoadBalancerNodePorts]
          properties: {healthCheckNodePort: *leftOut}
        - &hasAddress {required: [ports], properties: {clusterIP: *ip}}
      LoadBalancer:
        allOf: [*hasAddress]
        x-when: {externalTrafficPolicy: {"": &hasNoHealthCheck {properties: {healthCheckNodePort: *leftOut}}, Cluster: *hasNoHealthCheck}}
      ClusterIP: &withinCluster
        allOf: [*hasNoBalancer]
        properties: {ports: {items: {properties: {nodePort: *leftOut}}}}
        x-when:
          clusterIP: {None: {}, "": {required: [ports]}, "*": {required: [ports]}}
          externalIPs: {"": {x-none-of: [externalTrafficPolicy]}}
      "": *withinCluster
      ExternalName:
        allOf: [*hasNoBalancer]
        required: [externalName]
        properties: {externalName: {format: external-name}}
        x-none-of: [clusterIP, clusterIPs, ipFamilies, ipFamilyPolicy, externalTrafficPolicy]
    sessionAffinity: {"": &hasNoAffinity {x-ignored: [sessionAffinityConfig]}, None: *hasNoAffinity}
  x-relations: [ports-are-named, service-ports-differ]
# Each cluster has its own range of node ports.
core/v1.ServicePort:
  required: [port]
  properties:
    name: *dnsLabel
    port: *port
    targetPort: {minimum: 0, maximum: 65535, format: port-name}
    appProtocol: *qualifiedName
  x-not-empty: [appProtocol]
core/v1.ClientIPConfig:
  properties: {timeoutSeconds: {minimum: 1, maximum: 86400}}
core/v1.Endpoints: *namedAsSubdomain
core/v1.EndpointSubset:
  x-at-least-one: [addresses, notReadyAddresses]
  properties: {ports: {items: {required: [port], properties: {port: *port}}}}
  x-relations: [ports-are-named]
core/v1.EndpointAddress:
  properties: {ip: {format: reachable-ip}, hostname: *dnsLabel, nodeName: *dnsSubdomain}
core/v1.EndpointPort:
  properties: {name: *dnsLabel, appProtocol: *qualifiedName}
discovery/v1.EndpointSlice:
  allOf: [*namedAsSubdomain]
  properties: {addressType: {enum: [IPv4, IPv6, FQDN]}, ports: *distinctNames}
  x-when:
    addressType: {IPv4: &hasAddresses {properties: {endpoints: {items: {properties: {addresses: {items: *ip}}}}}}, IPv6: *hasAddresses}
discovery/v1.Endpoint:
  properties: {hostname: *dnsLabel, nodeName: *dnsSubdomain}
  x-not-empty: [hostname, nodeName]

networking/v1.Ingress: *needsSpec
networking/v1.IngressSpec:
  x-at-least-one: [rules, defaultBackend]
  properties: {ingressClassName: *dnsSubdomain}
  x-not-empty: [ingressClassName]
networking/v1.IngressRule:
  properties: {host: {allOf: [{format: not-ip}], format: host}}
extensions/v1beta1.IngressTLS:
  properties: {hosts: {items: {format: host}}, secretName: *dnsSubdomain}
networking/v1.HTTPIngressPath:
  properties: {path: {format: absolute-path}}
  x-when: {pathType: {Exact: &matchedPath {required: [path], properties: {path: {format: clean-url-path}}}, Prefix: *matchedPath}}
networking/v1.IngressBackend:
  x-one-of: [service, resource]
  properties: {resource: &typedReference {properties: {apiGroup: *dnsSubdomain, kind: *pathSegment, name: *pathSegment}, x-not-empty: [apiGroup]}}
networking/v1.IngressServiceBackend:
  required: [port]
  properties: {name: *dnsLabel}
networking/v1.ServiceBackendPort:
  properties: {name: {format: port-name}}
  x-when: {name: {"": {required: [number], properties: {number: *port}}, "*": {properties: {number: *leftOut}}}}
networking/v1.IngressClass: *needsSpec
networking/v1.IngressClassSpec:
  required: [controller]
  properties: {controller: {format: domain-and-path, maxLength: 250}}
networking/v1.IngressClassParametersReference:
  allOf: [*typedReference]
  properties: {scope: {enum: [Cluster, Namespace]}, namespace: *dnsLabel}
  x-not-empty: [scope]
  x-when: {scope: {Namespace: {required: [namespace]}, Cluster: {x-none-of: [namespace]}, "": {x-none-of: [namespace]}}}

networking/v1.NetworkPolicy: *namedAsSubdomain
networking/v1.NetworkPolicySpec:
  properties: {policyTypes: {maxItems: 2}}
extensions/v1beta1.NetworkPolicyPeer:
  x-at-least-one: [podSelector, namespaceSelector, ipBlock]
  x-when: {ipBlock: {"*": {x-none-of: [podSelector, namespaceSelector]}}}
extensions/v1beta1.NetworkPolicyPort:
  properties: {port: *portOrName, endPort: *port}
  x-not-empty: [port, protocol]
  x-when: {endPort: {"*": {required: [port]}}}
  x-relations: [port-range-in-order]
extensions/v1beta1.IPBlock:
  properties: {cidr: {format: cidr}, except: {items: {format: cidr}}}
  x-relations: [exceptions-lie-within]

# Access

rbac/v1.Role:
  properties: {metadata: &anyName {properties: {finalizers: *finalizers}}, rules: {items: {x-none-of: [nonResourceURLs]}}}
rbac/v1.ClusterRole:
  properties: {metadata: *anyName, aggregationRule: {required: [clusterRoleSelectors]}}
rbac/v1.PolicyRule:
  x-when: {nonResourceURLs: {"": {required: [apiGroups, resources]}, "*": {x-none-of: [apiGroups, resources, resourceNames]}}}
rbac/v1.RoleBinding:
  properties: {metadata: *anyName}
rbac/v1.ClusterRoleBinding:
  properties:
    metadata: *anyName
    roleRef: {properties: {kind: {enum: [ClusterRole]}}}
    subjects: {items: {x-when: {kind: {ServiceAccount: {required: [namespace]}}}}}
rbac/v1.RoleRef:
  properties: {apiGroup: &rbacGroup {enum: [rbac.authorization.k8s.io]}, kind: {enum: [Role, ClusterRole]}, name: *pathSegment}
rbac/v1.Subject:
  properties: {kind: {enum: [ServiceAccount, User, Group]}}
  x-when:
    kind:
      ServiceAccount: {properties: {name: *dnsSubdomain}, x-none-of: [apiGroup]}
      User: {properties: {apiGroup: *rbacGroup}}
      Group: {properties: {apiGroup: *rbacGroup}}

flowcontrol/v1.FlowSchema: *namedAsSubdomain
flowcontrol/v1.PriorityLevelConfigurationReference:
  properties: {name: *dnsSubdomain}
flowcontrol/v1.FlowDistinguisherMethod:
  properties: {type: {enum: [ByUser, ByNamespace]}}
flowcontrol/v1.PolicyRulesWithSubjects:
  x-at-least-one: [resourceRules, nonResourceRules]
flowcontrol/v1.Subject:
  properties: {kind: {enum: [ServiceAccount, User, Group]}}
  x-when: {kind: {ServiceAccount: {required: [serviceAccount]}, User: {required: [user]}, Group: {required: [group]}}}
flowcontrol/v1.ServiceAccountSubject:
  properties: {namespace: *dnsLabel}
flowcontrol/v1.PriorityLevelConfiguration: *namedAsSubdomain
flowcontrol/v1.PriorityLevelConfigurationSpec:
  properties: {type: {enum: [Limited, Exempt]}}
  x-when: {type: {Limited: {required: [limited]}}}
flowcontrol/v1.LimitResponse:
  properties: {type: {enum: [Queue, Reject]}}

# Admission

admissionregistration/v1.ValidatingWebhookConfiguration: &webhooks
  properties: {metadata: &admissionName {properties: {name: *dnsSubdomain}}, webhooks: *distinctNames}
admissionregistration/v1.MutatingWebhookConfiguration: *webhooks
admissionregistration/v1.ValidatingWebhook: &webhook
  properties:
    name: {format: three-part-domain}
    sideEffects: {enum: [None, NoneOnDryRun]}
    timeoutSeconds: {minimum: 1, maximum: 30}
    admissionReviewVersions: &reviewVersions {allOf: [*set], items: {format: identifier}, x-relations: [has-known-review-version]}
    matchConditions: &conditions {allOf: [*distinctNames], maxItems: 64}
  x-not-empty: [failurePolicy, matchPolicy]
admissionregistration/v1.MutatingWebhook:
  allOf: [*webhook]
  x-not-empty: [reinvocationPolicy]
admissionregistration/v1.WebhookClientConfig:
  x-one-of: [url, service]
  properties: {url: {format: webhook-url}}
admissionregistration/v1.ServiceReference:
  properties: {port: *port, path: {format: webhook-path}}
admissionregistration/v1.RuleWithOperations: &admissionRule
  required: [operations, apiGroups, apiVersions, resources]
  properties:
    operations: &allOrSome {x-relations: [wildcard-is-alone]}
    apiGroups: *allOrSome
    apiVersions: {allOf: [*allOrSome], items: {minLength: 1}}
    resources: {items: {minLength: 1}}
  x-not-empty: [scope]
admissionregistration/v1.NamedRuleWithOperations:
  allOf: [*admissionRule]
  properties: {resourceNames: {allOf: [*set], items: *pathSegment}}
admissionregistration/v1.MatchCondition:
  required: [name, expression]
  properties: {name: *qualifiedName}
admissionregistration/v1.MatchResources:
  x-not-empty: [matchPolicy]
admissionregistration/v1.ValidatingAdmissionPolicy: &policy
  required: [spec]
  properties: {metadata: *admissionName}
admissionregistration/v1.ValidatingAdmissionPolicyBinding: *policy
admissionregistration/v1.MutatingAdmissionPolicy: *policy
admissionregistration/v1.MutatingAdmissionPolicyBinding: *policy
admissionregistration/v1.ValidatingAdmissionPolicySpec:
  allOf:
  - &policySpec
    required: [matchConstraints]
    properties: {matchConstraints: {required: [resourceRules]}, matchConditions: *conditions}
    x-not-empty: [failurePolicy]
  x-at-least-one: [validations, auditAnnotations]
  properties: {auditAnnotations: {x-kubernetes-list-map-keys: [key], items: {properties: {key: *qualifiedName}}}}
admissionregistration/v1.MutatingAdmissionPolicySpec:
  allOf: [*policySpec]
  required: [mutations]
admissionregistration/v1.Validation:
  properties: {reason: {enum: [Unauthorized, Forbidden, Invalid, RequestEntityTooLarge]}}
  x-not-empty: [reason]
admissionregistration/v1.Variable:
  properties: {name: {pattern: "^[_a-zA-Z][_a-zA-Z0-9]*$"}}
admissionregistration/v1.ParamKind:
  required: [apiVersion, kind]
  properties: {apiVersion: {format: api-version}, kind: {format: kind}}
admissionregistration/v1.ValidatingAdmissionPolicyBindingSpec:
  properties: {policyName: *dnsSubdomain, validationActions: *set}
admissionregistration/v1.ParamRef:
  required: [parameterNotFoundAction]
  x-one-of: [name, selector]
  properties: {name: *pathSegment, parameterNotFoundAction: {enum: [Allow, Deny]}}

# Extensions of the API

apiregistration/v1.APIService:
  required: [spec]
  x-relations: [named-for-version-and-group]
apiregistration/v1.APIServiceSpec:
  required: [version, groupPriorityMinimum, versionPriority]
  properties:
    group: *dnsSubdomain
    version: {format: identifier}
    groupPriorityMinimum: {minimum: 1, maximum: 20000}
    versionPriority: {minimum: 1, maximum: 1000}
  x-when:
    service: {"": {x-none-of: [caBundle], properties: {insecureSkipTLSVerify: *leftOut}}}
    insecureSkipTLSVerify: {"true": {x-none-of: [caBundle]}}
apiregistration/v1.ServiceReference:
  required: [namespace, name]
  properties: {port: *port}

apiextensions/v1.CustomResourceDefinition:
  x-relations: [named-for-plural-and-group]
apiextensions/v1.CustomResourceDefinitionSpec:
  properties:
    group: {format: two-part-domain}
    scope: {enum: [Namespaced, Cluster]}
    versions: {allOf: [*distinctNames], x-relations: [one-version-is-stored]}
apiextensions/v1.CustomResourceDefinitionNames:
  properties:
    plural: &identifier {format: identifier}
    singular: *identifier
    shortNames: {items: *identifier}
    categories: {items: *identifier}
    kind: {format: kind}
    listKind: {format: kind}
apiextensions/v1.CustomResourceDefinitionVersion:
  required: [schema]
  properties: {name: *identifier}
apiextensions/v1.CustomResourceValidation:
  required: [openAPIV3Schema]
  properties: {openAPIV3Schema: {properties: {type: {enum: [object]}}, x-relations: [schema-is-structural]}}
apiextensions/v1.JSONSchemaProps:
  properties:
    type: {enum: [object, array, string, integer, number, boolean]}
    uniqueItems: *leftOut
    x-kubernetes-list-map-keys: *set
    x-kubernetes-preserve-unknown-fields: {enum: [true]}
    x-kubernetes-list-type: {enum: [atomic, set, map]}
    x-kubernetes-map-type: {enum: [atomic, granular]}
  x-nested: [items, additionalProperties]
  x-none-of: [$ref, id, additionalItems]
  x-not-empty: [x-kubernetes-list-type, x-kubernetes-map-type]
  x-when:
    x-kubernetes-list-type: {map: {required: [x-kubernetes-list-map-keys]}}
    x-kubernetes-list-map-keys: {"*": {required: [x-kubernetes-list-type]}}
apiextensions/v1.CustomResourceColumnDefinition:
  properties:
    type: {enum: [integer, number, string, boolean, date]}
    format: {enum: [int32, int64, float, double, byte, date, date-time, password]}
    jsonPath: {pattern: '^\.'}
apiextensions/v1.CustomResourceSubresourceScale:
  properties:
    specReplicasPath: {pattern: '^\.spec\.'}
    statusReplicasPath: {pattern: '^\.status\.'}
    labelSelectorPath: {pattern: '^\.(spec|status)\.'}
apiextensions/v1.CustomResourceConversion:
  properties: {strategy: {enum: [None, Webhook]}}
  x-when: {strategy: {Webhook: {required: [webhook], properties: {webhook: {required: [clientConfig]}}}, None: {x-ignored: [webhook]}}}
apiextensions/v1.WebhookConversion:
  properties: {conversionReviewVersions: *reviewVersions}

# The Flux Operator adds its own kinds to those that an Alert or a Receiver may name.
notification/v1.CrossNamespaceObjectReference:
  x-unchecked: [kind]
notification/v1.ReceiverResource:
  x-unchecked: [kind]
