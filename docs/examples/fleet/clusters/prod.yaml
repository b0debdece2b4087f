apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
spec:
  interval: 1h
  prune: true
  path: ./overlays/prod
  sourceRef: {kind: GitRepository, name: fleet}
  images:
  - {name: example.org/web, newTag: "0.8"}
  patches:
  - target: {kind: Deployment, name: shop-web-live, namespace: prod}
    patch: |
      - {op: add, path: /spec/template/spec/volumes, value: [{name: a, secret: {secretName: token-live}}]}
