name: get-all-images
route: /v1/get
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  path: "..image"
expect:
  values: ["busybox:1", "shop.example/web:1.9", "shop.example/web:1.8"]
  matches:
  - path: "spec.template.spec.initContainers[0].image"
    line: 11
    resource: {apiVersion: apps/v1, kind: Deployment, name: web, namespace: shop}
  - {line: 14}
  - {path: "spec.jobTemplate.spec.template.spec.containers[0].image", line: 41}
---
name: get-passes-over-missing-paths
route: /v1/get
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  path: data.cone
expect: {values: [six]}
---
name: get-nothing
route: /v1/get
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  path: spec.nothing
expect: {values: []}
---
name: get-keeps-order-and-digits
route: /v1/get
request:
  resourceList: |
    apiVersion: v1
    kind: X
    metadata:
      name: a
    spec: {z: 12345678901234567890, a: [yes, null]}
  path: spec
expect: {values: [{z: 12345678901234567890, a: [true, null]}]}
---
name: get-from-files
route: /v1/get
request:
  files:
  - name: a/cm.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
  - name: b/dep.yaml
    text: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
      spec:
        template:
          spec:
            initContainers:
            - name: wait
              image: busybox:1   # tiny
            containers:
            - name: app
              image: "shop.example/web:1.9"
              env:
              - name: MODE
                value: fast
              - name: HOST
                valueFrom:
                  configMapKeyRef: {name: old, key: host, optional: true}
  path: metadata.name
expect: {matches: [{file: a/cm.yaml, line: 4, value: kiln}, {file: b/dep.yaml, line: 4, value: web}]}
---
name: copy-between-resources
route: /v1/run
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  steps:
  - copy:
      from: {selector: {kind: Deployment}, path: "..containers[name=app].image"}
      to: {selector: {kind: CronJob}, path: "..containers[name=app].image"}
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.9
---
name: copy-without-a-source
route: /v1/run
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  steps: [{copy: {from: {path: spec.nothing}, to: {path: a}}}]
expect: {reason: NO_MATCH}
---
name: plain-values
route: /v1/patch
request:
  resourceList: |
    # Values.
    image:
      repository: shop.example/web
      tag: "1.9"   # bumped by CI

    metadata: []
    items: 3
  edits: [{update: {path: image.tag, value: "1.10"}}]
  plain: true
expect:
  text: |
    # Values.
    image:
      repository: shop.example/web
      tag: "1.10"   # bumped by CI

    metadata: []
    items: 3
  quiet: true
---
name: values-without-plain
route: /v1/patch
request:
  resourceList: "\
    # Values.\n\
    image:\n\
    \  repository: shop.example/web\n\
    \  tag: \"1.9\"   # bumped by CI\n\
    \n"
  edits: [{update: {path: image.tag, value: "1.10"}}]
expect: {reason: NOT_A_RESOURCE_LIST, mentions: [plain]}
---
name: plain-list-at-the-root
route: /v1/patch
request:
  resourceList: |
    - hosts: web # first
      become: no
    - hosts: db
  edits: [{update: {path: "[hosts=db].hosts", value: sql}}]
  plain: true
expect:
  text: |
    - hosts: web # first
      become: no
    - hosts: sql
---
name: plain-empty-text
route: /v1/patch
request: {resourceList: "", edits: [{upsert: {path: a.b, value: 1}}], plain: true}
expect:
  text: |
    a:
      b: 1
---
name: get-plain
route: /v1/get
request:
  resourceList: |
    # Values.
    image:
      repository: shop.example/web
      tag: "1.9"   # bumped by CI

    metadata: []
    items: 3
  path: image.tag
  plain: true
