apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.example.org
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  matchPolicy: Exact
  timeoutSeconds: 5
  clientConfig: {service: {namespace: guard, name: guard, path: /validate, port: 8443}}
  namespaceSelector: {matchLabels: {guarded: "true"}}
  matchConditions: [{name: not-dry, expression: "!request.dryRun"}]
  rules: [{operations: [CREATE], apiGroups: ["*"], apiVersions: [v1], resources: [gadgets], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: filler}
webhooks:
- name: filler.example.org
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: NoneOnDryRun
  reinvocationPolicy: IfNeeded
  clientConfig: {url: "https://filler.example.org/fill", caBundle: Y2VydA==}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{operations: [UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments], resourceNames: [web]}]
  variables: [{name: most, expression: "5"}]
  validations: [{expression: object.spec.replicas <= 5, message: too many, reason: Invalid}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec:
  policyName: few-replicas
  validationActions: [Deny]
  paramRef: {name: settings, parameterNotFoundAction: Allow}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.org}
spec:
  group: metrics.example.org
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 10
  insecureSkipTLSVerify: true
  service: {namespace: metrics, name: metrics, port: 443}
---
# No resource is of this kind, so the spoilt definitions change no other verdict.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: drafts.unused.example.org}
spec:
  group: unused.example.org
  scope: Namespaced
  names: {plural: drafts, singular: draft, kind: Draft, listKind: DraftList, shortNames: [dr], categories: [all]}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: drafts, name: convert}}}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size]
            properties:
              size: {type: integer, minimum: 1}
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              port: {x-kubernetes-int-or-string: true}
              extra: {x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: batch}
spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: batch}
spec:
  priorityLevelConfiguration: {name: batch}
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: team, name: runner}}]
    resourceRules: [{verbs: [list], apiGroups: [batch], resources: [jobs], clusterScope: true}]
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: card.example.org}
spec:
  selectors: [{cel: {expression: "true"}}]
  config: [{opaque: {driver: card.example.org, parameters: {mode: shared}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: cards}
spec:
  spec:
    devices:
      requests: [{name: card, exactly: {deviceClassName: card.example.org, allocationMode: ExactCount, count: 2}}]
