name: comments-everywhere
route: /v1/patch
request:
  resourceList: |
    # file header

    # about the ferry
    apiVersion: apps/v1 # group
    kind: Deployment
    metadata: # on a mapping key
      # above name
      name: ferry
      # foot of metadata
    spec:
      replicas: 1 # peak season
      paused: false
    # last words
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    # file header

    # about the ferry
    apiVersion: apps/v1 # group
    kind: Deployment
    metadata: # on a mapping key
      # above name
      name: ferry
      # foot of metadata
    spec:
      replicas: 3 # peak season
      paused: false
    # last words
---
name: aligned-comments
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1          # boats
      minReadySeconds: 20  # warm-up
      paused: false        #no space
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3          # boats
      minReadySeconds: 20  # warm-up
      paused: false        #no space
---
name: blank-lines-between-keys
route: /v1/patch
request:
  resourceList: "\
    apiVersion: apps/v1\n\
    kind: Deployment\n\
    metadata:\n\
    \  name: ferry\n\
    \n\
    \n\
    spec:\n\
    \n\
    \  replicas: 1\n\
    \n\
    \  paused: false\n\
    \n"
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: "\
    apiVersion: apps/v1\n\
    kind: Deployment\n\
    metadata:\n\
    \  name: ferry\n\
    \n\
    \n\
    spec:\n\
    \n\
    \  replicas: 3\n\
    \n\
    \  paused: false\n\
    \n"
---
name: trailing-and-inner-spaces
route: /v1/patch
request:
  resourceList: "\
    apiVersion: apps/v1\n\
    kind: Deployment\n\
    metadata:\n\
    \  name: ferry\n\
    spec:  \n\
    \  replicas:    1\n\
    \  paused : false   \n\
    \   \n\
    \  minReadySeconds: 5\n"
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: "\
    apiVersion: apps/v1\n\
    kind: Deployment\n\
    metadata:\n\
    \  name: ferry\n\
    spec:  \n\
    \  replicas:    3\n\
    \  paused : false   \n\
    \   \n\
    \  minReadySeconds: 5\n"
