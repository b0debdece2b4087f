name: keep-by-api-version
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: keep-by-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: keep-by-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
---
name: keep-by-api-version-and-kind
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: keep-by-api-version-and-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: keep-by-api-version-and-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
---
name: keep-by-kind-and-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {kind: Kustomization, name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: keep-by-kind-and-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {kind: Kustomization, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
---
name: keep-by-name-and-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {name: upf, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
---
name: keep-by-api-version-and-kind-and-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: keep-by-api-version-and-name-and-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, name: upf, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
---
name: keep-by-kind-and-name-and-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {kind: Kustomization, name: upf, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
---
name: keep-by-api-version-and-kind-and-name-and-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}]
---
name: delete-by-api-version
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  delete: {apiVersion: kustomize.toolkit.fluxcd.io/v1}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}]
---
name: delete-by-kind
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  delete: {kind: Kustomization}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}]
---
name: delete-by-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  delete: {name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}]
---
name: delete-by-namespace
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  delete: {namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}]
---
name: delete-by-kind-and-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  delete: {kind: Kustomization, name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
---
name: delete-by-all-four
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
  delete: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: KustomizationSet, metadata: {name: upf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: core5g}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}
---
name: upsert-by-api-version
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: upsert-by-kind
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {kind: Kustomization}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
---
name: upsert-by-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {name: upf}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
---
name: upsert-by-namespace
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {namespace: core5g}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
---
name: set-filename-by-api-version
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1}, setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: amf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: set-filename-by-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {name: upf}, setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
---
name: set-filename-by-namespace
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {namespace: core5g}, setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: amf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
---
name: append-by-api-version
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1}, append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
---
name: append-by-kind
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {kind: Kustomization}, append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
---
name: append-by-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {name: upf}, append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
---
name: append-by-namespace
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {namespace: core5g}, append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
---
name: drop-by-api-version
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1}, drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
---
name: drop-by-kind
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {kind: Kustomization}, drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../hpa"]}
---
name: drop-by-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {name: upf}, drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../hpa"]}
---
name: drop-by-namespace
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {namespace: core5g}, drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../hpa"]}
---
name: insert-by-all-four
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    insert: {path: "$.spec.suspend", value: true}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: upsert-by-all-four
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    upsert: {path: "$.spec.suspend", value: true}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: update-by-all-four
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    update: {path: "$.spec.interval", value: "1h"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "1h"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: reject-by-all-four
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    reject: {path: "$.spec.interval"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: set-filename-by-all-four
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    setFilename: {filename: upf.yaml}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: append-by-all-four
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    append: {path: "$.spec.components", value: "../sriov"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
---
name: keep-no-selector
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: delete-no-selector
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  delete: {}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: set-filename-no-selector
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: amf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
---
name: append-no-selector
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
---
name: keep-all-fields-empty-strings
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {apiVersion: "", kind: "", name: "", namespace: ""}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: delete-all-fields-empty-strings
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  delete: {apiVersion: "", kind: "", name: "", namespace: ""}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: keep-no-match
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {name: smf}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: delete-no-match
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  delete: {name: smf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: update-no-match
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {name: smf}, update: {path: "$.spec.interval", value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: drop-no-match
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {name: smf}, drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: keep-name-is-not-a-pattern
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {name: "u.*"}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: keep-name-star-is-literal
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {name: "*"}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: keep-api-version-group-alone-does-not-match
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: upsert-namespace-default-does-not-match-absent
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf}, spec: {}}]
  edits: [{selector: {namespace: default}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf}, spec: {}}]
---
name: keep-numeric-name-does-not-match-string
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: 5, namespace: core5g}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: "5", namespace: core5g}}
  keep: {name: "5"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: "5", namespace: core5g}}]
---
name: upsert-duplicate-items-both-patched
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  edits: [{selector: {name: upf}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {suspend: true}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {suspend: true}
---
name: keep-namespace-with-cluster-scoped-item
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  keep: {namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
---
name: delete-namespace-with-cluster-scoped-item
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  delete: {namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Namespace, metadata: {name: core5g}}]
---
name: upsert-namespace-with-cluster-scoped-item
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {namespace: core5g}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"], suspend: true}
---
name: set-filename-namespace-with-cluster-scoped-item
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {namespace: core5g}, setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {components: ["../tls", "../hpa"]}
---
name: append-namespace-with-cluster-scoped-item
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {namespace: core5g}, append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
---
name: keep-kind-and-namespace-with-cluster-scoped-item
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  keep: {kind: Kustomization, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
---
name: delete-kind-and-namespace-with-cluster-scoped-item
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  delete: {kind: Kustomization, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Namespace, metadata: {name: core5g}}]
---
name: append-kind-and-namespace-with-cluster-scoped-item
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{selector: {kind: Kustomization, namespace: core5g}, append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa", "../sriov"]}
---
name: delete-name-and-namespace-with-cluster-scoped-item
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Namespace, metadata: {name: core5g}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {components: ["../tls", "../hpa"]}
  delete: {name: upf, namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Namespace, metadata: {name: core5g}}]
---
name: upsert-full-selector-item-lacks-namespace
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf}, spec: {}}]
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    upsert: {path: "$.spec.suspend", value: true}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf}, spec: {}}]
---
name: append-full-selector-item-lacks-namespace
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf}, spec: {}}]
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: upf, namespace: flux-system}
    append: {path: "$.spec.components", value: "../sriov"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf}, spec: {}}]
