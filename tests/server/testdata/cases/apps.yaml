name: basic-brick-defaults
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      # The radio unit.
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
        prune: false
        postBuild:
          substitute:
            site: ${site_name}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: bystander
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        prune: true
        postBuild: {substitute: {site: "${site_name}"}}
        wait: true
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: bystander, namespace: flux-system}
      spec: {interval: "30m", path: "./unset", sourceRef: {kind: GitRepository, name: catalog}}
  fileKeeps:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml: |-
      # The radio unit.
      apiVersion
---
name: update-clears-the-target
route: /v1/render-app
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      # The radio unit.
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
        prune: false
        postBuild:
          substitute:
            site: ${site_name}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: bystander
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
  operation: update
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        prune: true
        postBuild: {substitute: {site: "${site_name}"}}
        wait: true
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: bystander, namespace: flux-system}
      spec: {interval: "30m", path: "./unset", sourceRef: {kind: GitRepository, name: catalog}}
  fileKeeps:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml: |-
      # The radio unit.
      apiVersion
  cleared: [/repos/fleet/osm_admin/app-profiles/edge/du]
---
name: delete-needs-no-files
route: /v1/render-app
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  operation: delete
expect: {rendered: {}, cleared: [/repos/fleet/osm_admin/app-profiles/edge/du]}
---
name: basic-brick-components-join-other-lists-start-empty-bricks-apply-in-order
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            options:
              components: [../tls, ../metrics, ../tls]
              interval: 1m
              healthChecks: [{apiVersion: apps/v1, kind: Deployment, name: du, namespace: ran}]
              healthCheckExprs: [{apiVersion: example.org/v1, kind: Cell, current: status.ready}]
              images: [{name: du, newTag: "2.10"}, {name: du, newTag: "2.10"}]
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: [manifests, second]}
            options: {components: [../debug], interval: 9m}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
        components: [../metrics, ../base]
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "9m"
        path: apps/radio/manifests/second
        sourceRef: {kind: GitRepository, name: catalog}
        components: ["../metrics", "../base", "../tls", "../debug"]
        wait: true
        prune: true
        healthChecks: [{apiVersion: apps/v1, kind: Deployment, name: du, namespace: ran}]
        healthCheckExprs: [{apiVersion: example.org/v1, kind: Cell, current: status.ready}]
        images: [{name: du, newTag: "2.10"}]
---
name: basic-brick-labels-and-annotations
route: /v1/render-app
basis: "corrected: OSM always fails on new_labels and new_annotations (B1)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            options:
              new_labels: {tier: edge, example.org/band: n78}
              new_annotations: {owner: radio team}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
        labels: {tier: lab, keep: me}
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
        commonMetadata:
          labels: {common: kept}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: du
        namespace: flux-system
        labels: {tier: edge, keep: me, example.org/band: n78}
        annotations: {owner: radio team}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        commonMetadata: {labels: {common: kept, tier: edge, example.org/band: n78}, annotations: {owner: radio team}}
        wait: true
        prune: true
---
name: basic-brick-path-and-interval-are-created-beside-a-nameless-document
route: /v1/render-app
basis: "corrected: OSM fails on a document with no name, and on a missing spec.path or spec.interval (B5, B6)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            options: {interval: 5m}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        sourceRef: {kind: GitRepository, name: catalog}
    /repos/catalog/apps/radio/templates/kustomization.yaml: |
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: [ks.yaml]
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec: {sourceRef: {kind: GitRepository, name: catalog}, path: apps/radio/manifests, wait: true, prune: true, interval: "5m"}
    /repos/fleet/osm_admin/app-profiles/edge/du/kustomization.yaml:
    - {apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [ks.yaml]}
---
name: a-brick-that-matches-nothing-changes-nothing
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: absent
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
          - kustomization:
              name: old
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
          - kustomization:
              name: bare
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
      kind: Kustomization
      metadata:
        name: old
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: bare
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
      kind: Kustomization
      metadata: {name: old, namespace: flux-system}
      spec: {interval: "30m", path: "./unset", sourceRef: {kind: GitRepository, name: catalog}}
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: bare}
      spec: {interval: "30m", path: "./unset", sourceRef: {kind: GitRepository, name: catalog}}
