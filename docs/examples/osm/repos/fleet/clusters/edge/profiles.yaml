# The cluster's default profiles, one of each type.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: infra-controllers
  namespace: flux-system
  labels:
    osm_profile_type: infra-controllers
spec:
  interval: 1h
  sourceRef: {kind: GitRepository, name: fleet-repo}
  path: ./osm_admin/infra-controller-profiles/edge
  prune: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: infra-configs
  namespace: flux-system
  labels:
    osm_profile_type: infra-configs
spec:
  dependsOn:
    - name: infra-controllers
  interval: 1h
  sourceRef: {kind: GitRepository, name: fleet-repo}
  path: ./osm_admin/infra-config-profiles/edge
  prune: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: managed-resources
  namespace: flux-system
  labels:
    osm_profile_type: managed-resources
spec:
  dependsOn:
    - name: infra-configs
  interval: 1h
  sourceRef: {kind: GitRepository, name: fleet-repo}
  path: ./osm_admin/managed-resources/edge
  prune: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
  namespace: flux-system
  labels:
    osm_profile_type: apps
spec:
  dependsOn:
    - name: infra-configs
  interval: 1h
  sourceRef: {kind: GitRepository, name: fleet-repo}
  path: ./osm_admin/app-profiles/edge
  prune: true