---
name: keep-name-with-metadata-less-item
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  keep: {name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
---
name: delete-name-with-metadata-less-item
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  delete: {name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}]
---
name: upsert-name-with-metadata-less-item
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  edits: [{selector: {name: upf}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
---
name: keep-api-version-and-name-with-metadata-less-item
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, name: upf}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
---
name: upsert-api-version-and-name-with-metadata-less-item
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  edits: [{selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, name: upf}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
---
name: append-api-version-and-name-with-metadata-less-item
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  edits:
  - {selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, name: upf}, append: {path: "$.spec.components", value: "../sriov"}}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", components: ["../sriov"]}
---
name: keep-kind-with-metadata-less-item
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  keep: {kind: Kustomization}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
---
name: upsert-namespace-with-metadata-less-item
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  edits: [{selector: {namespace: flux-system}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", suspend: true}
---
name: set-filename-creates-metadata
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [upf.yaml]}]
  edits: [{setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: [upf.yaml]
      metadata: {annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}}
---
name: keep-kind-with-kindless-item
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {metadata: {name: notes}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  keep: {kind: Kustomization}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
---
name: upsert-kind-with-kindless-item
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {metadata: {name: notes}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  edits: [{selector: {kind: Kustomization}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {metadata: {name: notes}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {suspend: true}
---
name: delete-empty-record
route: /v1/filter
basis: "contract; patch.nu fails"
request: {resourceList: {}, delete: {}}
expect: {json: {}}
---
name: insert-empty-record
route: /v1/patch
basis: "contract; patch.nu fails"
request: {resourceList: {}, edits: [{insert: {path: "$.spec.suspend", value: true}}]}
expect: {json: {}}
---
name: upsert-empty-record
route: /v1/patch
basis: "contract; patch.nu fails"
request: {resourceList: {}, edits: [{upsert: {path: "$.spec.suspend", value: true}}]}
expect: {json: {}}
---
name: set-filename-empty-record
route: /v1/patch
basis: "contract; patch.nu fails"
request: {resourceList: {}, edits: [{setFilename: {filename: upf.yaml}}]}
expect: {json: {}}
---
name: append-empty-record
route: /v1/patch
basis: "contract; patch.nu fails"
request: {resourceList: {}, edits: [{append: {path: "$.spec.components", value: "../sriov"}}]}
expect: {json: {}}
---
name: drop-empty-record
route: /v1/patch
basis: "contract; patch.nu fails"
request: {resourceList: {}, edits: [{drop: {path: "$.spec.components", value: "../tls"}}]}
expect: {json: {}}
---
name: keep-wrong-kind
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: List
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  keep: {}
expect: {reason: NOT_A_RESOURCE_LIST}
---
name: delete-wrong-kind
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: List
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  delete: {}
expect: {reason: NOT_A_RESOURCE_LIST}
---
name: set-filename-wrong-kind
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: List
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  edits: [{setFilename: {filename: upf.yaml}}]
expect: {reason: NOT_A_RESOURCE_LIST}
---
name: drop-wrong-kind
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: List
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect: {reason: NOT_A_RESOURCE_LIST}
---
name: upsert-bare-manifest-as-input
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: upf, namespace: flux-system}
    spec: {}
  edits: [{upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: upf, namespace: flux-system}
    spec: {suspend: true}
---
name: keep-kind-only-envelope
route: /v1/filter
basis: patch.nu
request: {resourceList: {kind: ResourceList, items: []}, keep: {}}
expect: {reason: NOT_A_RESOURCE_LIST}
---
name: upsert-missing-items
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList}
  edits: [{upsert: {path: "$.spec.suspend", value: true}}]
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList}}
---
name: append-missing-items
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList}
  edits: [{append: {path: "$.spec.components", value: "../sriov"}}]
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList}}
---
name: keep-null-items
route: /v1/filter
basis: "contract; patch.nu gives another result"
request: {resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: null}, keep: {}}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: null}}
---
name: keep-empty-items
route: /v1/filter
basis: patch.nu
request: {resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}, keep: {}}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: delete-empty-items
route: /v1/filter
basis: patch.nu
request: {resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}, delete: {}}
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: update-empty-items
route: /v1/patch
basis: patch.nu
request:
  resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}
  edits: [{update: {path: "$.spec.interval", value: "1h"}}]
expect: {json: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}}
---
name: keep-items-is-a-record
route: /v1/filter
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {}
  keep: {}
expect: {reason: INVALID_DOCUMENT}
---
name: keep-scalar-item
route: /v1/filter
basis: "contract; patch.nu gives another result"
request: {resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [upf.yaml]}, keep: {}}
expect: {reason: INVALID_DOCUMENT}
---
name: delete-preserves-function-config-and-results
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: cfg}, data: {site: madrid}}
    results: [{message: checked, severity: info}]
  delete: {kind: Kustomization}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: []
    functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: cfg}, data: {site: madrid}}
    results: [{message: checked, severity: info}]