---
name: helm-inline-values
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            name: values
            type: HelmReleaseSet
            hrset-values:
            - name: unread
              HelmRelease: {name: du, namespace: ran}
              inline-values:
                cells: ${CELLS}
                tag: "1.10"
                from: ${BRICK_NAME}
                bands: [n78, n41]
            - HelmRelease: {name: cu, namespace: ""}
              inline-values: {debug: false}
            - HelmRelease: {name: idle, namespace: ran}
              inline-values: {}
              create-cm: {ignored: since no name is given}
  variables: {APPNAME: du, CELLS: 3}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
        patches:
        - target: {kind: Service}
          patch: "[{op: remove, path: /spec/clusterIP}]"
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        patches:
        - {target: {kind: Service}, patch: "[{op: remove, path: /spec/clusterIP}]"}
        - target: {kind: HelmRelease, name: du, namespace: ran}
          patch: |
            - op: add
              path: /spec/values
              value:
                cells: 3
                tag: '1.10'
                from: values
                bands:
                - n78
                - n41
        - target: {kind: HelmRelease, name: cu}
          patch: |
            - op: add
              path: /spec/values
              value:
                debug: false
        wait: true
        prune: true
---
name: helm-inline-values-configmap-and-clear-secret-of-one-name
route: /v1/render-app
basis: "corrected: OSM writes a strategic merge patch for each source; here one JSON patch lists them (B3)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            type: helmreleaseset
            hrset-values:
            - HelmRelease: {name: du, namespace: ran}
              inline-values: {replicas: 2}
              valuesFrom:
                configMapKeyRef: {name: du-values}
                secretKeyRef: {name: du-values, key: private.yaml}
              create-cm: {level: info}
              create-secret:
                env-values-reference: login-of-${APPNAME}
  variables: {APPNAME: du}
  secrets: {login-of-du: {user: operator, password: "not-$APPNAME: #1", port: 830}}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
        patches:
        - target: {kind: HelmRelease, name: du, namespace: ran}
          patch: |
            - op: add
              path: /spec/values
              value:
                replicas: 2
        - target: {kind: HelmRelease, name: du, namespace: ran}
          patch: |
            - op: add
              path: /spec/valuesFrom
              value:
              - kind: ConfigMap
                name: du-values
                valuesKey: values.yaml
              - kind: Secret
                name: du-values
                valuesKey: private.yaml
    /repos/fleet/osm_admin/app-profiles/edge/du/du-values.yaml:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: du-values, namespace: ran}, data: {values.yaml: "level: info"}}
    - apiVersion: v1
      kind: Secret
      metadata: {name: du-values, namespace: ran}
      data: {private.yaml: "dXNlcjogb3BlcmF0b3IKcGFzc3dvcmQ6ICdub3QtJEFQUE5BTUU6ICMxJwpwb3J0OiA4MzA="}
allow: [NOT_ENCRYPTED]
---
name: helm-no-namespace-no-hrset-values-no-bricks
route: /v1/render-app
basis: 'corrected: OSM fails where these optional keys are missing (B6), and writes "on" unquoted (B8)'
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            type: helmreleaseset
            hrset-values:
            - HelmRelease: {name: du}
              valuesFrom: {configMapKeyRef: {name: du-conf}}
              create-cm: {mode: "on"}
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            type: helmreleaseset
        - name: extra
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: extra}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
    /repos/catalog/apps/radio/extra/note.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: note
      spec:
        a: 1
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
        patches:
        - target: {kind: HelmRelease, name: du}
          patch: |
            - op: add
              path: /spec/valuesFrom
              value:
              - kind: ConfigMap
                name: du-conf
                valuesKey: values.yaml
    /repos/fleet/osm_admin/app-profiles/edge/du/du-conf.yaml:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: du-conf, namespace: default}, data: {values.yaml: "mode: 'on'"}}
    /repos/fleet/osm_admin/app-profiles/edge/du/note.yaml:
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: note}, spec: {a: 1}}
---
name: custom-bricks-the-hook-changes-nothing
route: /v1/render-app
basis: "corrected: OSM fails on every custom type (B4)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: a
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            type: custom
          - kustomization:
              name: b
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            type: custom-hr
            hrset-values:
            - HelmRelease: {name: du, namespace: ran}
              inline-values: {replicas: 2}
          - kustomization:
              name: c
            type: custom-full
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: a
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: b
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: c
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: a, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: b, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
        patches:
        - target: {kind: HelmRelease, name: du, namespace: ran}
          patch: |
            - op: add
              path: /spec/values
              value:
                replicas: 2
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: c, namespace: flux-system}
      spec: {interval: "30m", path: "./unset", sourceRef: {kind: GitRepository, name: catalog}}
