name: install-every-kind-0
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r7}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r72}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r27}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r50}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r6}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r74}}
    - {apiVersion: v1, kind: Job, metadata: {name: r7}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r12}}
    - {apiVersion: v1, kind: Service, metadata: {name: r55}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r7}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r41}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r15}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r19}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r53}}
    - {apiVersion: v1, kind: Service, metadata: {name: r74}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r70}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r64}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r68}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r11}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r28}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r80}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r9}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r54}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r80}}
    - {apiVersion: v1, kind: Application, metadata: {name: r73}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r30}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r83}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r8}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r6}}
    - {apiVersion: v1, kind: Role, metadata: {name: r4}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r74}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r46}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r50}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r11}}
  order: install
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: r50}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r41}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r19}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r50}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r83}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r6}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r9}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r68}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r12}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r46}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r74}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r7}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r64}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r27}}
    - {apiVersion: v1, kind: Role, metadata: {name: r4}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r11}}
    - {apiVersion: v1, kind: Service, metadata: {name: r55}}
    - {apiVersion: v1, kind: Service, metadata: {name: r74}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r53}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r8}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r30}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r11}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r70}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r54}}
    - {apiVersion: v1, kind: Job, metadata: {name: r7}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r72}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r15}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r28}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r80}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r80}}
    - {apiVersion: v1, kind: Application, metadata: {name: r73}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r6}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r74}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r7}}
---
name: install-every-kind-1
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Secret, metadata: {name: r89}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r31}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r77}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r19}}
    - {apiVersion: v1, kind: Role, metadata: {name: r93}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r63}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r23}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r65}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r53}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r43}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r10}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r46}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r99}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r67}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r9}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r43}}
    - {apiVersion: v1, kind: Application, metadata: {name: r97}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r85}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r38}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r38}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r9}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r40}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r73}}
    - {apiVersion: v1, kind: Service, metadata: {name: r36}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r73}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r5}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r53}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r31}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r57}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r62}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r15}}
    - {apiVersion: v1, kind: Service, metadata: {name: r71}}
    - {apiVersion: v1, kind: Job, metadata: {name: r96}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r21}}
  order: install
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: r46}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r73}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r38}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r31}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r23}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r89}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r99}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r31}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r10}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r73}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r38}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r67}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r63}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r43}}
    - {apiVersion: v1, kind: Role, metadata: {name: r93}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r57}}
    - {apiVersion: v1, kind: Service, metadata: {name: r36}}
    - {apiVersion: v1, kind: Service, metadata: {name: r71}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r77}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r9}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r15}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r65}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r53}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r21}}
    - {apiVersion: v1, kind: Job, metadata: {name: r96}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r43}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r19}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r62}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r53}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r5}}
    - {apiVersion: v1, kind: Application, metadata: {name: r97}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r85}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r40}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r9}}
---
name: helm-every-kind-1
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r11}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r88}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r77}}
    - {apiVersion: v1, kind: Service, metadata: {name: r9}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r1}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r23}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r96}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r51}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r8}}
    - {apiVersion: v1, kind: Job, metadata: {name: r28}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r2}}
    - {apiVersion: v1, kind: Application, metadata: {name: r34}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r54}}
    - {apiVersion: v1, kind: Service, metadata: {name: r79}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r70}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r16}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r15}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r54}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r11}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r10}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r33}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r34}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r99}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r81}}
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r5}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r43}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r33}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r16}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r23}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r53}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r63}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r35}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r73}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r5}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r58}}
    - {apiVersion: v1, kind: Role, metadata: {name: r7}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r65}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r68}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r34}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r41}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r19}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r86}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r89}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r33}}
  order: helm
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r5}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r16}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r99}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r23}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r34}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r96}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r16}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r54}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r86}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r33}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r51}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r19}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r68}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r65}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r73}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r63}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r89}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r41}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r11}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r35}}
    - {apiVersion: v1, kind: Role, metadata: {name: r7}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r88}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r23}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r54}}
    - {apiVersion: v1, kind: Service, metadata: {name: r9}}
    - {apiVersion: v1, kind: Service, metadata: {name: r79}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r34}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r2}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r81}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r11}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r33}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r10}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r77}}
    - {apiVersion: v1, kind: Job, metadata: {name: r28}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r8}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r33}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r15}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r58}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r1}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r43}}
    - {apiVersion: v1, kind: Application, metadata: {name: r34}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r70}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r5}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r53}}
