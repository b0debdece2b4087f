apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: krmd-webhook
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: krmd-webhook
spec:
  secretName: krmd-webhook
  dnsNames: [krmd-webhook.krmd.svc]
  issuerRef:
    name: krmd-webhook
  # With the same key, the API server's CA bundle and the pods need not change in step.
  privateKey:
    rotationPolicy: Never
