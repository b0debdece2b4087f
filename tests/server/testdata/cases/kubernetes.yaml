name: strategic-merge-keeps-init-container-order
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: kiln
    spec:
      initContainers:
      - name: mix # first
        image: mix:1
      - name: fire # second
        image: fire:1
  edits: [{strategicMerge: {patch: {spec: {initContainers: [{name: fire, image: "fire:2"}]}}}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: kiln
    spec:
      initContainers:
      - name: mix # first
        image: mix:1
      - name: fire # second
        image: fire:2
---
name: strategic-merge-set-element-order-is-not-data
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: kiln
    spec:
      containers:
      - name: oven
        image: oven:1
  edits:
  - strategicMerge: {patch: {spec: {"$setElementOrder/containers": [{name: oven}], containers: [{name: oven, image: "oven:2"}]}}}
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: kiln
    spec:
      containers:
      - name: oven
        image: oven:2
---
name: strategic-merge-retain-keys-is-not-data
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kiln
    spec:
      strategy:
        type: RollingUpdate
        rollingUpdate:
          maxSurge: 1
  edits: [{strategicMerge: {patch: {spec: {strategy: {"$retainKeys": [type], type: Recreate}}}}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: kiln
    spec:
      strategy:
        type: Recreate
---
name: strategic-merge-port-without-protocol
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: kiln
    spec:
      ports:
      - port: 70
        targetPort: 70
        protocol: TCP
  edits: [{strategicMerge: {patch: {spec: {ports: [{port: 70, targetPort: 71}]}}}}]
expect:
  text: |
    apiVersion: v1
    kind: Service
    metadata:
      name: kiln
    spec:
      ports:
      - port: 70
        targetPort: 71
        protocol: TCP
---
name: strategic-merge-current-merge-keys
route: /v1/patch
basis: kubectl 1.34
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
      finalizers: [a.io/x, a.io/y]
    spec:
      schedulingGates:
      - name: quota # first
      containers:
      - name: one
        image: one:1
      - name: two # second
        image: two:1
      - name: three
        image: three:1
      tolerations:
      - key: gpu
  edits: [{strategicMerge: {patch: {spec: {schedulingGates: [{name: net}]}}}}]
expect:
  documents:
  - apiVersion: v1
    kind: Pod
    metadata: {finalizers: [a.io/x, a.io/y], name: p}
    spec:
      containers: [{image: "one:1", name: one}, {image: "two:1", name: two}, {image: "three:1", name: three}]
      schedulingGates: [{name: net}, {name: quota}]
      tolerations: [{key: gpu}]
  keeps: ["# first", "# second"]
---
name: strategic-merge-new-and-patched-elements
route: /v1/patch
basis: kubectl 1.34
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
      finalizers: [a.io/x, a.io/y]
    spec:
      schedulingGates:
      - name: quota # first
      containers:
      - name: one
        image: one:1
      - name: two # second
        image: two:1
      - name: three
        image: three:1
      tolerations:
      - key: gpu
  edits: [{strategicMerge: {patch: {spec: {containers: [{name: new, image: "n:1"}, {name: three, image: "three:2"}]}}}}]
expect:
  documents:
  - apiVersion: v1
    kind: Pod
    metadata: {finalizers: [a.io/x, a.io/y], name: p}
    spec:
      containers:
      - {image: "n:1", name: new}
      - {image: "one:1", name: one}
      - {image: "two:1", name: two}
      - {image: "three:2", name: three}
      schedulingGates: [{name: quota}]
      tolerations: [{key: gpu}]
  keeps: ["# first", "# second"]
---
name: strategic-merge-delete-from-primitive-list
route: /v1/patch
basis: kubectl 1.34
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
      finalizers: [a.io/x, a.io/y]
    spec:
      schedulingGates:
      - name: quota # first
      containers:
      - name: one
        image: one:1
      - name: two # second
        image: two:1
      - name: three
        image: three:1
      tolerations:
      - key: gpu
  edits: [{strategicMerge: {patch: {metadata: {"$deleteFromPrimitiveList/finalizers": [a.io/x]}}}}]
expect:
  documents:
  - apiVersion: v1
    kind: Pod
    metadata: {finalizers: [a.io/y], name: p}
    spec:
      containers: [{image: "one:1", name: one}, {image: "two:1", name: two}, {image: "three:1", name: three}]
      schedulingGates: [{name: quota}]
      tolerations: [{key: gpu}]
  keeps: ["# first", "# second"]
---
name: replaced-list-in-a-custom-kind-warns
route: /v1/patch
request:
  resourceList: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: r
    spec:
      template:
        spec:
          containers:
          - name: app
            image: a:1
          - name: sidecar
            image: s:1
  edits: [{strategicMerge: {patch: {spec: {template: {spec: {containers: [{name: app, image: "a:2"}]}}}}}}]
expect: {finds: [LIST_REPLACED]}
allow: [LIST_REPLACED]
---
name: misspelt-field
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
  edits: [{upsert: {path: spec.replica, value: 3}}]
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
      replica: 3
  finds: [UNKNOWN_FIELD]
  warns: [replicas]
---
name: wrong-type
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
  edits: [{upsert: {path: spec.replicas, value: three}}]
expect: {finds: [WRONG_TYPE]}
---
name: placeholder-fits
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
  edits: [{upsert: {path: spec.replicas, value: "${N}"}}]
expect: {quiet: true}
---
name: quantities-and-ports-take-both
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
  edits:
  - {upsert: {path: "spec.template.spec.containers[0].resources.limits", value: {cpu: 1, memory: "1Gi"}}}
  - {upsert: {path: spec.strategy.rollingUpdate, value: {maxSurge: 1, maxUnavailable: "25%"}}}
expect: {quiet: true}
---
name: only-what-is-written-is-checked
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
      oops: 1
  edits: [{upsert: {path: spec.replicas, value: 3}}]
expect: {quiet: true}
---
name: unknown-kind-is-free
route: /v1/patch
request:
  resourceList: |
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: r
    spec:
      template:
        spec:
          containers:
          - name: app
            image: a:1
          - name: sidecar
            image: s:1
  edits: [{upsert: {path: spec.anything, value: 1}}]
expect: {quiet: true}
---
name: definition-in-the-list
route: /v1/patch
request:
  resourceList: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ovens.example.org
    spec:
      group: example.org
      scope: Cluster
      names: {kind: Oven, plural: ovens}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  heat: {type: integer}
                  containers:
                    type: array
                    default: [{name: a, image: "nginx:1"}]
    ---
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: o
    spec:
      heat: 1
  edits: [{upsert: {path: spec.heet, value: 2}, selector: {kind: Oven}}]
expect: {finds: [UNKNOWN_FIELD], warns: [heat]}
---
name: fit-type-env-value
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
  edits: [{update: {path: "..env[name=MODE].value", value: true}, fitType: true}]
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
              value: "true"
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: old, key: host, optional: true}
  quiet: true
---
name: fit-type-flux-variable
route: /v1/patch
request:
  resourceList: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: c
    spec:
      postBuild:
        substitute:
          node_count: "1"
  edits: [{upsert: {path: spec.postBuild.substitute.node_count, value: 3}, fitType: true}]
expect:
  text: |
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata:
      name: c
    spec:
      postBuild:
        substitute:
          node_count: "3"
  quiet: true
---
name: fit-type-without-a-schema-keeps-a-string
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
  edits: [{update: {path: spec.values.web.image.tag, value: 2}, fitType: true}]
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
            tag: "2"
        cache:
          image: {repository: redis, tag: 7.0.0}
        old:
          image: shop.example/web:1.0.0
---
name: image-in-every-workload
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
  edits: [{setImage: {name: shop.example/web, tag: "2.0"}}]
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
            image: "shop.example/web:2.0"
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
                  image: shop.example/web:2.0
  quiet: true
---
name: image-names-are-normalised-and-literal
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: nginx
      - name: c1
        image: docker.io/library/nginx:1
      - name: c2
        image: nginx-exporter:1
      - name: c3
        image: my/nginx:1
  edits: [{setImage: {name: nginx, tag: "2"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: nginx:2
      - name: c1
        image: docker.io/library/nginx:2
      - name: c2
        image: nginx-exporter:1
      - name: c3
        image: my/nginx:1
---
name: new-tag-drops-the-digest
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: r.example:5000/a:1@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  edits: [{setImage: {name: "r.example:5000/a", tag: "2"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: r.example:5000/a:2
---
name: registry-swap
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: quay.io/x/a:1
      - name: c1
        image: redis:7
      - name: c2
        image: quay.io.example/b:1
  edits: [{setImage: {name: "quay.io/*", newName: "mirror.example/quay/*"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: mirror.example/quay/x/a:1
      - name: c1
        image: redis:7
      - name: c2
        image: quay.io.example/b:1
---
name: image-by-container
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: a:1
      - name: c1
        image: a:1
  edits: [{setImage: {container: c1, tag: "2"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
    spec:
      containers:
      - name: c0
        image: a:1
      - name: c1
        image: a:2
---
name: image-not-in-a-definition
route: /v1/patch
request:
  resourceList: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ovens.example.org
    spec:
      group: example.org
      scope: Cluster
      names: {kind: Oven, plural: ovens}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  heat: {type: integer}
                  containers:
                    type: array
                    default: [{name: a, image: "nginx:1"}]
  edits: [{setImage: {name: nginx, tag: "2"}}]
expect:
  text: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ovens.example.org
    spec:
      group: example.org
      scope: Cluster
      names: {kind: Oven, plural: ovens}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  heat: {type: integer}
                  containers:
                    type: array
                    default: [{name: a, image: "nginx:1"}]
  finds: [NO_MATCH]
---
name: labels
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector: {app: web}
  edits: [{setLabels: {labels: {team: core}}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      labels:
        team: core
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
      labels:
        team: core
    spec:
      selector: {app: web}
---
name: labels-on-templates
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector: {app: web}
  edits: [{setLabels: {labels: {team: core}, templates: true}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      labels:
        team: core
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web, team: core}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
      labels:
        team: core
    spec:
      selector: {app: web}
---
name: labels-on-selectors
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector: {app: web}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: ext
    spec:
      type: ExternalName
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: np
    spec:
      ingress:
      - from:
        - podSelector:
            matchLabels: {app: db}
  edits: [{setLabels: {labels: {team: core}, selectors: true}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      labels:
        team: core
    spec:
      selector:
        matchLabels: {app: web, team: core}
      template:
        metadata:
          labels: {app: web, team: core}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
      labels:
        team: core
    spec:
      selector: {app: web, team: core}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: ext
      labels:
        team: core
    spec:
      type: ExternalName
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: np
      labels:
        team: core
    spec:
      ingress:
      - from:
        - podSelector:
            matchLabels: {app: db}
---
name: namespace-with-references
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: old
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: robot
      namespace: old
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: hook
      namespace: old
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: reader
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: reader
    subjects:
    - kind: ServiceAccount
      name: robot
      namespace: old # ours
    - kind: ServiceAccount
      name: default
      namespace: kube-system
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: hook
    webhooks:
    - name: a.example.org
      clientConfig:
        service: {name: hook, namespace: old}
    ---
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata:
      name: v1.example.org
    spec:
      group: example.org
    ---
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: o
    spec:
      heat: 1
  steps: [{setNamespace: {namespace: new}}]
expect:
  text: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: new
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: robot
      namespace: new
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: hook
      namespace: new
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: reader
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: reader
    subjects:
    - kind: ServiceAccount
      name: robot
      namespace: new # ours
    - kind: ServiceAccount
      name: default
      namespace: kube-system
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: hook
    webhooks:
    - name: a.example.org
      clientConfig:
        service: {name: hook, namespace: new}
    ---
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata:
      name: v1.example.org
    spec:
      group: example.org
    ---
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: o
    spec:
      heat: 1
---
name: namespace-is-added
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ovens.example.org
    spec:
      group: example.org
      scope: Cluster
      names: {kind: Oven, plural: ovens}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  heat: {type: integer}
                  containers:
                    type: array
                    default: [{name: a, image: "nginx:1"}]
    ---
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: o
    spec:
      heat: 1
  steps: [{setNamespace: {namespace: new}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
      namespace: new
    data:
      cone: six
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: ovens.example.org
    spec:
      group: example.org
      scope: Cluster
      names: {kind: Oven, plural: ovens}
      versions:
      - name: v1
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  heat: {type: integer}
                  containers:
                    type: array
                    default: [{name: a, image: "nginx:1"}]
    ---
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: o
    spec:
      heat: 1
---
name: rename-follows-references-of-its-kind
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: conf
      namespace: shop
    ---
    apiVersion: v1
    kind: Secret
    metadata:
      name: conf
      namespace: shop
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: r
      namespace: shop
    spec:
      template:
        spec:
          containers:
          - name: conf
            envFrom:
            - configMapRef: {name: conf}
            - secretRef: {name: conf}
          volumes:
          - name: conf
            projected:
              sources:
              - configMap:
                  name: conf # mounted
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: far
      namespace: other
    spec:
      volumes:
      - name: v
        configMap: {name: conf}
    ---
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: h
      namespace: shop
    spec:
      valuesFrom:
      - {kind: ConfigMap, name: conf}
      - {kind: Secret, name: conf}
  steps: [{rename: {selector: {kind: ConfigMap}, name: settings}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      namespace: shop
    ---
    apiVersion: v1
    kind: Secret
    metadata:
      name: conf
      namespace: shop
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Rollout
    metadata:
      name: r
      namespace: shop
    spec:
      template:
        spec:
          containers:
          - name: conf
            envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: conf}
          volumes:
          - name: conf
            projected:
              sources:
              - configMap:
                  name: settings # mounted
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: far
      namespace: other
    spec:
      volumes:
      - name: v
        configMap: {name: conf}
    ---
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: h
      namespace: shop
    spec:
      valuesFrom:
      - {kind: ConfigMap, name: settings}
      - {kind: Secret, name: conf}
---
name: rename-with-a-prefix
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
      namespace: shop
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: web
      namespace: shop
    spec:
      rules:
      - http:
          paths:
          - backend:
              service: {name: web}
          - backend:
              service: {name: elsewhere}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: web
      namespace: shop
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  steps: [{rename: {prefix: blue-}}]
expect:
  text: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: blue-web
      namespace: shop
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: blue-web
      namespace: shop
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: blue-web
      namespace: shop
    spec:
      rules:
      - http:
          paths:
          - backend:
              service: {name: blue-web}
          - backend:
              service: {name: elsewhere}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: blue-web
      namespace: shop
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: blue-web}
---
name: one-name-for-several
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
      namespace: shop
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: shop
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: web
      namespace: shop
    spec:
      rules:
      - http:
          paths:
          - backend:
              service: {name: web}
          - backend:
              service: {name: elsewhere}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: web
      namespace: shop
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  steps: [{rename: {name: x}}]
expect: {reason: CONFLICT}
