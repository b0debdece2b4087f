# Flux applies the App's manifests from this.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${APPNAME}
  namespace: flux-system
spec:
  interval: ${INTERVAL}
  path: ./unset # the brick sets this
  sourceRef: {kind: GitRepository, name: catalog}
  postBuild:
    substitute:
      cluster: ${cluster_name} # Flux fills this in
