apiVersion: v1
kind: Service
metadata:
  name: krmd-webhook
spec:
  selector:
    app.kubernetes.io/name: krmd
  ports:
    - name: admission
      port: 443
      targetPort: admission
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: krmd
  annotations:
    cert-manager.io/inject-ca-from: krmd/krmd-webhook
webhooks:
  - name: aerospike.webhook.krmd
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service:
        name: krmd-webhook
        namespace: krmd
        path: /mutate-asdb-aerospike-com-v1-aerospikecluster
    rules:
      - apiGroups: [asdb.aerospike.com]
        apiVersions: [v1]
        resources: [aerospikeclusters]
        operations: [CREATE, UPDATE]
