apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${CLUSTER_KUSTOMIZATION_NAME}
  namespace: managed-resources
spec:
  interval: 1h
  sourceRef: {kind: GitRepository, name: catalog, namespace: flux-system}
  path: ./cloud-resources/cluster/manifests
  prune: true
  postBuild:
    substitute:
      cluster_name: ${CLUSTER_KUSTOMIZATION_NAME}
      node_count: "1" # enough for a trial
      vm_size: small
