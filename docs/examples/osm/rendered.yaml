apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
# Flux applies the application's folder from this.
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata:
    name: upf
    namespace: flux-system
    annotations:
      config.kubernetes.io/path: app.yaml
      internal.config.kubernetes.io/path: app.yaml
    labels:
      team: core
  spec:
    interval: 1h0m0s
    path: ./apps/upf # set for each instance
    sourceRef: {kind: GitRepository, name: catalog}
    postBuild:
      substitute:
        cluster: ${cluster_name} # Flux fills this in
    wait: true
    prune: true
    targetNamespace: core
    components:
    - ../monitoring
    patches:
    - target:
        kind: HelmRelease
        name: upf
      patch: |
        - op: add
          path: /spec/values
          value:
            replicas: 2
    - target:
        kind: HelmRelease
        name: upf
      patch: |
        - op: add
          path: /spec/valuesFrom
          value:
          - kind: ConfigMap
            name: upf-values
            valuesKey: values.yaml
          - kind: Secret
            name: upf-values
            valuesKey: values.yaml
- apiVersion: v1
  kind: ConfigMap
  metadata:
    name: upf-values
    namespace: core
    annotations:
      config.kubernetes.io/path: values.yaml
      internal.config.kubernetes.io/path: values.yaml
  data:
    values.yaml: |
      logLevel: info
- apiVersion: v1
  kind: Secret
  metadata:
    name: upf-values
    namespace: core
    annotations:
      config.kubernetes.io/path: secret.yaml
      internal.config.kubernetes.io/path: secret.yaml
  data:
    values.yaml: cGFzc3dvcmQ6IGV4YW1wbGUK
