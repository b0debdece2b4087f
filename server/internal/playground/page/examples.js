// The examples in the menu. Each has steps for Run, and a path for Get.

const shop = `# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}

spec:
  replicas: 1   # raise for the sales
  template:
    spec:
      containers:
        - name: app
          image: "ghcr.io/shop/web:1.9"
          envFrom:
            - configMapRef: {name: settings}
        - name: proxy
          image: nginx:1.27   # pinned
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  app.yaml: |
    log:
      level: info   # or debug
    cache: {seconds: 30}
`;

const bundle = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
---
# Remove after the trial.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-canary
  namespace: shop
  labels: {canary: "true"}
---
# This must exist before the rest.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
`;

/** @type {{title: string, manifests: string, steps: string, path: string, plain?: boolean}[]} */
export const examples = [
  {
    title: "Release a new version",
    manifests: shop,
    path: "..image",
    steps: `- patch:
    edits:
      - selector: {kind: Deployment}
        upsert: {path: spec.replicas, value: 3}
      - setImage: {name: ghcr.io/shop/web, tag: "1.10"}
- rename:
    selector: {kind: ConfigMap}
    suffix: -v2
`,
  },
  {
    title: "Make a staging copy",
    manifests: shop,
    path: "..configMapRef.name",
    steps: `# References follow the resources that they name.
- rename: {prefix: staging-}
- setNamespace: {namespace: staging}
- patch:
    edits:
      - setLabels: {labels: {stage: staging}}
`,
  },
  {
    title: "Fill in defaults",
    manifests: shop,
    path: "..containers[*].name",
    steps: `# setDefault writes only where there is no value yet.
- patch:
    edits:
      - setDefault:
          path: ..containers[*].resources.requests
          value: {cpu: 100m, memory: 128Mi}
      - selector: {kind: Deployment}
        setDefault: {path: spec.replicas, value: 2}
`,
  },
  {
    title: "Edit inside a string",
    manifests: shop,
    path: 'data."app.yaml"[yaml].log',
    steps: `# [yaml] enters the document that a string holds.
- patch:
    edits:
      - selector: {kind: ConfigMap}
        update:
          path: data."app.yaml"[yaml].log.level
          value: debug
      - selector: {kind: ConfigMap}
        custom:
          path: data."app.yaml"[yaml].cache.seconds
          expression: self * 2
`,
  },
  {
    title: "Filter and sort",
    manifests: bundle,
    path: "metadata.name",
    steps: `# A whole pipeline file works here too.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: production
steps:
  - filter: {delete: {labels: canary}}
  - sort: {order: flux}
`,
  },
  {
    title: "Edit Helm values",
    plain: true,
    manifests: `# Values for production.
image:
  repository: ghcr.io/shop/web
  tag: "1.9"   # set by the release job

ingress:
  enabled: false
  hosts:
    - shop.example.org
`,
    path: "ingress.hosts[*]",
    steps: `# With Plain YAML, a document needs no apiVersion or kind.
- patch:
    edits:
      - update: {path: image.tag, value: "1.10"}
      - update: {path: ingress.enabled, value: true}
      - append: {path: ingress.hosts, value: www.example.org}
`,
  },
  {
    title: "See an error and its lines",
    manifests: shop,
    path: "spec.replicas",
    steps: `# enforce refuses another value. Change the 2 to 1,
# and the selector's typo shows up as a finding.
- patch:
    edits:
      - selector: {kind: Deployment}
        enforce: {path: spec.replicas, value: 2}
      - selector: {kind: Configmap}
        upsert: {path: immutable, value: true}
`,
  },
];
