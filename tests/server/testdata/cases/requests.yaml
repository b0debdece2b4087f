name: path-match-by-field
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
  edits: [{update: {path: "spec.containers[name=proxy].image", value: "proxy:2"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:2"}]}
---
name: path-match-finds-nothing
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
  edits: [{update: {path: "spec.containers[name=db].image", value: x}}]
expect: {reason: KEY_NOT_FOUND}
---
name: path-optional-match-finds-nothing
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
  edits: [{reject: {path: "spec.containers[name=db]?"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: path-reject-by-field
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
  edits: [{reject: {path: "spec.containers[name=app]"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: proxy, image: "proxy:1"}]}
---
name: path-every-element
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
  edits: [{upsert: {path: "spec.containers[*].tty", value: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1", tty: true}, {name: proxy, image: "proxy:1", tty: true}]}
---
name: path-bracketed-key
route: /v1/patch
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop, labels: {a: b}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  edits: [{upsert: {path: '.metadata.labels["x.io/y"]', value: z}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop, labels: {a: b, x.io/y: z}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: path-unclosed-bracket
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
  edits: [{reject: {path: "spec.containers[0"}}]
expect: {reason: INVALID_PATH}
---
name: append-unique
route: /v1/patch
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}], args: ["-a"]}
  edits: [{append: {path: spec.args, value: ["-a", "-b"], unique: true}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}], args: ["-a", "-b"]}
---
name: custom-doubles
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
  edits: [{custom: {path: spec.replicas, expression: "self * 2"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 4, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: custom-reads-object-and-value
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
  edits: [{custom: {path: spec.host, expression: "object.metadata.name + value", value: ".example.org"}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}], host: web.example.org}
---
name: custom-per-element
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
  edits: [{custom: {path: "spec.containers[*].image", expression: '"mirror.example/" + self'}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec:
        replicas: 2
        containers: [{name: app, image: "mirror.example/app:1"}, {name: proxy, image: "mirror.example/proxy:1"}]
---
name: custom-syntax-error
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
  edits: [{custom: {path: spec.replicas, expression: "self +"}}]
expect: {reason: INVALID_EXPRESSION}
---
name: set-default-keeps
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
  edits: [{setDefault: {path: spec.replicas, value: 1}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  outcomes: [{matched: 1, changed: 0}]
---
name: set-default-creates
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
  edits: [{setDefault: {path: spec.paused, value: false}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}], paused: false}
  outcomes: [{matched: 1, changed: 1}]
---
name: enforce-equal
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
  edits: [{enforce: {path: spec.replicas, value: 2}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: enforce-conflict
route: /v1/patch
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}], token: hunter2}
  edits: [{enforce: {path: spec.token, value: x}}]
expect: {reason: CONFLICT, mentions: [web, token], hides: [hunter2]}
---
name: merge-adds-and-removes
route: /v1/patch
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop, labels: {a: "1", b: "2"}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  edits: [{merge: {path: metadata.labels, value: {a: null, c: "3"}}}]
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop, labels: {b: "2", c: "3"}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: edits-see-earlier-ones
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
  - {update: {path: metadata.name, value: store}}
  - {selector: {name: store}, update: {path: spec.replicas, value: 5}}
  - {selector: {name: web}, update: {path: spec.replicas, value: 9}}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: store, namespace: shop}
      spec: {replicas: 5, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  outcomes: [{matched: 1, changed: 1}, {matched: 1, changed: 1}, {matched: 0, changed: 0}]
---
name: later-failure-fails-all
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
  edits: [{upsert: {path: spec.a, value: 1}}, {insert: {path: spec.a, value: 2}}]
expect: {reason: KEY_EXISTS, mentions: [web, spec.a]}
---
name: require-match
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
  edits: [{selector: {kind: Deploymnet}, requireMatch: true, upsert: {path: spec.a, value: 1}}]
expect: {reason: NO_MATCH}
---
name: mistyped-selector-field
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
  edits: [{selector: {knid: Pod}, upsert: {path: spec.a, value: 1}}]
expect: {reason: INVALID_REQUEST, mentions: [knid]}
---
name: missing-value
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
  edits: [{upsert: {path: spec.a}}]
expect: {reason: INVALID_REQUEST, mentions: [value]}
---
name: no-action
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
  edits: [{selector: {kind: Pod}}]
expect: {reason: INVALID_REQUEST}
---
name: two-actions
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
  edits: [{reject: {path: "spec.a?"}, upsert: {path: spec.a, value: 1}}]
expect: {reason: INVALID_REQUEST}
---
name: labels-equal-and-absent
route: /v1/filter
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
  keep: {labels: "app=web,!canary"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: labels-set
route: /v1/filter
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
  keep: {labels: "tier notin (edge)"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: b, namespace: shop, labels: {app: web, canary: "yes"}}
      spec: {replicas: 7, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
---
name: labels-bad-syntax
route: /v1/filter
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
  keep: {labels: tier in edge}
expect: {reason: INVALID_REQUEST}
---
name: annotations
route: /v1/filter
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
  delete: {annotations: {config.kubernetes.io/path: svc.yaml}}
expect:
  json:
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
---
name: where-skips-missing-field
route: /v1/filter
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
  keep: {where: "object.spec.replicas > 3"}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: b, namespace: shop, labels: {app: web, canary: "yes"}}
      spec: {replicas: 7, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
---
name: where-pattern
route: /v1/filter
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
  keep: {where: 'object.metadata.name.matches("^upf-")'}
expect:
  json:
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}]
---
name: where-not-a-condition
route: /v1/filter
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
  keep: {where: "1 + 1"}
expect: {reason: INVALID_EXPRESSION}
---
name: filter-needs-keep-or-delete
route: /v1/filter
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
expect: {reason: INVALID_REQUEST}
---
name: filter-outcome
route: /v1/filter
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
  keep: {kind: Deployment}
expect: {outcomes: [{matched: 2, changed: 1}]}
---
name: json-array
route: /v1/filter
request:
  resourceList:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
    spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b, namespace: shop, labels: {app: web, canary: "yes"}}
    spec: {replicas: 7, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
  - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
  keep: {kind: Service}
expect: {json: [{apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}]}
---
name: v1beta1-list
route: /v1/filter
request:
  resourceList:
    apiVersion: config.kubernetes.io/v1beta1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: a, namespace: shop, labels: {app: web, tier: edge}}
      spec: {replicas: 2, containers: [{name: app, image: "app:1"}, {name: proxy, image: "proxy:1"}]}
    - {apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}
  keep: {kind: Service}
expect:
  json:
    apiVersion: config.kubernetes.io/v1beta1
    kind: ResourceList
    items: [{apiVersion: v1, kind: Service, metadata: {name: upf-n3, annotations: {config.kubernetes.io/path: svc.yaml}}}]
---
name: kind-without-api-version
route: /v1/filter
request: {resourceList: {kind: Nonsense}, keep: {}}
expect: {reason: NOT_A_RESOURCE_LIST}
---
name: duplicate-key-off-the-path-passes
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
    extra:
      a: 1
      a: 2
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: high
    extra:
      a: 1
      a: 2
---
name: nesting-limit
route: /v1/sort
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
    deep: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
expect: {reason: LIMIT_EXCEEDED}
---
name: alias-expansion-limit
route: /v1/filter
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
    l0: &l0 [x, x]
    l1: &l1 [*l0, *l0]
    l2: &l2 [*l1, *l1]
    l3: &l3 [*l2, *l2]
    l4: &l4 [*l3, *l3]
    l5: &l5 [*l4, *l4]
    l6: &l6 [*l5, *l5]
    l7: &l7 [*l6, *l6]
    l8: &l8 [*l7, *l7]
    l9: &l9 [*l8, *l8]
    l10: &l10 [*l9, *l9]
    l11: &l11 [*l10, *l10]
    l12: &l12 [*l11, *l11]
    l13: &l13 [*l12, *l12]
    l14: &l14 [*l13, *l13]
    l15: &l15 [*l14, *l14]
    l16: &l16 [*l15, *l15]
    l17: &l17 [*l16, *l16]
    l18: &l18 [*l17, *l17]
    l19: &l19 [*l18, *l18]
    l20: &l20 [*l19, *l19]
    l21: &l21 [*l20, *l20]
    l22: &l22 [*l21, *l21]
    l23: &l23 [*l22, *l22]
    l24: &l24 [*l23, *l23]
    l25: &l25 [*l24, *l24]
    l26: &l26 [*l25, *l25]
    l27: &l27 [*l26, *l26]
    l28: &l28 [*l27, *l27]
    l29: &l29 [*l28, *l28]
    l30: &l30 [*l29, *l29]
  keep: {where: "size(object.l30) > 0"}
expect: {reason: LIMIT_EXCEEDED}