---
name: helm-every-kind-2
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Pod, metadata: {name: r37}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r20}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r1}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r17}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r45}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r55}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r6}}
    - {apiVersion: v1, kind: Service, metadata: {name: r31}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r80}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r31}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r4}}
    - {apiVersion: v1, kind: Role, metadata: {name: r64}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r94}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r46}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r42}}
    - {apiVersion: v1, kind: Service, metadata: {name: r27}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r23}}
    - {apiVersion: v1, kind: Job, metadata: {name: r57}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r20}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r16}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r85}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r76}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r9}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r33}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r58}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r93}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r48}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r70}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r51}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r81}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r5}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r10}}
    - {apiVersion: v1, kind: Application, metadata: {name: r39}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r23}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r41}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r7}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r32}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r0}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r85}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r34}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r44}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r88}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r36}}
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r90}}
  order: helm
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r90}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r45}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r93}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r81}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r17}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r51}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r44}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r6}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r16}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r1}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r9}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r80}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r94}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r32}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r55}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r20}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r7}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r10}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r85}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r48}}
    - {apiVersion: v1, kind: Role, metadata: {name: r64}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r85}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r36}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r76}}
    - {apiVersion: v1, kind: Service, metadata: {name: r31}}
    - {apiVersion: v1, kind: Service, metadata: {name: r27}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r88}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r37}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r5}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r58}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r23}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r20}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r34}}
    - {apiVersion: v1, kind: Job, metadata: {name: r57}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r0}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r33}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r46}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r42}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r70}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r41}}
    - {apiVersion: v1, kind: Application, metadata: {name: r39}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r31}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r23}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r4}}
---
name: helm-uninstall-every-kind-0
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Certificate, metadata: {name: r84}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r87}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r29}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r71}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r68}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r6}}
    - {apiVersion: v1, kind: Service, metadata: {name: r87}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r10}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r67}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r72}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r96}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r80}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r46}}
    - {apiVersion: v1, kind: Job, metadata: {name: r91}}
    - {apiVersion: v1, kind: Service, metadata: {name: r95}}
    - {apiVersion: v1, kind: Application, metadata: {name: r8}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r67}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r64}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r58}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r80}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r88}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r31}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r87}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r82}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r95}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r8}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r68}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r74}}
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r11}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r57}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r48}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r64}}
    - {apiVersion: v1, kind: Role, metadata: {name: r13}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r33}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r94}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r2}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r0}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r62}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r5}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r3}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r17}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r60}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r2}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r81}}
  order: helm-uninstall
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r67}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r96}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r64}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r72}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r2}}
    - {apiVersion: v1, kind: Service, metadata: {name: r87}}
    - {apiVersion: v1, kind: Service, metadata: {name: r95}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r74}}
    - {apiVersion: v1, kind: Job, metadata: {name: r91}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r87}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r88}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r82}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r29}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r10}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r3}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r5}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r17}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r81}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r46}}
    - {apiVersion: v1, kind: Role, metadata: {name: r13}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r48}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r57}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r71}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r6}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r80}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r2}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r80}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r68}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r87}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r31}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r62}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r33}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r0}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r58}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r8}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r95}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r64}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r68}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r94}}
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r11}}
    - {apiVersion: v1, kind: Application, metadata: {name: r8}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r84}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r60}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r67}}
