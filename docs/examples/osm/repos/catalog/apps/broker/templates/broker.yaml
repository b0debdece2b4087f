apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${APPNAME}
  namespace: flux-system
spec:
  interval: 1h
  sourceRef: {kind: GitRepository, name: catalog}
  path: ./apps/broker/manifests
  prune: true
  targetNamespace: ${TARGET_NS}
