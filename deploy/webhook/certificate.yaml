# The API server trusts a long-lived CA, so the pods can pick up a renewed certificate at their own pace.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: krmd-self-signed
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: krmd-webhook-ca
spec:
  secretName: krmd-webhook-ca
  isCA: true
  commonName: krmd-webhook-ca
  duration: 87600h
  # With the same key, what the CA has signed stays valid when it is renewed itself.
  privateKey:
    rotationPolicy: Never
  issuerRef:
    name: krmd-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: krmd-webhook-ca
spec:
  ca:
    secretName: krmd-webhook-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: krmd-webhook
spec:
  secretName: krmd-webhook
  dnsNames: [krmd-webhook.krmd.svc]
  issuerRef:
    name: krmd-webhook-ca