---
name: setter-marker-comment-stays
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - name: lamp
        image: registry.example/lamp:2.0.1 # {"$imagepolicy": "harbour:lamp"}
  edits: [{update: {path: spec.containers.0.image, value: "registry.example/lamp:2.1.0"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - name: lamp
        image: registry.example/lamp:2.1.0 # {"$imagepolicy": "harbour:lamp"}
---
name: reject-takes-own-comments
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high: noon # stays
      # about low
      # second line
      low: dusk # goes
      # about slack
      slack: dawn
  edits: [{reject: {path: data.low}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high: noon # stays
      # about slack
      slack: dawn
---
name: reject-subtree
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
      strategy: # goes
        # inner
        type: RollingUpdate

        rollingUpdate:
          maxSurge: 1
      paused: false # stays
  edits: [{reject: {path: spec.strategy}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
      paused: false # stays
---
name: reject-first-key-of-list-item
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - tty: true
        name: lamp
        image: lamp:2
  edits: [{reject: {path: spec.containers.0.tty}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - name: lamp
        image: lamp:2
---
name: insert-before-next-keys-comment
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    # readings
    data:
      high: noon
  edits: [{insert: {path: metadata.namespace, value: harbour}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
      namespace: harbour

    # readings
    data:
      high: noon
---
name: comment-between-key-and-value
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high:
        # from the almanac
        noon
      low: dawn
  edits: [{update: {path: data.high, value: dusk}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high:
        # from the almanac
        dusk
      low: dawn
---
name: append-non-indented-sequence
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
      finalizers:
      - example.org/a
    spec:
      hostname: buoy
  edits: [{append: {path: metadata.finalizers, value: example.org/b}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
      finalizers:
      - example.org/a
      - example.org/b
    spec:
      hostname: buoy
---
name: append-indented-sequence
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
        - name: lamp
          args:
            - --blink # fast
          image: lamp:2
  edits: [{append: {path: spec.containers.0.args, value: "--colour=red"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
        - name: lamp
          args:
            - --blink # fast
            - --colour=red
          image: lamp:2
---
name: insert-four-space-file
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
        name: buoy
    spec:
        containers:
            -   name: lamp
                image: lamp:2
  edits: [{insert: {path: spec.containers.0.workingDir, value: /srv}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
        name: buoy
    spec:
        containers:
            -   name: lamp
                image: lamp:2
                workingDir: /srv
---
name: mixed-sequence-indents
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - name: lamp
        image: lamp:2
        args:
          - a
        command:
        - b
  edits: [{update: {path: spec.containers.0.image, value: "lamp:3"}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - name: lamp
        image: lamp:3
        args:
          - a
        command:
        - b
---
name: append-mapping-to-list
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      imagePullSecrets:
        - name: north
      hostname: buoy
  edits: [{append: {path: spec.imagePullSecrets, value: {name: south}}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      imagePullSecrets:
        - name: north
        - name: south
      hostname: buoy
---
name: upsert-creates-parents-dotted-key
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high: noon
  edits: [{upsert: {path: 'metadata.annotations."example.org/owner"', value: harbour}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
      annotations:
        example.org/owner: harbour
    data:
      high: noon
---
name: append-creates-missing-list
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
    spec:
      containers:
      - name: lamp # only one
  edits: [{append: {path: spec.containers.0.env, value: {name: MODE, value: "on"}}}]
expect:
  documents:
  - {apiVersion: v1, kind: Pod, metadata: {name: buoy}, spec: {containers: [{name: lamp, env: [{name: MODE, value: "on"}]}]}}
  keeps: ["  - name: lamp # only one\n", '"on"']
---
name: drop-compares-types
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      ports:
      - "80"
      - 80
      - 443
  edits: [{drop: {path: spec.ports, value: 80}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      ports:
      - "80"
      - 443
---
name: flow-map-update
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
      labels: { tier: sea,  zone: "b" }
  edits: [{update: {path: metadata.labels.tier, value: land}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
      labels: { tier: land,  zone: "b" }
---
name: flow-multiline-drop
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      modes: [
        slow, # default
        fast,
        idle,
      ]
  edits: [{drop: {path: spec.modes, value: fast}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      modes: [
        slow, # default
        idle,
      ]
---
name: flow-value-with-comma
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      modes: [slow, fast] # allowed
  edits: [{append: {path: spec.modes, value: "a, b: [c]"}}]
expect:
  documents: [{apiVersion: example.org/v1, kind: Widget, metadata: {name: gauge}, spec: {modes: [slow, fast, "a, b: [c]"]}}]
  keeps: ["[slow, fast", " # allowed\n"]
---
name: insert-into-empty-flow-map
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: buoy
      labels: {} # none yet
    spec:
      hostname: buoy
  edits: [{insert: {path: metadata.labels.tier, value: sea}}]
expect:
  documents: [{apiVersion: v1, kind: Pod, metadata: {labels: {tier: sea}, name: buoy}, spec: {hostname: buoy}}]
  keeps:
  - "# none yet"
  - |
    spec:
      hostname: buoy
---
name: json-document-stays-json
route: /v1/patch
request:
  resourceList: |
    {
      "apiVersion": "v1",
      "kind": "ConfigMap",
      "metadata": {"name": "tides"},
      "data": {
        "high": "noon"
      }
    }
  edits: [{update: {path: data.high, value: dusk}}]
expect:
  text: |
    {
      "apiVersion": "v1",
      "kind": "ConfigMap",
      "metadata": {"name": "tides"},
      "data": {
        "high": "dusk"
      }
    }
---
name: literal-chomping-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      clip: |
        one

      strip: |-
          two
      keep: |+
        three


      indented: |2
           four
        five
      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      clip: |
        one

      strip: |-
          two
      keep: |+
        three


      indented: |2
           four
        five
      level: high
---
name: literal-with-trailing-space
route: /v1/patch
request:
  resourceList: "\
    apiVersion: v1\n\
    kind: ConfigMap\n\
    metadata:\n\
    \  name: tides\n\
    data:\n\
    \  motd: |\n\
    \    calm sea \n\
    \    light wind\n\
    \  level: low\n"
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: "\
    apiVersion: v1\n\
    kind: ConfigMap\n\
    metadata:\n\
    \  name: tides\n\
    data:\n\
    \  motd: |\n\
    \    calm sea \n\
    \    light wind\n\
    \  level: high\n"
---
name: folded-wrapping-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      note: >-
        the ferry leaves
        at the turn

        of the tide
      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      note: >-
        the ferry leaves
        at the turn

        of the tide
      level: high
---
name: folded-more-indented-line
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      rule: >
        depth(
          north
        ) > 4
      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      rule: >
        depth(
          north
        ) > 4
      level: high
---
name: folded-keep-chomping
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      note: >+
        slack water

      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      note: >+
        slack water

      level: high
---
name: multiline-plain-and-quoted
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      plain: wind from
        the west
      single: 'rain at
        the quay'
      double: "fog on \
        the bar"
      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      plain: wind from
        the west
      single: 'rain at
        the quay'
      double: "fog on \
        the bar"
      level: high
---
name: separator-inside-block-scalar
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      nested.yaml: |
        a: 1
        ---
        # not a comment
        b: 2
        ...
      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      nested.yaml: |
        a: 1
        ---
        # not a comment
        b: 2
        ...
      level: high
---
name: insert-after-keep-scalar
route: /v1/patch
request:
  resourceList: "\
    apiVersion: v1\n\
    kind: ConfigMap\n\
    metadata:\n\
    \  name: tides\n\
    data:\n\
    \  motd: |+\n\
    \    calm\n\
    \n"
  edits: [{insert: {path: data.level, value: high}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      motd: |+
        calm

      level: high
---
name: update-literal-keeps-style
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      motd: | # shown at login
        calm sea
      level: low
  edits:
  - update:
      path: data.motd
      value: |
        rough sea
        stay ashore
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      motd: | # shown at login
        rough sea
        stay ashore
      level: low
---
name: new-multiline-with-leading-whitespace
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low # stays
  edits:
  - insert:
      path: data.rules
      value: "\
        \tfirst\n\
        \  second \n\
        \n"
expect:
  documents:
  - apiVersion: v1
    data:
      level: low
      rules: "\
        \tfirst\n\
        \  second \n\
        \n"
    kind: ConfigMap
    metadata: {name: tides}
  keeps: ["  level: low # stays\n"]
---
name: emoji-untouched
route: /v1/patch
request:
  resourceList: !escaped |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      flag: 🚢 ahoy
      banner: |
        🌊 high water
        soon
      level: low
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: !escaped |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      flag: 🚢 ahoy
      banner: |
        🌊 high water
        soon
      level: high
---
name: non-ascii-before-edit-on-same-line
route: /v1/patch
request:
  resourceList: !escaped |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
      annotations: {ville: Sète, 港: 横浜🚢, level: low}
  edits: [{update: {path: metadata.annotations.level, value: !escaped "marée"}}]
expect:
  text: !escaped |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
      annotations: {ville: Sète, 港: 横浜🚢, level: marée}
---
name: crlf-insert
route: /v1/patch
request:
  resourceList: "\
    # windows file\r\n\
    apiVersion: v1\r\n\
    kind: ConfigMap\r\n\
    metadata:\r\n\
    \  name: tides\r\n\
    data:\r\n\
    \  motd: |\r\n\
    \    calm\r\n\
    \    sea\r\n\
    \  high: noon # local\r\n\
    ---\r\n\
    apiVersion: v1\r\n\
    kind: Service\r\n\
    metadata:\r\n\
    \  name: pier\r\n"
  edits: [{selector: {kind: ConfigMap}, insert: {path: data.low, value: dusk}}]
expect:
  text: "\
    # windows file\r\n\
    apiVersion: v1\r\n\
    kind: ConfigMap\r\n\
    metadata:\r\n\
    \  name: tides\r\n\
    data:\r\n\
    \  motd: |\r\n\
    \    calm\r\n\
    \    sea\r\n\
    \  high: noon # local\r\n\
    \  low: dusk\r\n\
    ---\r\n\
    apiVersion: v1\r\n\
    kind: Service\r\n\
    metadata:\r\n\
    \  name: pier\r\n"
---
name: bom-edit-on-first-line
route: /v1/patch
request:
  resourceList: !escaped "\
    \ufeffapiVersion: example.org/v1\n\
    kind: Widget\n\
    metadata:\n\
    \  name: gauge\n"
  edits: [{update: {path: apiVersion, value: example.org/v2}}]
expect:
  text: !escaped "\
    \ufeffapiVersion: example.org/v2\n\
    kind: Widget\n\
    metadata:\n\
    \  name: gauge\n"
---
name: no-final-newline
route: /v1/patch
request:
  resourceList: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
---
name: insert-after-unterminated-block-scalar
route: /v1/patch
request:
  resourceList: |-
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      motd: |
        calm
  edits: [{insert: {path: data.level, value: high}}]
expect:
  documents: [{apiVersion: v1, data: {motd: calm, level: high}, kind: ConfigMap, metadata: {name: tides}}]
  keeps:
  - |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
---
name: tabs-where-legal
route: /v1/patch
request:
  resourceList: "\
    apiVersion: v1\n\
    kind: ConfigMap\n\
    metadata:\n\
    \  name: tides\n\
    data:\n\
    \  a:\tb\t# tabbed\n\
    \  Makefile: |\n\
    \    all:\n\
    \    \ttrue\n\
    \  level: low\n"
  edits: [{update: {path: data.level, value: high}}]
expect:
  text: "\
    apiVersion: v1\n\
    kind: ConfigMap\n\
    metadata:\n\
    \  name: tides\n\
    data:\n\
    \  a:\tb\t# tabbed\n\
    \  Makefile: |\n\
    \    all:\n\
    \    \ttrue\n\
    \  level: high\n"
---
name: leading-and-trailing-separator
route: /v1/patch
request:
  resourceList: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
    ---
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
    ---
---
name: empty-document-between
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
---
name: comment-only-documents
route: /v1/patch
request:
  resourceList: |
    # preamble
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    # switched off for winter
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
    ---
    # the end
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    # preamble
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    # switched off for winter
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
    ---
    # the end
---
name: comment-on-separator
route: /v1/patch
request:
  resourceList: |
    --- # first
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    --- # second
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    --- # first
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    --- # second
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
---
name: document-end-markers
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ...
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
    ...
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ...
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
    ...
---
name: yaml-directive
route: /v1/patch
request:
  resourceList: |
    %YAML 1.1
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    %YAML 1.1
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 3
---
name: delete-middle-document
route: /v1/filter
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    data: { high: noon }
    ---
    # about the pier
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    # about the ferry
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
  delete: {kind: Service}
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    data: { high: noon }
    ---
    # about the ferry
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
---
name: keep-by-namespace-skips-cluster-scoped
route: /v1/filter
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: harbour
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
        namespace: harbour # here
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
        namespace: river
  keep: {namespace: harbour}
expect:
  text: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
        namespace: harbour # here
---
name: sort-moves-comments-with-documents
route: /v1/sort
request:
  resourceList: |
    ---
    # ferry
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1  # boats
    ---
    # tides
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    data: { high: noon }
expect:
  text: |
    ---
    # tides
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    data: { high: noon }
    ---
    # ferry
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1  # boats
---
name: sort-crd-before-its-resource
route: /v1/sort
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
      - apiVersion: example.org/v1
        kind: Anchorage
        metadata:
          name: bay
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: anchorages.example.org
        spec:
          group: example.org
          names: {kind: Anchorage, plural: anchorages}
expect:
  text: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: anchorages.example.org
        spec:
          group: example.org
          names: {kind: Anchorage, plural: anchorages}
      - apiVersion: example.org/v1
        kind: Anchorage
        metadata:
          name: bay
---
name: sort-last-document-without-newline
route: /v1/sort
request:
  resourceList: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high: noon # local
expect:
  documents:
  - {apiVersion: v1, data: {high: noon}, kind: ConfigMap, metadata: {name: tides}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: ferry}}
  keeps:
  - |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
  - "  high: noon # local"
---
name: resourcelist-with-trailing-separator
route: /v1/patch
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 1
    ---
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 3
    ---
---
name: path-and-index-annotations-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
        annotations:
          config.kubernetes.io/path: ferry.yaml
          config.kubernetes.io/index: '2'
          internal.config.kubernetes.io/index: '2'
      spec:
        replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
        annotations:
          config.kubernetes.io/path: ferry.yaml
          config.kubernetes.io/index: '2'
          internal.config.kubernetes.io/index: '2'
      spec:
        replicas: 3
---
name: set-index-annotation
route: /v1/patch
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
        annotations:
          config.kubernetes.io/path: pier.yaml
  edits: [{upsert: {path: 'metadata.annotations."config.kubernetes.io/index"', value: "0"}}]
expect:
  text: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
        annotations:
          config.kubernetes.io/path: pier.yaml
          config.kubernetes.io/index: "0"
---
name: kind-list-items-are-patched
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: List
    metadata:
      resourceVersion: ""
    items:
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: v1
    kind: List
    metadata:
      resourceVersion: ""
    items:
    - apiVersion: v1
      kind: Service
      metadata:
        name: pier
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 3
---
name: kind-list-inside-stream
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    apiVersion: v1
    kind: List
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    apiVersion: v1
    kind: List
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 3
---
name: anchors-and-merge-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: &tags
        app: ferry
    spec:
      replicas: 1
      selector:
        matchLabels: *tags
      template:
        metadata:
          labels:
            <<: *tags
            deck: upper
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: &tags
        app: ferry
    spec:
      replicas: 3
      selector:
        matchLabels: *tags
      template:
        metadata:
          labels:
            <<: *tags
            deck: upper
---
name: annotations-alias-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: &tags
        app: ferry
      annotations: *tags
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: &tags
        app: ferry
      annotations: *tags
    spec:
      replicas: 3
---
name: edit-through-alias-spares-others
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: &tags # shared
        app: ferry
    spec:
      selector:
        matchLabels: *tags
      template:
        metadata:
          labels: *tags
  edits: [{upsert: {path: spec.template.metadata.labels.deck, value: upper}}]
expect:
  documents:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {labels: {app: ferry}, name: ferry}
    spec: {selector: {matchLabels: {app: ferry}}, template: {metadata: {labels: {app: ferry, deck: upper}}}}
  keeps:
  - "\
    \  labels: &tags # shared\n\
    \    app: ferry\n"
  - "    matchLabels: *tags\n"
---
name: edit-at-anchor-spares-aliases
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: &tags # shared
        app: ferry
    spec:
      selector:
        matchLabels: *tags
      template:
        metadata:
          labels: *tags
  edits: [{upsert: {path: metadata.labels.deck, value: upper}}]
expect:
  documents:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {labels: {app: ferry, deck: upper}, name: ferry}
    spec: {selector: {matchLabels: {app: ferry}}, template: {metadata: {labels: {app: ferry}}}}
  keeps: ["# shared"]
allow: [ALIASES_DETACHED]
---
name: override-merged-key
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      base: &base
        size: 1
        tone: red
      north:
        <<: *base
        side: port
  edits: [{update: {path: spec.north.size, value: 2}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      base: &base
        size: 1
        tone: red
      north:
        <<: *base
        side: port
        size: 2
---
name: delete-item-whose-anchor-is-used
route: /v1/filter
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
        labels: &tags
          app: ferry
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: tides
        labels: *tags
      data:
        high: noon # stays
  delete: {kind: Deployment}
expect:
  documents:
  - apiVersion: config.kubernetes.io/v1
    items: [{apiVersion: v1, data: {high: noon}, kind: ConfigMap, metadata: {labels: {app: ferry}, name: tides}}]
    kind: ResourceList
  keeps: ["high: noon # stays"]
---
name: selector-name-given-by-alias
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      labels:
        app: &app ferry
      name: *app
    spec:
      replicas: 1
  edits: [{selector: {name: ferry}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      labels:
        app: &app ferry
      name: *app
    spec:
      replicas: 3
---
name: number-spellings-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      mode: 0755
      newMode: 0o644
      exp: 1e3
      grouped: 1_000
      version: 1.10
      whole: 2.0
      hex: 0x1F
      plus: +7
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      mode: 0755
      newMode: 0o644
      exp: 1e3
      grouped: 1_000
      version: 1.10
      whole: 2.0
      hex: 0x1F
      plus: +7
      level: high
---
name: quoted-numbers-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      mode: "0755"
      exp: "1e3"
      grouped: "1_000"
      version: '1.10'
      zip: "089"
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      mode: "0755"
      exp: "1e3"
      grouped: "1_000"
      version: '1.10'
      zip: "089"
      level: high
---
name: dates-and-sexagesimals-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      day: 2031-03-09
      at: 2031-03-09T04:05:06+01:00
      quotedDay: "2031-03-09"
      span: 12:30:45
      quotedSpan: "22:22"
      flow: [2031-03-09T04:05:06Z, 12:30]
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      day: 2031-03-09
      at: 2031-03-09T04:05:06+01:00
      quotedDay: "2031-03-09"
      span: 12:30:45
      quotedSpan: "22:22"
      flow: [2031-03-09T04:05:06Z, 12:30]
      level: high
---
name: huge-ints-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      above53: 9007199254740993
      max64: 18446744073709551615
      beyond: 123456789012345678901234567890
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      above53: 9007199254740993
      max64: 18446744073709551615
      beyond: 123456789012345678901234567890
      level: high
---
name: null-forms-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      a:
      b: ~
      c: null
      d: NULL
      e: ""
      f: "null"
      g: {x: , z: 1}
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      a:
      b: ~
      c: null
      d: NULL
      e: ""
      f: "null"
      g: {x: , z: 1}
      level: high
---
name: equals-and-explicit-tags-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      ops:
      - =
      - "="
      - =~
      forced: !!str 12
      blob: !!binary aGk=
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      ops:
      - =
      - "="
      - =~
      forced: !!str 12
      blob: !!binary aGk=
      level: high
---
name: placeholders-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      a: "${DEPTH}"
      b: ${DEPTH:=4}
      c: '{{ .depth }}'
      d: $(POD_NAME)
      level: low
  edits: [{update: {path: spec.level, value: high}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      a: "${DEPTH}"
      b: ${DEPTH:=4}
      c: '{{ .depth }}'
      d: $(POD_NAME)
      level: high
---
name: new-key-that-looks-boolean
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high: noon
  edits: [{insert: {path: data.on, value: duty}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      high: noon
      "on": duty
---
name: write-string-off
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "off"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "off"
---
name: write-string-y
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "y"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "y"
---
name: write-string-octal
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "0755"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "0755"
---
name: write-string-exponent
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "1e3"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "1e3"
---
name: write-string-underscore
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "1_000"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "1_000"
---
name: write-string-version
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "1.10"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "1.10"
---
name: write-string-sexagesimal
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "12:30:45"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "12:30:45"
---
name: write-string-equals
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  edits: [{update: {path: data.level, value: "="}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: "="
---
name: write-string-with-yaml-syntax
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low # stays
  edits: [{insert: {path: data.note, value: "{{ .depth }}: deep #1"}}]
expect:
  documents: [{apiVersion: v1, data: {level: low, note: "{{ .depth }}: deep #1"}, kind: ConfigMap, metadata: {name: tides}}]
  keeps: ["  level: low # stays\n"]
---
name: replace-keeps-single-quotes
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: 'low'
  edits: [{update: {path: data.level, value: "it's ${LEVEL}"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: 'it''s ${LEVEL}'
---
name: write-huge-int
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      id: 1
  edits: [{update: {path: spec.id, value: 9007199254740993}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      id: 9007199254740993
---
name: write-ten-million-as-integer
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      bytes: 1
  edits: [{update: {path: spec.bytes, value: 10000000}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      bytes: 10000000
---
name: write-null-keeps-key
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      limit: 4
      level: low
  edits: [{update: {path: spec.limit, value: null}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Widget
    metadata:
      name: gauge
    spec:
      limit: null
      level: low
---
name: same-value-changes-nothing
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    data:
        level: 'low'   # as it was
  edits: [{upsert: {path: data.level, value: low}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides

    data:
        level: 'low'   # as it was
---
name: sops-neighbour-untouched
route: /v1/patch
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: Secret
      metadata:
          name: locker
      stringData:
          zulu: ENC[AES256_GCM,data:enp6,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
          alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
      sops:
          age:
              - recipient: age1example
                enc: |
                  -----BEGIN AGE ENCRYPTED FILE-----
                  bWFkZSB1cA==
                  -----END AGE ENCRYPTED FILE-----
          lastmodified: "2031-03-09T04:05:06Z"
          mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
          encrypted_regex: ^(data|stringData)$
          version: 3.9.0
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect:
  text: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items:
    - apiVersion: v1
      kind: Secret
      metadata:
          name: locker
      stringData:
          zulu: ENC[AES256_GCM,data:enp6,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
          alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
      sops:
          age:
              - recipient: age1example
                enc: |
                  -----BEGIN AGE ENCRYPTED FILE-----
                  bWFkZSB1cA==
                  -----END AGE ENCRYPTED FILE-----
          lastmodified: "2031-03-09T04:05:06Z"
          mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
          encrypted_regex: ^(data|stringData)$
          version: 3.9.0
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ferry
      spec:
        replicas: 3
---
name: sops-plaintext-over-ciphertext
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
        name: locker
    stringData:
        zulu: ENC[AES256_GCM,data:enp6,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
        alpha: ENC[AES256_GCM,data:YWFh,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
    sops:
        age:
            - recipient: age1example
              enc: |
                -----BEGIN AGE ENCRYPTED FILE-----
                bWFkZSB1cA==
                -----END AGE ENCRYPTED FILE-----
        lastmodified: "2031-03-09T04:05:06Z"
        mac: ENC[AES256_GCM,data:bWFj,iv:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=,tag:BBBBBBBBBBBBBBBBBBBBBA==,type:str]
        encrypted_regex: ^(data|stringData)$
        version: 3.9.0
  edits: [{update: {path: stringData.alpha, value: plain words}}]
expect: {reason: ENCRYPTED, hides: [plain words]}
---
name: duplicate-key-on-path
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
      replicas: 2
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 7}
---
name: missing-separator-duplicates-keys
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 7}
---
name: tab-indentation
route: /v1/patch
request:
  resourceList: "\
    apiVersion: apps/v1\n\
    kind: Deployment\n\
    metadata:\n\
    \  name: ferry\n\
    spec:\n\
    \treplicas: 1\n"
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 6}
---
name: syntax-error-in-third-document
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1: 2
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 16}
---
name: unrendered-template
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
      paused: {{ .Values.paused }}
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 7}
---
name: alias-across-documents
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
      labels: &tags {app: ferry}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
      labels: *tags
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 11}
---
name: items-is-not-a-list
route: /v1/patch
request:
  resourceList: |
    apiVersion: config.kubernetes.io/v1
    kind: ResourceList
    items: ferry
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 3}
---
name: metadata-is-a-list
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: [name]
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 3}
---
name: insert-existing-key
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{insert: {path: spec.replicas, value: 3}}]
expect: {reason: KEY_EXISTS, mentions: [ferry]}
---
name: path-through-scalar
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{upsert: {path: spec.replicas.max, value: 3}}]
expect: {reason: TYPE_MISMATCH, mentions: [ferry]}
---
name: new-multiline-starting-with-tab
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low # stays
  edits:
  - insert:
      path: data.rules
      value: "\
        \tfirst\n\
        second\n"
expect:
  documents:
  - apiVersion: v1
    data:
      level: low
      rules: "\
        \tfirst\n\
        second\n"
    kind: ConfigMap
    metadata: {name: tides}
  keeps: ["  level: low # stays\n"]
---
name: alias-contains-itself
route: /v1/patch
request:
  resourceList: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec: &loop
      replicas: 1
      again: *loop
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 7}
---
name: bare-document-after-end-marker
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Service
    metadata:
      name: pier
    ...
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ferry
    spec:
      replicas: 1
  edits: [{selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}]
expect: {reason: INVALID_DOCUMENT, line: 6}