---
name: upsert-preserves-function-config-and-results
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: cfg}, data: {site: madrid}}
    results: [{message: checked, severity: info}]
  edits: [{selector: {kind: Kustomization}, upsert: {path: "$.spec.suspend", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {suspend: true}
    functionConfig: {apiVersion: v1, kind: ConfigMap, metadata: {name: cfg}, data: {site: madrid}}
    results: [{message: checked, severity: info}]
---
name: path-no-dollar
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: spec.interval, value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "1h", prune: false}
---
name: path-double-quoted-member
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '$.spec."interval"', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "1h", prune: false}
---
name: path-backtick-member
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.`interval`", value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "1h", prune: false}
---
name: path-case-sensitive
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.Interval", value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, Interval: "1h"}
---
name: path-hyphen-and-underscore
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.postBuild.substitute.node_count-max", value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, postBuild: {substitute: {node_count-max: "1h"}}}
---
name: path-member-with-space
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '$.spec."sync window"', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, sync window: "1h"}
---
name: path-empty-member
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '$.spec.""', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, "": "1h"}
---
name: path-escaped-quote
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '$.spec."a\"b"', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, 'a"b': "1h"}
---
name: path-unicode-member
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: !escaped '$.spec."región"', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, !escaped "región": "1h"}
---
name: path-star-is-every-value
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.*", value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "1h", prune: "1h"}
---
name: path-whole-path-quoted-is-one-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '"spec.interval"', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
      spec.interval: "1h"
---
name: path-trailing-dot
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.interval.", value: "1h"}}]
expect: {reason: INVALID_PATH}
---
name: path-leading-dot
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: ".spec.interval", value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "1h", prune: false}
---
name: path-root-only
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.", value: "1h"}}]
expect: {reason: INVALID_PATH}
---
name: path-question-mark-inside-quotes
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '$.spec."interval?"', value: "1h"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, "interval?": "1h"}
---
name: path-quoted-dots-and-slash
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: '$.metadata.labels."app.kubernetes.io/part-of"', value: core5g}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system, labels: {app.kubernetes.io/part-of: core5g}}
      spec: {interval: "5m", prune: false}
---
name: path-brackets-are-an-index
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: "$.spec.dependsOn[0].name", value: nrf}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: nrf}, {name: multus, namespace: net}]}
---
name: path-leading-zero-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{upsert: {path: "$.spec.components.01", value: "../x"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../x"]}
---
name: path-quoted-digits-on-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{upsert: {path: '$.spec.values.tcp."8805"', value: x}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": x}}}
---
name: path-quoted-digits-on-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{upsert: {path: '$.spec.components."0"', value: "../x"}}]
expect: {reason: TYPE_MISMATCH}
---
name: path-quoted-digits-on-list-of-records
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: '$.spec.dependsOn."0"', value: x}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds, "0": x}, {name: multus, namespace: net, "0": x}]}
---
name: insert-existing-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.interval", value: new}}]
expect: {reason: KEY_EXISTS}
---
name: upsert-existing-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.interval", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: new, prune: false}
---
name: update-existing-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.interval", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: new, prune: false}
---
name: insert-missing-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.timeout", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, timeout: new}
---
name: upsert-missing-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.timeout", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, timeout: new}
---
name: update-missing-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.timeout", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: insert-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.postBuild.substitute.site", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, postBuild: {substitute: {site: new}}}
---
name: upsert-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.postBuild.substitute.site", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, postBuild: {substitute: {site: new}}}
---
name: reject-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{reject: {path: "$.spec.postBuild.substitute.site"}}]
expect: {reason: KEY_NOT_FOUND}
---
name: insert-null-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {timeout: null}
  edits: [{insert: {path: "$.spec.timeout", value: new}}]
