apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ${NODEGROUP_KUSTOMIZATION_NAME}
  namespace: managed-resources
spec:
  interval: 1h
  sourceRef: {kind: GitRepository, name: catalog, namespace: flux-system}
  path: ./cloud-resources/node-group/manifests
  prune: true
  postBuild:
    substitute:
      group_name: ${NODEGROUP_KUSTOMIZATION_NAME}
      cluster_name: edge
      node_count: "1" # enough for a trial
      vm_size: small