expect: {values: ["1.9"]}
---
name: search-then-create
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  edits: [{upsert: {path: "..containers[*].imagePullPolicy", value: Always}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
            imagePullPolicy: Always
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
                  imagePullPolicy: Always
---
name: search-never-creates
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{upsert: {path: "..image", value: x}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  finds: [NO_MATCH]
---
name: search-with-a-test-on-a-mapping
route: /v1/patch
request:
  resourceList: |
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: shop
    spec:
      values:
        web:
          image:
            repository: shop.example/web
            tag: 1.9.0
        cache:
          image: {repository: redis, tag: 7.0.0}
        old:
          image: shop.example/web:1.0.0
  edits: [{update: {path: 'spec.values..image[repository="shop.example/web"].tag', value: "2.0.0"}}]
expect:
  text: |
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: shop
    spec:
      values:
        web:
          image:
            repository: shop.example/web
            tag: 2.0.0
        cache:
          image: {repository: redis, tag: 7.0.0}
        old:
          image: shop.example/web:1.0.0
---
name: dotted-filter
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
  edits: [{update: {path: "..env[valueFrom.configMapKeyRef.name=old].valueFrom.configMapKeyRef.name", value: new}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: new, key: host, optional: true}
---
name: if-present
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  edits: [{update: {path: "spec.template.spec.containers[*].env[*].valueFrom.configMapKeyRef.name", value: new}, ifPresent: true}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    spec:
      template:
        spec:
          initContainers:
          - name: wait
            image: busybox:1   # tiny
          containers:
          - name: app
            image: "shop.example/web:1.9"
            env:
            - name: MODE
              value: fast
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: new, key: host, optional: true}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: tidy
      namespace: shop
    spec:
      jobTemplate:
        spec:
          template:
            spec:
              containers:
                - name: app
                  image: shop.example/web:1.8
  quiet: true
---
name: yaml-in-a-string
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
  edits: [{update: {path: 'data."app.yaml"[yaml].log.level', value: debug}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: debug   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
---
name: json-in-a-string
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
  edits: [{update: {path: 'data."app.json"[json].level', value: debug}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "debug",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
---
name: same-value-in-a-string
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
  edits: [{update: {path: 'data."app.json"[json].limit', value: 1.5}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
  outcomes: [{matched: 1, changed: 0}]
---
name: string-that-does-not-parse
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
  edits: [{upsert: {path: "data.broken[yaml].a", value: 1}}]
expect: {reason: INVALID_DOCUMENT, mentions: [broken]}
---
name: creating-yaml-in-a-string
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{upsert: {path: 'data."new.yaml"[yaml].a.b', value: 1}}]
expect:
  documents:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: kiln}
    data:
      cone: six
      new.yaml: |
        a:
          b: 1
---
name: yaml-in-a-flux-patch
route: /v1/patch
request:
  resourceList: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: du
    spec:
      patches:
      - target:
          kind: HelmRelease
          name: du
        patch: |
          - op: add
            path: /spec/values
            value:
              replicas: 1
  edits: [{update: {path: "spec.patches[0].patch[yaml][0].value.replicas", value: 4}}]
expect:
  text: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: du
    spec:
      patches:
      - target:
          kind: HelmRelease
          name: du
        patch: |
          - op: add
            path: /spec/values
            value:
              replicas: 4
---
name: get-from-a-string
route: /v1/get
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: app
    data:
      app.yaml: |
        # Logging.
        log:
            level: info   # or debug

        peers: [a, b]
      app.json: |-
        {
          "level": "info",
          "limit": 1.50
        }
      one.json: '{"level":"info"}'
      broken: "a: [1"
  path: 'data."app.yaml"[yaml].peers[*]'
expect: {values: [a, b]}
---
name: yaml-in-base64
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: s
    data:
      values.yaml: IyBkYgp1c2VyOiBhZG1pbgo=
  edits: [{update: {path: 'data."values.yaml"[base64][yaml].user', value: reader}}]
expect:
  text: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: s
    data:
      values.yaml: IyBkYgp1c2VyOiByZWFkZXIK
---
name: select-by-group
route: /v1/get
request:
  resourceList: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: a
    ---
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata:
      name: b
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web-a
    ---
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata:
      name: web-b
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: db
  path: metadata.name
  selector: {group: kustomize.toolkit.fluxcd.io}
expect: {values: [a]}
---
name: select-by-kinds
route: /v1/get
request:
  resourceList: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: a
    ---
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata:
      name: b
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web-a
    ---
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata:
      name: web-b
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: db
  path: metadata.name
  selector: {kinds: [Pod, Service]}
expect: {values: [web-a, web-b, db]}
---
name: select-by-name-pattern
route: /v1/get
request:
  resourceList: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: a
    ---
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata:
      name: b
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web-a
    ---
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata:
      name: web-b
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: db
  path: metadata.name
  selector: {namePattern: "web-*"}
expect: {values: [web-a, web-b]}
---
name: select-by-not
route: /v1/get
request:
  resourceList: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: a
    ---
    apiVersion: kustomize.config.k8s.io/v1beta1
    kind: Kustomization
    metadata:
      name: b
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web-a
    ---
    apiVersion: serving.knative.dev/v1
    kind: Service
    metadata:
      name: web-b
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: db
  path: metadata.name
  selector: {kind: Service, not: {group: core}}
expect: {values: [web-b]}
---
name: select-by-file
route: /v1/get
request:
  files:
  - name: apps/a/x.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
  - name: infra/y.yaml
    text: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
      spec:
        template:
          spec:
            initContainers:
            - name: wait
              image: busybox:1   # tiny
            containers:
            - name: app
              image: "shop.example/web:1.9"
              env:
              - name: MODE
                value: fast
              - name: HOST
                valueFrom:
                  configMapKeyRef: {name: old, key: host, optional: true}
  path: kind
  selector: {file: "apps/**/*.yaml"}
expect: {values: [ConfigMap]}
---
name: template-is-skipped
route: /v1/run
request:
  files:
  - name: t.yaml
    text: |
      {{- if .Values.on }}
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ include "x" . }}
      {{- end }}
    optional: true
  - name: a.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
    optional: true
  steps: [{patch: {edits: [{upsert: {path: data.cone, value: ten}}]}}]
expect:
  files:
    a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: ten
  finds: [SKIPPED_FILE]
---
name: broken-manifest-is-still-an-error
route: /v1/run
request:
  files:
  - name: b.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
        bad: [1
    optional: true
  steps: [{patch: {edits: [{upsert: {path: data.cone, value: ten}}]}}]
expect: {reason: INVALID_DOCUMENT}
---
name: split-a-bundle
route: /v1/run
request:
  files:
  - name: all.yaml
    text: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
      spec:
        template:
          spec:
            initContainers:
            - name: wait
              image: busybox:1   # tiny
            containers:
            - name: app
              image: "shop.example/web:1.9"
              env:
              - name: MODE
                value: fast
              - name: HOST
                valueFrom:
                  configMapKeyRef: {name: old, key: host, optional: true}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
      ---
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: tidy
        namespace: shop
      spec:
        jobTemplate:
          spec:
            template:
              spec:
                containers:
                  - name: app
                    image: shop.example/web:1.8
  steps: [{patch: {edits: [{setFilename: {pattern: "{namespace}/{kind}-{name}.yaml"}}]}}]
expect:
  files:
    all.yaml: null
    shop/deployment-web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        namespace: shop
      spec:
        template:
          spec:
            initContainers:
            - name: wait
              image: busybox:1   # tiny
            containers:
            - name: app
              image: "shop.example/web:1.9"
              env:
              - name: MODE
                value: fast
              - name: HOST
                valueFrom:
                  configMapKeyRef: {name: old, key: host, optional: true}
    _cluster/configmap-kiln.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
    shop/cronjob-tidy.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: tidy
        namespace: shop
      spec:
        jobTemplate:
          spec:
            template:
              spec:
                containers:
                  - name: app
                    image: shop.example/web:1.8
---
name: name-cannot-leave-the-folder
route: /v1/run
request:
  files:
  - name: x.yaml
    text: |
      apiVersion: v1
      kind: Role
      metadata:
        name: ../../up
  steps: [{patch: {edits: [{setFilename: {pattern: "{name}.yaml"}}]}}]
expect: {reason: INVALID_REQUEST}
---
name: header-goes-along
route: /v1/run
request:
  files:
  - name: a.yaml
    text: |
      # Licence.

      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
  steps: [{patch: {edits: [{setFilename: {filename: b.yaml}}]}}]
expect:
  files:
    a.yaml: null
    b.yaml: |
      # Licence.

      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
