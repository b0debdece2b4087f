name: filter-patch-sort
route: /v1/run
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: b, namespace: shop, labels: {app: web, canary: "yes"}}
      spec: {replicas: 7, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
  steps:
  - {filter: {delete: {name: b}}}
  - {patch: {edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]}}
  - {sort: {}}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 3, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  outcomes: [{matched: 1, changed: 1}, {matched: 1, changed: 1}, {matched: 2, changed: 2}]
---
name: steps-from-function-config
route: /v1/run
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: b, namespace: shop, labels: {app: web, canary: "yes"}}
      spec: {replicas: 7, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
    functionConfig:
      apiVersion: krmd/v1
      kind: Pipeline
      metadata: {name: p}
      steps:
      - {filter: {delete: {name: b}}}
      - {patch: {edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]}}
      - {sort: {}}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 3, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    functionConfig:
      apiVersion: krmd/v1
      kind: Pipeline
      metadata: {name: p}
      steps:
      - {filter: {delete: {name: b}}}
      - {patch: {edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]}}
      - {sort: {}}
---
name: no-steps-at-all
route: /v1/run
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
expect: {reason: INVALID_REQUEST}
---
name: substitute-listed-names-only
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
      app: ${APP} # named by the caller
      later: ${FLUX_VAR}
      quoted: "${N}"
    replicas: ${N}
  steps: [{substitute: {variables: {APP: upf, "N": "3"}}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
      app: upf # named by the caller
      later: ${FLUX_VAR}
      quoted: "3"
    replicas: 3
---
name: substitute-adds-no-structure
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
      app: $APP
  steps:
  - substitute:
      variables:
        APP: |-
          x
          kind: Secret
expect:
  documents:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: tides}
    data:
      level: low
      app: |-
        x
        kind: Secret
---
name: add-to-empty
route: /v1/run
request:
  resourceList: {}
  steps:
  - add:
      resources: [{apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}]
---
name: add-keeps-comments
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  steps:
  - add:
      resources: |
        # the pier
        apiVersion: v1
        kind: Service
        metadata:
          name: pier # east
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
    ---
    # the pier
    apiVersion: v1
    kind: Service
    metadata:
      name: pier # east
---
name: config-map
route: /v1/run
request:
  resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}
  steps: [{configMap: {name: v, data: {b: "2", a: "1"}, filename: v.yaml}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: v
        namespace: default
        annotations: {config.kubernetes.io/path: v.yaml, internal.config.kubernetes.io/path: v.yaml}
      data: {a: "1", b: "2"}
---
name: config-map-replaces-its-twin
route: /v1/run
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: v, namespace: "n"}, data: {old: x}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
  steps: [{configMap: {name: v, namespace: "n", data: {a: "1"}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: v, namespace: "n"}, data: {a: "1"}}
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
---
name: secret
route: /v1/run
request:
  resourceList: {apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: []}
  steps: [{secret: {name: s, namespace: "n", data: {k: tide}, type: Opaque}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: "n"}, data: {k: "dGlkZQ=="}, type: Opaque}]
allow: [NOT_ENCRYPTED]
---
name: json-patch
route: /v1/patch
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  edits:
  - jsonPatch:
      patch:
      - {op: test, path: /spec/replicas, value: 2}
      - {op: add, path: /spec/containers/-, value: {name: log}}
      - {op: move, from: /spec/replicas, path: /spec/size}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {size: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}, {name: log}]}
---
name: json-patch-test-fails
route: /v1/patch
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  edits: [{jsonPatch: {patch: [{op: test, path: /spec/replicas, value: 3}]}}]
expect: {reason: CONFLICT}
---
name: strategic-merge-is-lossless
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web

    spec:
      template:
        spec:
          containers:
            - name: app   # main
              image: app:1

            - name: proxy
              image: "proxy:1"
  edits: [{strategicMerge: {patch: {spec: {template: {spec: {containers: [{name: app, image: "app:2"}]}}}}}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web

    spec:
      template:
        spec:
          containers:
            - name: app   # main
              image: app:2

            - name: proxy
              image: "proxy:1"
