apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: krmd-policy
  annotations:
    cert-manager.io/inject-ca-from: krmd/krmd-webhook
webhooks:
  - name: policy.webhook.krmd
    admissionReviewVersions: [v1]
    sideEffects: None
    # With Ignore, an object that is over one of krmd's limits would be admitted unchecked.
    failurePolicy: Fail
    # krmd's own pods, and those that it needs, must be able to start while it is down.
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [krmd, kube-system, kube-node-lease, cert-manager]
    clientConfig:
      service:
        name: krmd-webhook
        namespace: krmd
        path: /v1/admit
    rules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [services]
        operations: [CREATE, UPDATE]
