apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: fleet}
spec:
  url: https://example.org/fleet.git
  interval: 1m
  timeout: 30s
  ref: {branch: main}
  secretRef: {name: access}
  verify: {mode: HEAD, secretRef: {name: keys}}
  include: [{repository: {name: common}, toPath: common}]
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: chart}
spec:
  url: oci://example.org/charts/web
  interval: 10m
  provider: generic
  ref: {semver: 1.x}
  layerSelector: {mediaType: application/gzip, operation: copy}
  verify: {provider: cosign, matchOIDCIdentity: [{issuer: example, subject: builder}]}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts}
spec: {url: "https://example.org/charts", type: default, interval: 1h}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: Bucket
metadata: {name: files}
spec: {bucketName: files, endpoint: example.org, provider: aws, interval: 5m, sts: {provider: aws, endpoint: "https://sts.example.org"}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: default, finalizers: [finalizers.fluxcd.io]}
spec:
  interval: 10m
  path: ./apps
  prune: true
  deletionPolicy: Orphan
  targetNamespace: apps
  sourceRef: {kind: GitRepository, name: fleet}
  dependsOn: [{name: infrastructure}]
  decryption: {provider: sops, secretRef: {name: age}}
  kubeConfig: {secretRef: {name: remote}}
  postBuild: {substitute: {size: small}, substituteFrom: [{kind: ConfigMap, name: settings, optional: true}]}
  patches: [{patch: "[]", target: {kind: Deployment}}]
  images: [{name: web, newTag: v2}]
  healthChecks: [{kind: Deployment, name: web}]
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  interval: 10m
  releaseName: web
  chart: {spec: {chart: web, version: 1.x, reconcileStrategy: Revision, sourceRef: {kind: HelmRepository, name: charts}}}
  install: {crds: Create, remediation: {retries: 3}}
  upgrade: {remediation: {strategy: rollback}}
  driftDetection: {mode: warn, ignore: [{paths: [/spec/replicas]}]}
  valuesFrom: [{kind: Secret, name: access, valuesKey: values.yaml, targetPath: auth.token}]
  values: {replicas: 2}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta3
kind: Provider
metadata: {name: chat}
spec: {type: slack, channel: deploys, timeout: 10s, secretRef: {name: chat}}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta3
kind: Alert
metadata: {name: failures}
spec: {providerRef: {name: chat}, eventSeverity: error, eventSources: [{kind: Kustomization, name: "*"}]}
---
apiVersion: image.toolkit.fluxcd.io/v1
kind: ImageRepository
metadata: {name: web}
spec: {image: example.org/web, interval: 5m, exclusionList: [sig]}
---
apiVersion: image.toolkit.fluxcd.io/v1
kind: ImagePolicy
metadata: {name: web}
spec: {imageRepositoryRef: {name: web}, digestReflectionPolicy: Always, interval: 10m, policy: {numerical: {order: desc}}}
---
apiVersion: image.toolkit.fluxcd.io/v1
kind: ImageUpdateAutomation
metadata: {name: fleet}
spec:
  interval: 30m
  sourceRef: {kind: GitRepository, name: fleet}
  git: {commit: {author: {email: flux@example.org}}}
  update: {path: ./apps, strategy: Setters}
