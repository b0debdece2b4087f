name: guard-holds-across-steps
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  steps:
  - {patch: {edits: [{reject: {path: stringData.alpha}}]}}
  - {patch: {edits: [{upsert: {path: stringData.alpha, value: hunter2}}]}}
expect: {reason: ENCRYPTED, hides: [hunter2]}
---
name: new-plain-key-under-the-rule
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  edits: [{upsert: {path: stringData.beta, value: hunter2}}]
expect: {reason: ENCRYPTED, hides: [hunter2]}
---
name: ciphertext-renamed
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  edits: [{jsonPatch: {patch: [{op: move, from: /stringData/alpha, path: /stringData/omega}]}}]
expect: {reason: ENCRYPTED}
---
name: sops-block-removed
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  edits: [{reject: {path: sops}}]
expect: {reason: ENCRYPTED}
---
name: clear-secret-over-an-encrypted-one
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
      namespace: default
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  steps: [{secret: {name: locker, data: {alpha: hunter2}}}]
expect: {reason: ENCRYPTED}
---
name: label-under-a-full-mac
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  edits: [{upsert: {path: metadata.labels.team, value: core}}]
expect:
  text: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
      labels:
        team: core
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  finds: [SOPS_MAC]
allow: [SOPS_MAC]
---
name: label-under-mac-only-encrypted
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      mac_only_encrypted: true
      version: 3.9.0
  edits: [{upsert: {path: metadata.labels.team, value: core}}]
expect:
  text: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
      labels:
        team: core
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      mac_only_encrypted: true
      version: 3.9.0
  quiet: true
---
name: sorting-an-encrypted-file
route: /v1/sort
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
    ---
    apiVersion: v1
    kind: Namespace
    metadata:
      name: n1
expect:
  text: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: n1
    ---
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age1example
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  finds: [SOPS_MAC]
allow: [SOPS_MAC]
---
name: adding-an-encrypted-secret-with-a-filename
route: /v1/run
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: []
  steps:
  - add:
      resources: |
        apiVersion: v1
        kind: Secret
        metadata:
          name: locker
        stringData:
          alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
        sops:
          age:
          - recipient: age1example
            enc: made up
          lastmodified: "2031-03-09T04:05:06Z"
          mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
          encrypted_regex: ^(data|stringData)$
          version: 3.9.0
      filename: s.yaml
expect: {quiet: true}
---
name: encrypt-leaves-an-encrypted-secret
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age10vsct7zj7trarczmy4sskg4zr3ywfchdnyn55cwhyvmtzepjsv4s3zqa58
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
  steps: [{encrypt: {ageRecipients: [age10vsct7zj7trarczmy4sskg4zr3ywfchdnyn55cwhyvmtzepjsv4s3zqa58]}}]
expect:
  text: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: locker
    stringData:
      alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
    sops:
      age:
      - recipient: age10vsct7zj7trarczmy4sskg4zr3ywfchdnyn55cwhyvmtzepjsv4s3zqa58
        enc: made up
      lastmodified: "2031-03-09T04:05:06Z"
      mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBB==,type:str]
      encrypted_regex: ^(data|stringData)$
      version: 3.9.0
---
name: encrypt-leaves-other-kinds
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  steps: [{encrypt: {ageRecipients: [age10vsct7zj7trarczmy4sskg4zr3ywfchdnyn55cwhyvmtzepjsv4s3zqa58]}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
---
name: bad-recipient-is-not-quoted
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: Secret # for the door
    metadata:
      name: locker
    type: Opaque
    stringData:
      zulu: hunter2
      alpha: "line one\nline two"
      empty: ""
  steps: [{encrypt: {ageRecipients: [pasted-by-mistake]}}]
expect: {reason: INVALID_REQUEST, hides: [pasted-by-mistake]}
---
name: clear-secret-is-a-finding
route: /v1/run
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: []
  steps: [{secret: {name: s, data: {pw: x}}}]
expect: {finds: [NOT_ENCRYPTED]}
allow: [NOT_ENCRYPTED]
---
name: helm-values-return-to-an-earlier-value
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
      - target:
          kind: HelmRelease
          name: du
        patch: |
          - op: add
            path: /spec/values
            value:
              replicas: 5
  edits: [{helmValues: {name: du, values: {replicas: 1}}}]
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
              replicas: 5
      - target:
          kind: HelmRelease
          name: du
        patch: |
          - op: add
            path: /spec/values
            value:
              replicas: 1
---
name: flux-target-with-an-unknown-key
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
  edits: [{fluxPatch: {target: {apiVersion: apps/v1, kind: Deployment}, patch: {op: add, path: /a, value: 1}}}]
expect: {reason: INVALID_REQUEST, mentions: [apiVersion]}
---
name: strategic-flux-patch-gets-a-kind-and-name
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
  edits: [{fluxPatch: {target: {kind: Deployment}, patch: {spec: {paused: true}}}}]
expect:
  keeps:
  - "\
    \n\
    \      metadata:\n\
    \        name: "
---
name: config-map-replaces-a-twin-without-namespace
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  steps: [{configMap: {name: kiln, data: {cone: ten}}}]
expect: {keeps: ["cone: ten"], hides: [six]}
---
name: add-twice-warns
route: /v1/run
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  steps:
  - add:
      resources: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: kiln
        data:
          cone: six
expect: {finds: [DUPLICATE]}
allow: [DUPLICATE]
---
name: add-with-replace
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
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
  steps:
  - add:
      resources: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: kiln
        data:
          cone: ten
      replace: true
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: ten
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: p
  quiet: true