expect: {reason: KEY_EXISTS}
---
name: upsert-null-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {timeout: null}
  edits: [{upsert: {path: "$.spec.timeout", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {timeout: new}
---
name: update-null-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {timeout: null}
  edits: [{update: {path: "$.spec.timeout", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {timeout: new}
---
name: reject-null-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {timeout: null}
  edits: [{reject: {path: "$.spec.timeout"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
---
name: insert-null-intermediate
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{insert: {path: "$.spec.postBuild.substitute", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: {substitute: new}}
---
name: upsert-null-intermediate
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{upsert: {path: "$.spec.postBuild.substitute", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: {substitute: new}}
---
name: update-null-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{update: {path: "$.spec.postBuild.substitute", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: reject-null-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{reject: {path: "$.spec.postBuild.substitute"}}]
expect: {reason: KEY_NOT_FOUND}
---
name: insert-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.interval.unit", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: upsert-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.interval.unit", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: update-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.interval.unit", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: reject-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{reject: {path: "$.spec.interval.unit"}}]
expect: {reason: TYPE_MISMATCH}
---
name: insert-index-existing
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{insert: {path: "$.spec.components.0", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: [new, "../tls", "../hpa"]}
---
name: update-index-existing
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{update: {path: "$.spec.components.0", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: [new, "../hpa"]}
---
name: reject-index-existing
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{reject: {path: "$.spec.components.0"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
---
name: insert-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{insert: {path: "$.spec.components.2", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", new]}
---
name: upsert-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{upsert: {path: "$.spec.components.2", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", new]}
---
name: update-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{update: {path: "$.spec.components.2", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: reject-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{reject: {path: "$.spec.components.2"}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: insert-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{insert: {path: "$.spec.components.3", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: upsert-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{upsert: {path: "$.spec.components.3", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: update-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{update: {path: "$.spec.components.3", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: reject-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{reject: {path: "$.spec.components.3"}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: insert-index-zero-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{insert: {path: "$.spec.components.0", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: [new]}
---
name: upsert-index-zero-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{upsert: {path: "$.spec.components.0", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: [new]}
---
name: update-index-zero-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{update: {path: "$.spec.components.0", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: reject-index-zero-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{reject: {path: "$.spec.components.0"}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: insert-index-under-missing-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.components.0", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, components: [new]}
---
name: upsert-index-under-missing-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.components.0", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, components: [new]}
---
name: update-index-under-missing-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.components.0", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: insert-integer-member-on-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{insert: {path: "$.spec.values.tcp.8805", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: upsert-integer-member-on-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{upsert: {path: "$.spec.values.tcp.8805", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: update-integer-member-on-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{update: {path: "$.spec.values.tcp.8805", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: reject-integer-member-on-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{reject: {path: "$.spec.values.tcp.8805"}}]
expect: {reason: TYPE_MISMATCH}
---
name: insert-through-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{insert: {path: "$.spec.dependsOn.1.name", value: new}}]
expect: {reason: KEY_EXISTS}
---
name: upsert-through-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: "$.spec.dependsOn.1.name", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: new, namespace: net}]}
---
name: reject-through-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{reject: {path: "$.spec.dependsOn.1.name"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {namespace: net}]}
---
name: upsert-through-index-equal-length
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: "$.spec.dependsOn.2.name", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}, {name: new}]}
---
name: update-through-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{update: {path: "$.spec.dependsOn.2.name", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: reject-through-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{reject: {path: "$.spec.dependsOn.2.name"}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: insert-rows-all-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{insert: {path: "$.spec.dependsOn.name", value: new}}]
expect: {reason: KEY_EXISTS}
---
name: upsert-rows-all-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: "$.spec.dependsOn.name", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: new}, {name: new, namespace: net}]}
---
name: reject-rows-all-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{reject: {path: "$.spec.dependsOn.name"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{}, {namespace: net}]}
---
name: insert-rows-none-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{insert: {path: "$.spec.dependsOn.readyExpr", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds, readyExpr: new}, {name: multus, namespace: net, readyExpr: new}]}
---
name: upsert-rows-none-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: "$.spec.dependsOn.readyExpr", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds, readyExpr: new}, {name: multus, namespace: net, readyExpr: new}]}
---
name: update-rows-none-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{update: {path: "$.spec.dependsOn.readyExpr", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: reject-rows-none-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{reject: {path: "$.spec.dependsOn.readyExpr"}}]
expect: {reason: KEY_NOT_FOUND}
---
name: upsert-rows-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
  edits: [{upsert: {path: "$.spec.dependsOn.name", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
---
name: update-rows-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
  edits: [{update: {path: "$.spec.dependsOn.name", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
---
name: reject-rows-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
  edits: [{reject: {path: "$.spec.dependsOn.name"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
---
name: insert-rows-of-scalars
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{insert: {path: "$.spec.components.name", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: upsert-rows-of-scalars
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{upsert: {path: "$.spec.components.name", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: update-rows-of-scalars
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{update: {path: "$.spec.components.name", value: new}}]
expect: {reason: TYPE_MISMATCH}
---
name: reject-rows-of-scalars
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{reject: {path: "$.spec.components.name"}}]
expect: {reason: TYPE_MISMATCH}
---
name: insert-optional-missing-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.timeout?", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, timeout: new}
---
name: upsert-optional-missing-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.timeout?", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, timeout: new}
---
name: update-optional-missing-leaf
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.timeout?", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: insert-optional-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.postBuild?.substitute.site", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, postBuild: {substitute: {site: new}}}
---
name: upsert-optional-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.postBuild?.substitute.site", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, postBuild: {substitute: {site: new}}}
---
name: update-optional-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.postBuild?.substitute.site", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: reject-optional-missing-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{reject: {path: "$.spec.postBuild?.substitute.site"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
---
name: insert-optional-rows-some-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{insert: {path: "$.spec.dependsOn.namespace?", value: new}}]
expect: {reason: KEY_EXISTS}
---
name: upsert-optional-rows-some-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{upsert: {path: "$.spec.dependsOn.namespace?", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds, namespace: new}, {name: multus, namespace: new}]}
---
name: update-optional-rows-some-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{update: {path: "$.spec.dependsOn.namespace?", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: reject-optional-rows-some-have-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{reject: {path: "$.spec.dependsOn.namespace?"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus}]}
---
name: insert-optional-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{insert: {path: "$.spec.components.3?", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: update-optional-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{update: {path: "$.spec.components.3?", value: new}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: reject-optional-index-beyond-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{reject: {path: "$.spec.components.3?"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
---
name: update-optional-existing-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.interval?", value: new}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: new, prune: false}
---
name: update-optional-leaf-missing-parent
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.postBuild.substitute?", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: update-optional-null-intermediate
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{update: {path: "$.spec.postBuild?.substitute?", value: new}}]
expect: {reason: KEY_NOT_FOUND}
---
name: reject-optional-leaf-missing-parent
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{reject: {path: "$.spec.postBuild.substitute?"}}]
expect: {reason: KEY_NOT_FOUND}
---
name: reject-optional-null-intermediate
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{reject: {path: "$.spec.postBuild?.substitute?"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
---
name: reject-optional-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{reject: {path: "$.spec.interval.unit?"}}]
expect: {reason: TYPE_MISMATCH}
---
name: insert-through-index-new-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{insert: {path: "$.spec.dependsOn.0.namespace", value: net}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds, namespace: net}, {name: multus, namespace: net}]}
---
name: insert-index-then-key-under-missing-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.dependsOn.0.name", value: crds}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, dependsOn: [{name: crds}]}
---
name: upsert-index-then-key-under-missing-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.dependsOn.0.name", value: crds}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, dependsOn: [{name: crds}]}
---
name: upsert-index-one-under-missing-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.components.1", value: "../x"}}]
expect: {reason: INDEX_OUT_OF_RANGE}
---
name: upsert-index-on-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.spec.interval.0", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: upsert-rows-nested-twice
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{upsert: {path: "$.spec.template.spec.containers.ports.protocol", value: UDP}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805, protocol: UDP}, {containerPort: 2152, protocol: UDP}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090, protocol: UDP}], args: ["-q"]}
---
name: upsert-rows-then-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{upsert: {path: "$.spec.template.spec.containers.ports.0.protocol", value: UDP}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805, protocol: UDP}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090, protocol: UDP}], args: ["-q"]}
---
name: upsert-rows-creates-intermediates
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{upsert: {path: "$.spec.template.spec.containers.resources.limits.cpu", value: "2"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - name: upf
              ports: [{containerPort: 8805}, {containerPort: 2152}]
              args: ["-v", "-q"]
              resources: {limits: {cpu: "2"}}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"], resources: {limits: {cpu: "2"}}}
---
name: insert-rows-creates-intermediates
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{insert: {path: "$.spec.template.spec.containers.resources.limits.cpu", value: "2"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - name: upf
              ports: [{containerPort: 8805}, {containerPort: 2152}]
              args: ["-v", "-q"]
              resources: {limits: {cpu: "2"}}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"], resources: {limits: {cpu: "2"}}}
---
name: update-rows-nested-twice
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{update: {path: "$.spec.template.spec.containers.ports.containerPort", value: 1}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 1}, {containerPort: 1}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 1}], args: ["-q"]}
---
name: reject-rows-then-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{reject: {path: "$.spec.template.spec.containers.args.0"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: []}
---
name: upsert-rows-that-are-lists
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {grid: [[{a: 1}]]}}
  edits: [{upsert: {path: "$.spec.values.grid.a", value: 2}}]
expect: {reason: TYPE_MISMATCH}
---
name: reject-last-key-leaves-empty-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
  edits: [{reject: {path: "$.spec.interval"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
---
name: reject-last-element-leaves-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls"]}
  edits: [{reject: {path: "$.spec.components.0"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
---
name: reject-top-level-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{reject: {path: "$.spec"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}}]
---
name: update-one-of-two-items-lacks-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: flux-system}, spec: {}}
  edits: [{update: {path: "$.spec.interval", value: "1h"}}]
expect: {reason: KEY_NOT_FOUND}
---
name: update-selected-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {kind: HelmRelease, name: upf}, update: {path: "$.metadata.name", value: upf-edge}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf-edge, namespace: core5g}
      spec: {interval: "5m"}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: upsert-value-false
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: false}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: false}}
---
name: upsert-value-zero
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: 0}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {values: {x: 0}}}
---
name: upsert-value-negative-int
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: -3}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: -3}}
---
name: upsert-value-whole-float
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: 2.0}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: 2.0}}
---
name: upsert-value-empty-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: ""}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: ""}}
---
name: upsert-value-numeric-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: "1.30"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: "1.30"}}
---
name: upsert-value-multiline-unicode-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits:
  - upsert:
      path: "$.spec.values.x"
      value: !escaped |
        línea 1
        ${SITE}: "ñ"
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec:
        values:
          x: !escaped |
            línea 1
            ${SITE}: "ñ"
---
name: upsert-value-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: []}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: []}}
---
name: upsert-value-mixed-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: [1, a, null, {k: [true]}]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, a, null, {k: [true]}]}}
---
name: upsert-value-int-above-2-53
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: 9007199254740993}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: 9007199254740993}}
---
name: upsert-value-int-above-int64
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: old}}
  edits: [{upsert: {path: "$.spec.values.x", value: 9223372036854775808}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: 9223372036854775808}}
---
name: upsert-record-replaces-not-merges
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system, labels: {tier: core}}
      spec: {}
  edits: [{upsert: {path: "$.metadata.labels", value: {site: madrid}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system, labels: {site: madrid}}
      spec: {}
---
name: upsert-record-into-missing-labels
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{upsert: {path: "$.metadata.labels", value: {site: madrid}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system, labels: {site: madrid}}
      spec: {interval: "5m", prune: false}
---
name: upsert-list-replaces
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{upsert: {path: "$.spec.components", value: ["../sriov"]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../sriov"]}
---
name: insert-list-at-index-not-flattened
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{insert: {path: "$.spec.components.1", value: [a, b]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", [a, b], "../hpa"]}
---
name: insert-value-null
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{insert: {path: "$.spec.timeout", value: null}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, timeout: null}
---
name: update-value-null
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{update: {path: "$.spec.interval", value: null}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: null, prune: false}
---
name: keep-untouched-int-above-int64
route: /v1/filter
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {huge: 18446744073709551615}}
  keep: {}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {huge: 18446744073709551615}}
---
name: set-filename-index-negative
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{setFilename: {filename: upf.yaml, index: -1}}]
expect: {reason: INVALID_REQUEST}
---
name: set-filename-same-index-on-every-match
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: flux-system}, spec: {}}
  edits: [{setFilename: {filename: all.yaml, index: 0}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations:
          config.kubernetes.io/index: "0"
          internal.config.kubernetes.io/index: "0"
          config.kubernetes.io/path: all.yaml
          internal.config.kubernetes.io/path: all.yaml
      spec: {}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: amf
        namespace: flux-system
        annotations:
          config.kubernetes.io/index: "0"
          internal.config.kubernetes.io/index: "0"
          config.kubernetes.io/path: all.yaml
          internal.config.kubernetes.io/path: all.yaml
      spec: {}
---
name: set-filename-index-with-selector
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: flux-system}, spec: {}}
  edits: [{selector: {name: amf}, setFilename: {filename: all.yaml, index: 1}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: upf, namespace: flux-system}, spec: {}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: amf
        namespace: flux-system
        annotations:
          config.kubernetes.io/index: "1"
          internal.config.kubernetes.io/index: "1"
          config.kubernetes.io/path: all.yaml
          internal.config.kubernetes.io/path: all.yaml
      spec: {}
---
name: set-filename-keeps-old-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations:
          config.kubernetes.io/path: old.yaml
          internal.config.kubernetes.io/path: old.yaml
          config.kubernetes.io/index: "4"
          internal.config.kubernetes.io/index: "4"
          osm.etsi.org/owner: ops
      spec: {}
  edits: [{setFilename: {filename: sites/madrid/upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations:
          config.kubernetes.io/path: sites/madrid/upf.yaml
          internal.config.kubernetes.io/path: sites/madrid/upf.yaml
          config.kubernetes.io/index: "4"
          internal.config.kubernetes.io/index: "4"
          osm.etsi.org/owner: ops
      spec: {}
---
name: set-filename-overwrites-old-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations:
          config.kubernetes.io/path: old.yaml
          internal.config.kubernetes.io/path: old.yaml
          config.kubernetes.io/index: "4"
          internal.config.kubernetes.io/index: "4"
          osm.etsi.org/owner: ops
      spec: {}
  edits: [{setFilename: {filename: upf.yaml, index: 0}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations:
          config.kubernetes.io/path: upf.yaml
          internal.config.kubernetes.io/path: upf.yaml
          config.kubernetes.io/index: "0"
          internal.config.kubernetes.io/index: "0"
          osm.etsi.org/owner: ops
      spec: {}
---
name: set-filename-null-annotations
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system, annotations: null}
      spec: {}
  edits: [{setFilename: {filename: upf.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: upf
        namespace: flux-system
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {}
---
name: set-filename-parent-directory
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{setFilename: {filename: "../upf.yaml"}}]
expect: {reason: INVALID_REQUEST}
---
name: append-to-null
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: null}
  edits: [{append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../sriov"]}
---
name: append-to-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{append: {path: "$.spec.components", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../sriov"]}
---
name: append-missing-intermediates
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.postBuild.substituteFrom", value: {kind: ConfigMap, name: site}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, postBuild: {substituteFrom: [{kind: ConfigMap, name: site}]}}
---
name: append-null-intermediate
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: null}
  edits: [{append: {path: "$.spec.postBuild.substituteFrom", value: x}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: {substituteFrom: [x]}}
---
name: append-list-to-absent-key
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.components", value: ["../a", "../b"]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, components: ["../a", "../b"]}
---
name: append-list-to-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{append: {path: "$.spec.components", value: ["../a", "../b"]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../a", "../b"]}
---
name: append-empty-list-to-existing
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{append: {path: "$.spec.components", value: []}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
---
name: append-empty-list-to-absent-key
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.components", value: []}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, components: []}
---
name: append-nested-list-flattens-one-level
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1]}}
  edits: [{append: {path: "$.spec.values.x", value: [[2, 3], 4]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, [2, 3], 4]}}
---
name: append-null-to-existing
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{append: {path: "$.spec.components", value: null}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", null]}
---
name: append-null-to-absent-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.components", value: null}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, components: [null]}
---
name: append-empty-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{append: {path: "$.spec.components", value: ""}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", ""]}
---
name: append-record-to-records
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{append: {path: "$.spec.dependsOn", value: {name: nrf}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}, {name: nrf}]}
---
name: append-overlay-patch-to-absent-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits:
  - append:
      path: "$.spec.patches"
      value:
        target: {kind: HelmRelease, name: upf}
        patch: |
          - op: add
            path: /spec/values
            value:
              mtu: 9000
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec:
        interval: "5m"
        prune: false
        patches:
        - target: {kind: HelmRelease, name: upf}
          patch: |
            - op: add
              path: /spec/values
              value:
                mtu: 9000
---
name: append-other-type
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{append: {path: "$.spec.components", value: 7}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", 7]}
---
name: append-big-integer
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1]}}
  edits: [{append: {path: "$.spec.values.x", value: 9007199254740993}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, 9007199254740993]}}
---
name: append-to-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.interval", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: append-to-false
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.prune", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: append-to-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{append: {path: "$.spec.values.tcp", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: append-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.interval.units", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: append-through-index
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{append: {path: "$.spec.template.spec.containers.0.args", value: "-d"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q", "-d"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
---
name: append-rows-absent-key
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{append: {path: "$.spec.template.spec.containers.env", value: {name: SITE}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"], env: [{name: SITE}]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"], env: [{name: SITE}]}
---
name: append-rows-of-scalar-leaves
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{append: {path: "$.spec.dependsOn.name", value: nrf}}]
expect: {reason: TYPE_MISMATCH}
---
name: append-index-equal-length
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [[1]]}}
  edits: [{append: {path: "$.spec.values.x.1", value: 2}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [[1], [2]]}}
---
name: append-optional-absent-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{append: {path: "$.spec.components?", value: "../sriov"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false, components: ["../sriov"]}
---
name: append-one-of-two-items-not-a-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: flux-system}
      spec: {components: "../tls"}
  edits: [{append: {path: "$.spec.components", value: "../x"}}]
expect: {reason: TYPE_MISMATCH}
---
name: append-unselected-item-not-a-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: flux-system}
      spec: {components: "../tls"}
  edits: [{selector: {name: upf}, append: {path: "$.spec.components", value: "../x"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../x"]}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: flux-system}
      spec: {components: "../tls"}
---
name: drop-one-of-two
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
---
name: drop-middle-of-three
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../a", "../b", "../c"]}
  edits: [{drop: {path: "$.spec.components", value: "../b"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../a", "../c"]}
---
name: drop-all-duplicates
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa", "../tls"]}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
---
name: drop-value-not-present
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{drop: {path: "$.spec.components", value: "../x"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
---
name: drop-last-removes-key
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls"], prune: true}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {prune: true}
---
name: drop-already-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: [], prune: true}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {prune: true}
---
name: drop-last-leaves-empty-parent
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: {tags: [a]}}
  edits: [{drop: {path: "$.spec.postBuild.tags", value: a}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {postBuild: {}}
---
name: drop-absent-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
---
name: drop-missing-intermediate
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{drop: {path: "$.spec.postBuild.substituteFrom", value: x}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
---
name: drop-one-of-two-items-lacks-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: flux-system}, spec: {}}
  edits: [{drop: {path: "$.spec.components", value: "../tls"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
    - {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: amf, namespace: flux-system}, spec: {}}
---
name: drop-from-string
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{drop: {path: "$.spec.interval", value: "5m"}}]
expect: {reason: TYPE_MISMATCH}
---
name: drop-from-record
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {tcp: {"8805": "core5g/upf:8805"}}}
  edits: [{drop: {path: "$.spec.values.tcp", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: drop-scalar-in-the-way
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{drop: {path: "$.spec.interval.units", value: x}}]
expect: {reason: TYPE_MISMATCH}
---
name: drop-int-one
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, 1.0, "1", true]}}
  edits: [{drop: {path: "$.spec.values.x", value: 1}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: ["1", true]}}
---
name: drop-string-one
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, 1.0, "1", true]}}
  edits: [{drop: {path: "$.spec.values.x", value: "1"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, 1.0, true]}}
---
name: drop-true
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, 1.0, "1", true]}}
  edits: [{drop: {path: "$.spec.values.x", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [1, 1.0, "1"]}}
---
name: drop-null-value
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [null, "", 0, false]}}
  edits: [{drop: {path: "$.spec.values.x", value: null}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: ["", 0, false]}}
---
name: drop-case-sensitive
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{drop: {path: "$.spec.components", value: "../TLS"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
---
name: drop-big-integer-exact
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [9007199254740992, 9007199254740993]}}
  edits: [{drop: {path: "$.spec.values.x", value: 9007199254740993}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [9007199254740992]}}
---
name: drop-big-integer-against-float
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [9007199254740992, 9007199254740993, 1]}}
  edits: [{drop: {path: "$.spec.values.x", value: 9007199254740992.0}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [9007199254740993, 1]}}
---
name: drop-nearly-equal-floats
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [0.3, 0.30000000000000004, 1.5]}}
  edits: [{drop: {path: "$.spec.values.x", value: 0.3}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [0.30000000000000004, 1.5]}}
---
name: drop-list-element
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [[1, 2], [2, 1]]}}
  edits: [{drop: {path: "$.spec.values.x", value: [1, 2]}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [[2, 1]]}}
---
name: drop-record-from-ragged-records
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{drop: {path: "$.spec.dependsOn", value: {name: crds}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: multus, namespace: net}]}
---
name: drop-record-other-key-order
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{drop: {path: "$.spec.dependsOn", value: {namespace: net, name: multus}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}]}
---
name: drop-record-subset-does-not-match
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{drop: {path: "$.spec.dependsOn", value: {name: multus}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
---
name: drop-rows
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v", "-q"]}
            - {name: exporter, ports: [{containerPort: 9090}], args: ["-q"]}
  edits: [{drop: {path: "$.spec.template.spec.containers.args", value: "-q"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: upf, namespace: core5g}
      spec:
        template:
          spec:
            containers:
            - {name: upf, ports: [{containerPort: 8805}, {containerPort: 2152}], args: ["-v"]}
            - {name: exporter, ports: [{containerPort: 9090}]}
---
name: drop-rows-of-scalar-leaves
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: [{name: crds}, {name: multus, namespace: net}]}
  edits: [{drop: {path: "$.spec.dependsOn.name", value: crds}}]
expect: {reason: TYPE_MISMATCH}
---
name: drop-keep-empty-list-last
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls"], prune: true}
  edits: [{drop: {path: "$.spec.components", value: "../tls", keepEmptyList: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: [], prune: true}
---
name: drop-keep-empty-list-one-of-two
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../tls", "../hpa"]}
  edits: [{drop: {path: "$.spec.components", value: "../tls", keepEmptyList: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: ["../hpa"]}
---
name: drop-keep-empty-list-already-empty
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
  edits: [{drop: {path: "$.spec.components", value: "../tls", keepEmptyList: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: []}
---
name: drop-keep-empty-list-absent-key
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
  edits: [{drop: {path: "$.spec.components", value: "../tls", keepEmptyList: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m", prune: false}
---
name: drop-keep-empty-list-null-leaf
route: /v1/patch
basis: "contract; patch.nu gives another result"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: null}
  edits: [{drop: {path: "$.spec.components", value: "../tls", keepEmptyList: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {components: null}
---
name: keep-three-fields-with-empty-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  keep: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: "", namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
---
name: delete-three-fields-with-empty-name
route: /v1/filter
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  delete: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: "", namespace: core5g}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: upsert-three-fields-with-empty-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: "", namespace: core5g}
    upsert: {path: "$.spec.suspend", value: true}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m", suspend: true}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: set-filename-three-fields-with-empty-name
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits:
  - selector: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: "", namespace: core5g}
    setFilename: {filename: upf.yaml}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: amf
        namespace: core5g
        annotations: {config.kubernetes.io/path: upf.yaml, internal.config.kubernetes.io/path: upf.yaml}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: append-creates-annotations-on-selected-items
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf, namespace: core5g}, spec: {interval: "5m"}}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
  edits: [{selector: {kind: HelmRelease}, append: {path: "$.metadata.annotations.sites", value: madrid}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {interval: "5m"}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: amf, namespace: core5g}
      spec: {interval: "5m"}
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g, annotations: {sites: [madrid]}}
      spec: {interval: "5m"}
    - apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      metadata: {name: upf, namespace: core5g}
      spec: {interval: "5m"}
---
name: drop-overlay-patch-from-patches
route: /v1/patch
basis: "contract; patch.nu fails"
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec:
        patches:
        - target: {kind: HelmRelease, name: upf}
          patch: |
            - op: add
              path: /spec/values
              value:
                mtu: 9000
        - target: {kind: HelmRelease, name: upf}
          patch: |
            - op: remove
              path: /spec/test
  edits:
  - drop:
      path: "$.spec.patches"
      value:
        target: {kind: HelmRelease, name: upf}
        patch: |
          - op: add
            path: /spec/values
            value:
              mtu: 9000
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec:
        patches:
        - target: {kind: HelmRelease, name: upf}
          patch: |
            - op: remove
              path: /spec/test
---
name: drop-records-same-keys-different-types
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [{port: 80}, {port: http}]}}
  edits: [{drop: {path: "$.spec.values.x", value: {port: 80}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [{port: http}]}}
---
name: drop-last-of-inner-list-removes-element
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [[a], [b]]}}
  edits: [{drop: {path: "$.spec.values.x.0", value: a}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: helm.toolkit.fluxcd.io/v2
      kind: HelmRelease
      metadata: {name: upf, namespace: core5g}
      spec: {values: {x: [[b]]}}
---
name: drop-rows-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
  edits: [{drop: {path: "$.spec.dependsOn.tags", value: a}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
---
name: append-rows-of-empty-list
route: /v1/patch
basis: patch.nu
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
  edits: [{append: {path: "$.spec.dependsOn.tags", value: a}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: upf, namespace: flux-system}
      spec: {dependsOn: []}