---
name: locations-path-lists-defaults-and-precedence
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target:
          repo-path:
          - ${FLEET_REPOS_BASE}
          - fleet
          base-path:
          - ${PROJECT_NAME}
          - apps
          - edge
          relative-path:
          - ${APPNAME}
          - ${KSU_NAME}
        patterns:
        - name: core
          source: {repo-path: repos/catalog, repo-name: loses, base-path: [apps, radio], relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: unused, base-path: ./charts/, oka-type: app, oka-name: loses, relative-path: [du, v2]}
      - name: second
        target: {repos-base: /repos/mirror, repo-name: fleet, project-name: lab, profile-type: cnf, profile-name: edge, oka-type: app, oka-name: loses, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect:
  rendered:
    /repos/fleet/osm_admin/apps/edge/du/main/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec: {interval: "30m", path: "./charts/du/v2", sourceRef: {kind: GitRepository, name: catalog}, wait: true, prune: true}
    /repos/mirror/fleet/lab/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
---
name: two-patterns-from-one-folder-with-parameters
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: day
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          parameters:
            ROLE: ${PATTERN_NAME}-of-${KSU_NAME}
            WEIGHT: 9
          bricks:
          - kustomization:
              name: ${APPNAME}-${PATTERN_NAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
        - name: night
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          parameters:
            ROLE: ${PATTERN_NAME}-of-${KSU_NAME}
            WEIGHT: 1
          bricks:
          - kustomization:
              name: ${APPNAME}-${PATTERN_NAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}-${PATTERN_NAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
    "/repos/catalog/apps/radio/templates/${PATTERN_NAME}-note.yaml": |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: ${PATTERN_NAME}
      spec:
        role: ${ROLE}
        weight: ${WEIGHT}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/day-note.yaml:
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: day}, spec: {role: day-of-main, weight: 9}}
    /repos/fleet/osm_admin/app-profiles/edge/du/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du-day, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du-night, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
    /repos/fleet/osm_admin/app-profiles/edge/du/night-note.yaml:
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: night}, spec: {role: night-of-main, weight: 1}}
---
name: variables-syntax-and-types
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks: []
  variables: {APPNAME: du, SITE: roof, COUNT: 3, DIGITS: "42", FLAG: true, BLANK: "", VERSION: "'1.30'", a-b: unused}
  files:
    /repos/catalog/apps/radio/templates/note.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: note
      spec:
        bare: $SITE/x
        longer: $SITE_2
        dollars: $$SITE
        fallback: ${SITE:=other}
        unknown: ${cluster_name}
        hyphen: ${a-b}
        ${SITE}: as a key
        count: ${COUNT}
        digits: ${DIGITS}
        flag: ${FLAG}
        blank: ${BLANK}
        script: |
          echo ${SITE} ${COUNT}
        version: ${VERSION}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/note.yaml:
    - apiVersion: example.org/v1
      kind: Note
      metadata: {name: note}
      spec:
        bare: roof/x
        longer: "$SITE_2"
        dollars: "$roof"
        fallback: "${SITE:=other}"
        unknown: "${cluster_name}"
        hyphen: "${a-b}"
        roof: as a key
        count: 3
        digits: 42
        flag: true
        blank: null
        script: "echo roof 3\n"
        version: "1.30"