---
name: helm-uninstall-every-kind-2
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r51}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r3}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r52}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r21}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r16}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r17}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r10}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r43}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r21}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r96}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r80}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r62}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r6}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r30}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r60}}
    - {apiVersion: v1, kind: Application, metadata: {name: r85}}
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r54}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r32}}
    - {apiVersion: v1, kind: Role, metadata: {name: r36}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r61}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r93}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r33}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r53}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r71}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r94}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r15}}
    - {apiVersion: v1, kind: Service, metadata: {name: r70}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r97}}
    - {apiVersion: v1, kind: Job, metadata: {name: r26}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r70}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r82}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r92}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r36}}
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r38}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r70}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r38}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r78}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r83}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r94}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r83}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r57}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r51}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r6}}
    - {apiVersion: v1, kind: Service, metadata: {name: r50}}
  order: helm-uninstall
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ValidatingWebhookConfiguration, metadata: {name: r54}}
    - {apiVersion: v1, kind: MutatingWebhookConfiguration, metadata: {name: r3}}
    - {apiVersion: v1, kind: APIService, metadata: {name: r97}}
    - {apiVersion: v1, kind: Ingress, metadata: {name: r80}}
    - {apiVersion: v1, kind: IngressClass, metadata: {name: r51}}
    - {apiVersion: v1, kind: Service, metadata: {name: r70}}
    - {apiVersion: v1, kind: Service, metadata: {name: r50}}
    - {apiVersion: v1, kind: CronJob, metadata: {name: r70}}
    - {apiVersion: v1, kind: Job, metadata: {name: r26}}
    - {apiVersion: v1, kind: StatefulSet, metadata: {name: r92}}
    - {apiVersion: v1, kind: HorizontalPodAutoscaler, metadata: {name: r10}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: r6}}
    - {apiVersion: v1, kind: ReplicaSet, metadata: {name: r93}}
    - {apiVersion: v1, kind: ReplicationController, metadata: {name: r52}}
    - {apiVersion: v1, kind: Pod, metadata: {name: r57}}
    - {apiVersion: v1, kind: DaemonSet, metadata: {name: r78}}
    - {apiVersion: v1, kind: RoleBindingList, metadata: {name: r96}}
    - {apiVersion: v1, kind: RoleBinding, metadata: {name: r17}}
    - {apiVersion: v1, kind: RoleList, metadata: {name: r82}}
    - {apiVersion: v1, kind: Role, metadata: {name: r36}}
    - {apiVersion: v1, kind: ClusterRoleBindingList, metadata: {name: r62}}
    - {apiVersion: v1, kind: ClusterRoleBinding, metadata: {name: r6}}
    - {apiVersion: v1, kind: ClusterRoleList, metadata: {name: r70}}
    - {apiVersion: v1, kind: ClusterRole, metadata: {name: r16}}
    - {apiVersion: v1, kind: CustomResourceDefinition, metadata: {name: r21}}
    - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: r60}}
    - {apiVersion: v1, kind: PersistentVolume, metadata: {name: r53}}
    - {apiVersion: v1, kind: StorageClass, metadata: {name: r43}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: r36}}
    - {apiVersion: v1, kind: SecretList, metadata: {name: r38}}
    - {apiVersion: v1, kind: Secret, metadata: {name: r32}}
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: r94}}
    - {apiVersion: v1, kind: PodDisruptionBudget, metadata: {name: r94}}
    - {apiVersion: v1, kind: PodSecurityPolicy, metadata: {name: r83}}
    - {apiVersion: v1, kind: LimitRange, metadata: {name: r33}}
    - {apiVersion: v1, kind: ResourceQuota, metadata: {name: r51}}
    - {apiVersion: v1, kind: NetworkPolicy, metadata: {name: r83}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r30}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: r15}}
    - {apiVersion: v1, kind: PriorityClass, metadata: {name: r38}}
    - {apiVersion: v1, kind: Application, metadata: {name: r85}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r21}}
    - {apiVersion: v1, kind: Certificate, metadata: {name: r61}}
    - {apiVersion: v1, kind: Zone, metadata: {name: r71}}
---
name: unlisted-kind-follows-namespace
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Application, metadata: {name: a}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: "n"}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: d}}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: "n"}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: d}}
    - {apiVersion: v1, kind: Application, metadata: {name: a}}
---
name: stable-within-a-kind
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Service, metadata: {name: b, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: a, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: c, namespace: x}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: "n"}}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: "n"}}
    - {apiVersion: v1, kind: Service, metadata: {name: b, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: a, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: c, namespace: x}}
---
name: by-name
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Service, metadata: {name: b, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: a, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: c, namespace: x}}
  byName: true
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Service, metadata: {name: c, namespace: x}}
    - {apiVersion: v1, kind: Service, metadata: {name: a, namespace: "y"}}
    - {apiVersion: v1, kind: Service, metadata: {name: b, namespace: "y"}}
---
name: own-kinds
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: "n"}}
    - {apiVersion: v1, kind: Application, metadata: {name: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: b, namespace: "y"}}
    - {apiVersion: v1, kind: Deployment, metadata: {name: d}}
  kinds: [Deployment, Service]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Deployment, metadata: {name: d}}
    - {apiVersion: v1, kind: Service, metadata: {name: b, namespace: "y"}}
    - {apiVersion: v1, kind: Application, metadata: {name: a}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: "n"}}
---
name: unknown-order
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Namespace, metadata: {name: "n"}}]
  order: instal
expect: {reason: INVALID_REQUEST, mentions: [uninstall]}
---
name: kustomize-0
route: /v1/sort
basis: kustomize 5.8.1
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
  order: kustomize
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
---
name: flux-0
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
  order: flux
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
---
name: kustomize-1
route: /v1/sort
basis: kustomize 5.8.1
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
  order: kustomize
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
---
name: kustomize-2
route: /v1/sort
basis: kustomize 5.8.1
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
  order: kustomize
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
---
name: flux-uninstall-2
route: /v1/sort
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
  order: flux-uninstall
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: upf}}
    - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: amf}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: upf, namespace: b}}
    - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: amf, namespace: b}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: upf, namespace: a}}
    - {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: amf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: upf, namespace: a}}
    - {apiVersion: batch/v1, kind: Job, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: upf, namespace: a}}
    - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Pod, metadata: {name: amf, namespace: a}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: upf, namespace: b}}
    - {apiVersion: apps/v1, kind: Deployment, metadata: {name: amf, namespace: b}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a-b}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: Service, metadata: {name: amf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: upf, namespace: a}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: amf, namespace: a}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: upf}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: amf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: upf}}
    - {apiVersion: v1, kind: Namespace, metadata: {name: amf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: upf}}
    - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: amf}}
