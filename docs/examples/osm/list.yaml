apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
# Flux applies the application's folder from this.
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    name: ${APPNAME}
    namespace: flux-system
    annotations:
      config.kubernetes.io/path: app.yaml
      internal.config.kubernetes.io/path: app.yaml
  spec:
    interval: 1h0m0s
    path: ./apps/template # set for each instance
    sourceRef: {kind: GitRepository, name: catalog}
    postBuild:
      substitute:
        cluster: ${cluster_name} # Flux fills this in