---
name: variables-a-value-stays-one-scalar-and-quotes-keep-a-string
route: /v1/render-app
basis: 'corrected: OSM drops the quotes, cuts at " #" and lets a value add structure (B7)'
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks: []
  variables: {APPNAME: du, COUNT: 3, HASH: "cell #4", FLOW: "{a: 1}"}
  files:
    /repos/catalog/apps/radio/templates/note.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: note
      spec:
        quoted: "${COUNT}"
        hash: ${HASH}
        flow: ${FLOW}
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/note.yaml:
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: note}, spec: {quoted: "3", hash: "cell #4", flow: "{a: 1}"}}
---
name: template-folder-which-files-are-read
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks: []
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/a.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: a
      spec:
        n1: 1
      ---
      # only a comment
      ---
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: a2
      spec:
        n2: 2
    /repos/catalog/apps/radio/templates/deep/er/b.yml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: b
      spec:
        of: ${APPNAME}
    /repos/catalog/apps/radio/templates/c.json: "{\"apiVersion\": \"example.org/v1\", \"kind\": \"Note\", \"metadata\": {\"name\": \"${APPNAME}\"}}\n"
    /repos/catalog/apps/radio/templates/values.yaml: "site: ${APPNAME}\n"
    /repos/catalog/apps/radio/templates/empty.yaml: "# nothing\n"
    /repos/catalog/apps/radio/templates/.hidden.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: hidden
      spec:
        x: 1
    /repos/catalog/apps/radio/templates-old/d.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: d
      spec:
        x: 1
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/du/a.yaml:
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: a}, spec: {n1: 1}}
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: a2}, spec: {n2: 2}}
    /repos/fleet/osm_admin/app-profiles/edge/du/c.json: [{apiVersion: example.org/v1, kind: Note, metadata: {name: du}}]
    /repos/fleet/osm_admin/app-profiles/edge/du/deep/er/b.yml:
    - {apiVersion: example.org/v1, kind: Note, metadata: {name: b}, spec: {of: du}}
    /repos/fleet/osm_admin/app-profiles/edge/du/values.yaml: [{site: du}]
---
name: sync-clears-the-target-without-it-other-files-stay
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: synced}
        sync: true
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
      - name: other
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: overlaid}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
    /repos/fleet/osm_admin/app-profiles/edge/synced/stale.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: note
      spec:
        x: 1
    /repos/fleet/osm_admin/app-profiles/edge/overlaid/stale.yaml: |
      apiVersion: example.org/v1
      kind: Note
      metadata:
        name: note
      spec:
        x: 1
expect:
  rendered:
    /repos/fleet/osm_admin/app-profiles/edge/overlaid/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
    /repos/fleet/osm_admin/app-profiles/edge/synced/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
  cleared: [/repos/fleet/osm_admin/app-profiles/edge/synced]
---
name: a-number-in-a-location
route: /v1/render-app
basis: "corrected: OSM retypes the component as a number, and fails (B7)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target:
          repo-name: fleet
          base-path: sites
          relative-path:
          - ${SITE}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du, SITE: "2024"}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect:
  rendered:
    /repos/fleet/sites/2024/ks.yaml:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: du, namespace: flux-system}
      spec:
        interval: "30m"
        path: apps/radio/manifests
        sourceRef: {kind: GitRepository, name: catalog}
        wait: true
        prune: true
---
name: error-unknown-brick-type
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            type: full-custom
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect: {reason: INVALID_REQUEST}
---
name: error-a-location-without-relative-path
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, base-path: sites}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect: {reason: INVALID_REQUEST}
---
name: error-no-templates-at-the-source
route: /v1/render-app
basis: recorded
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: missing}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect: {reason: INVALID_REQUEST}
---
name: error-a-target-that-leaves-its-base
route: /v1/render-app
basis: "corrected: OSM follows .., and would remove that folder on sync, update or delete (B9)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: ../neighbour}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect: {reason: INVALID_REQUEST}
---
name: error-two-patterns-give-one-resource-different-contents
route: /v1/render-app
basis: "corrected: OSM writes both, which kustomize refuses (B10)"
request:
  model: |
    apiVersion: osm.softwaredefinition.io/v1alpha1
    kind: AppInstantiation
    metadata:
      name: radio
    spec:
      description: Nothing reads this.
      ksus:
      - name: main
        target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: du}
        patterns:
        - name: core
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
        - name: twin
          source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: templates}
          bricks:
          - kustomization:
              name: ${APPNAME}
            source: {repo-name: catalog, oka-type: app, oka-name: radio, relative-path: manifests}
            options: {interval: 1m}
  variables: {APPNAME: du}
  files:
    /repos/catalog/apps/radio/templates/ks.yaml: |
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata:
        name: ${APPNAME}
        namespace: flux-system
      spec:
        interval: 30m
        path: ./unset
        sourceRef: {kind: GitRepository, name: catalog}
expect: {reason: CONFLICT}
