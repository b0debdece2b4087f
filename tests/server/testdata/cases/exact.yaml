name: string-over-binary-tag
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: kiln
    stringData:
      glaze: !!binary aGk= # recipe
  edits: [{update: {path: stringData.glaze, value: cone six}}]
expect:
  text: |
    apiVersion: v1
    kind: Secret
    metadata:
      name: kiln
    stringData:
      glaze: cone six # recipe
---
name: string-over-timestamp-tag
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      fired: !!timestamp 2020-03-04
  edits: [{update: {path: data.fired, value: never}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      fired: never
---
name: remove-element-where-all-comments-are-indented
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Alarms
    metadata:
      name: kiln
    spec:
      alarms:
        # too hot
      - id: 1
        # too cold
      - id: 2
  edits: [{reject: {path: "spec.alarms[id=1]"}}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Alarms
    metadata:
      name: kiln
    spec:
      alarms:
        # too cold
      - id: 2
---
name: remove-first-on-line-in-wrapped-flow-list
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: kiln
    spec:
      args: ["warm",
             "--hold", "2h",
             "cool"]
  edits: [{reject: {path: spec.args.1}}]
expect:
  text: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: kiln
    spec:
      args: ["warm",
             "2h",
             "cool"]
---
name: replace-value-with-bare-tag
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data: # recipe
      cone: ! 6
  edits: [{update: {path: data.cone, value: six}}]
expect: {documents: [{apiVersion: v1, kind: ConfigMap, metadata: {name: kiln}, data: {cone: six}}], keeps: ["data: # recipe\n"]}
---
name: remove-key-below-lone-bare-tag
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone:
        !
      clay: red
  edits: [{reject: {path: data.clay}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone:
        !
---
name: remove-key-above-tab-only-line
route: /v1/patch
request:
  resourceList: "\
    apiVersion: v1\n\
    kind: ConfigMap\n\
    metadata:\n\
    \  name: kiln\n\
    data: # recipe\n\
    \  cone: six\n\
    \   \t\n\
    \  clay: red\n"
  edits: [{reject: {path: data.cone}}]
expect: {keeps: ["data: # recipe\n", "  clay: red\n"]}
---
name: value-for-wrapped-flow-key
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: kiln
    spec: # firing
      flags: {slow
        cool, vent: open}
  edits: [{update: {path: 'spec.flags."slow cool"', value: x}}]
expect: {keeps: ["spec: # firing\n"]}
---
name: collection-over-value-with-tab-before-comment
route: /v1/patch
request:
  resourceList: "\
    apiVersion: v1\n\
    kind: X # kept\n\
    l:\n\
    - a\t# note\n"
  edits: [{update: {path: "l[0]", value: {b: 1}}}]
expect: {documents: [{apiVersion: v1, kind: X, l: [{b: 1}]}], keeps: ["# kept", "# note"], quiet: true}
---
name: json-patch-removes-root-then-test
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{jsonPatch: {patch: [{op: remove, path: ""}, {op: test, path: "", value: 1}]}}]
expect: {reason: TYPE_MISMATCH}
---
name: line-is-of-the-input-after-growth-above-it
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
  - {patch: {edits: [{upsert: {path: metadata.labels, value: {a: v, b: v, c: v, d: v, e: v, f: v, g: v, h: v}}}]}}
  - {patch: {edits: [{insert: {path: data.cone, value: x}}]}}
expect: {reason: KEY_EXISTS, line: 6}
---
name: cel-json-encode
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{custom: {path: data.j, expression: 'json.encode({"a": 1})'}}]
expect: {documents: [{apiVersion: v1, kind: ConfigMap, metadata: {name: kiln}, data: {cone: six, j: '{"a":1}'}}]}
---
name: binary-looking-string-is-quoted
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{update: {path: data.cone, value: "0b-1"}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: "0b-1"
---
name: no-match-is-a-finding
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{upsert: {path: a, value: 1}, selector: {kind: Pod}}]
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
name: strict-refuses-a-finding
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{upsert: {path: data.cone, value: ten}}, {upsert: {path: a, value: 1}, selector: {kind: Pod}}]
  strict: true
expect: {reason: STRICT}
---
name: strict-passes-a-clean-call
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  edits: [{upsert: {path: data.cone, value: ten}}]
  strict: true
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: ten
  quiet: true
---
name: filter-that-leaves-nothing
route: /v1/filter
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: kiln
    data:
      cone: six
  delete: {name: ""}
expect: {finds: [REMOVED_ALL]}
---
name: skips-do-not-crowd-out-other-findings
route: /v1/run
request:
  files:
  - {name: v0.yaml, text: "a: 1\n", optional: true}
  - {name: v1.yaml, text: "a: 1\n", optional: true}
  - {name: v2.yaml, text: "a: 1\n", optional: true}
  - {name: v3.yaml, text: "a: 1\n", optional: true}
  - {name: v4.yaml, text: "a: 1\n", optional: true}
  - {name: v5.yaml, text: "a: 1\n", optional: true}
  - {name: v6.yaml, text: "a: 1\n", optional: true}
  - {name: v7.yaml, text: "a: 1\n", optional: true}
  - {name: v8.yaml, text: "a: 1\n", optional: true}
  - {name: v9.yaml, text: "a: 1\n", optional: true}
  - {name: v10.yaml, text: "a: 1\n", optional: true}
  - {name: v11.yaml, text: "a: 1\n", optional: true}
  - {name: v12.yaml, text: "a: 1\n", optional: true}
  - {name: v13.yaml, text: "a: 1\n", optional: true}
  - {name: v14.yaml, text: "a: 1\n", optional: true}
  - {name: v15.yaml, text: "a: 1\n", optional: true}
  - {name: v16.yaml, text: "a: 1\n", optional: true}
  - {name: v17.yaml, text: "a: 1\n", optional: true}
  - {name: v18.yaml, text: "a: 1\n", optional: true}
  - {name: v19.yaml, text: "a: 1\n", optional: true}
  - {name: v20.yaml, text: "a: 1\n", optional: true}
  - {name: v21.yaml, text: "a: 1\n", optional: true}
  - {name: v22.yaml, text: "a: 1\n", optional: true}
  - {name: v23.yaml, text: "a: 1\n", optional: true}
  - {name: v24.yaml, text: "a: 1\n", optional: true}
  - {name: v25.yaml, text: "a: 1\n", optional: true}
  - {name: v26.yaml, text: "a: 1\n", optional: true}
  - {name: v27.yaml, text: "a: 1\n", optional: true}
  - {name: v28.yaml, text: "a: 1\n", optional: true}
  - {name: v29.yaml, text: "a: 1\n", optional: true}
  - {name: v30.yaml, text: "a: 1\n", optional: true}
  - {name: v31.yaml, text: "a: 1\n", optional: true}
  - {name: v32.yaml, text: "a: 1\n", optional: true}
  - {name: v33.yaml, text: "a: 1\n", optional: true}
  - {name: v34.yaml, text: "a: 1\n", optional: true}
  - {name: v35.yaml, text: "a: 1\n", optional: true}
  - {name: v36.yaml, text: "a: 1\n", optional: true}
  - {name: v37.yaml, text: "a: 1\n", optional: true}
  - {name: v38.yaml, text: "a: 1\n", optional: true}
  - {name: v39.yaml, text: "a: 1\n", optional: true}
  - {name: v40.yaml, text: "a: 1\n", optional: true}
  - {name: v41.yaml, text: "a: 1\n", optional: true}
  - {name: v42.yaml, text: "a: 1\n", optional: true}
  - {name: v43.yaml, text: "a: 1\n", optional: true}
  - {name: v44.yaml, text: "a: 1\n", optional: true}
  - {name: v45.yaml, text: "a: 1\n", optional: true}
  - {name: v46.yaml, text: "a: 1\n", optional: true}
  - {name: v47.yaml, text: "a: 1\n", optional: true}
  - {name: v48.yaml, text: "a: 1\n", optional: true}
  - {name: v49.yaml, text: "a: 1\n", optional: true}
  - {name: v50.yaml, text: "a: 1\n", optional: true}
  - {name: v51.yaml, text: "a: 1\n", optional: true}
  - {name: v52.yaml, text: "a: 1\n", optional: true}
  - {name: v53.yaml, text: "a: 1\n", optional: true}
  - {name: v54.yaml, text: "a: 1\n", optional: true}
  - {name: v55.yaml, text: "a: 1\n", optional: true}
  - {name: v56.yaml, text: "a: 1\n", optional: true}
  - {name: v57.yaml, text: "a: 1\n", optional: true}
  - {name: v58.yaml, text: "a: 1\n", optional: true}
  - {name: v59.yaml, text: "a: 1\n", optional: true}
  - {name: v60.yaml, text: "a: 1\n", optional: true}
  - {name: v61.yaml, text: "a: 1\n", optional: true}
  - {name: v62.yaml, text: "a: 1\n", optional: true}
  - {name: v63.yaml, text: "a: 1\n", optional: true}
  - {name: v64.yaml, text: "a: 1\n", optional: true}
  - {name: v65.yaml, text: "a: 1\n", optional: true}
  - {name: v66.yaml, text: "a: 1\n", optional: true}
  - {name: v67.yaml, text: "a: 1\n", optional: true}
  - {name: v68.yaml, text: "a: 1\n", optional: true}
  - {name: v69.yaml, text: "a: 1\n", optional: true}
  - {name: v70.yaml, text: "a: 1\n", optional: true}
  - {name: v71.yaml, text: "a: 1\n", optional: true}
  - {name: v72.yaml, text: "a: 1\n", optional: true}
  - {name: v73.yaml, text: "a: 1\n", optional: true}
  - {name: v74.yaml, text: "a: 1\n", optional: true}
  - {name: v75.yaml, text: "a: 1\n", optional: true}
  - {name: v76.yaml, text: "a: 1\n", optional: true}
  - {name: v77.yaml, text: "a: 1\n", optional: true}
  - {name: v78.yaml, text: "a: 1\n", optional: true}
  - {name: v79.yaml, text: "a: 1\n", optional: true}
  - {name: v80.yaml, text: "a: 1\n", optional: true}
  - {name: v81.yaml, text: "a: 1\n", optional: true}
  - {name: v82.yaml, text: "a: 1\n", optional: true}
  - {name: v83.yaml, text: "a: 1\n", optional: true}
  - {name: v84.yaml, text: "a: 1\n", optional: true}
  - {name: v85.yaml, text: "a: 1\n", optional: true}
  - {name: v86.yaml, text: "a: 1\n", optional: true}
  - {name: v87.yaml, text: "a: 1\n", optional: true}
  - {name: v88.yaml, text: "a: 1\n", optional: true}
  - {name: v89.yaml, text: "a: 1\n", optional: true}
  - {name: v90.yaml, text: "a: 1\n", optional: true}
  - {name: v91.yaml, text: "a: 1\n", optional: true}
  - {name: v92.yaml, text: "a: 1\n", optional: true}
  - {name: v93.yaml, text: "a: 1\n", optional: true}
  - {name: v94.yaml, text: "a: 1\n", optional: true}
  - {name: v95.yaml, text: "a: 1\n", optional: true}
  - {name: v96.yaml, text: "a: 1\n", optional: true}
  - {name: v97.yaml, text: "a: 1\n", optional: true}
  - {name: v98.yaml, text: "a: 1\n", optional: true}
  - {name: v99.yaml, text: "a: 1\n", optional: true}
  - {name: v100.yaml, text: "a: 1\n", optional: true}
  - {name: v101.yaml, text: "a: 1\n", optional: true}
  - {name: v102.yaml, text: "a: 1\n", optional: true}
  - {name: v103.yaml, text: "a: 1\n", optional: true}
  - {name: v104.yaml, text: "a: 1\n", optional: true}
  - {name: v105.yaml, text: "a: 1\n", optional: true}
  - {name: v106.yaml, text: "a: 1\n", optional: true}
  - {name: v107.yaml, text: "a: 1\n", optional: true}
  - {name: v108.yaml, text: "a: 1\n", optional: true}
  - {name: v109.yaml, text: "a: 1\n", optional: true}
  - {name: v110.yaml, text: "a: 1\n", optional: true}
  - {name: v111.yaml, text: "a: 1\n", optional: true}
  - {name: v112.yaml, text: "a: 1\n", optional: true}
  - {name: v113.yaml, text: "a: 1\n", optional: true}
  - {name: v114.yaml, text: "a: 1\n", optional: true}
  - {name: v115.yaml, text: "a: 1\n", optional: true}
  - {name: v116.yaml, text: "a: 1\n", optional: true}
  - {name: v117.yaml, text: "a: 1\n", optional: true}
  - {name: v118.yaml, text: "a: 1\n", optional: true}
  - {name: v119.yaml, text: "a: 1\n", optional: true}
  - {name: v120.yaml, text: "a: 1\n", optional: true}
  - {name: v121.yaml, text: "a: 1\n", optional: true}
  - {name: v122.yaml, text: "a: 1\n", optional: true}
  - {name: v123.yaml, text: "a: 1\n", optional: true}
  - {name: v124.yaml, text: "a: 1\n", optional: true}
  - {name: v125.yaml, text: "a: 1\n", optional: true}
  - {name: v126.yaml, text: "a: 1\n", optional: true}
  - {name: v127.yaml, text: "a: 1\n", optional: true}
  - {name: v128.yaml, text: "a: 1\n", optional: true}
  - {name: v129.yaml, text: "a: 1\n", optional: true}
  - name: z.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
  steps: [{patch: {edits: [{upsert: {path: a, value: 1}, selector: {kind: Pod}}]}}]
expect: {finds: [SKIPPED_FILE, NO_MATCH]}
---
name: write-at-anchor-warns
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: kiln
    spec:
      listen: &port 80 # one place
      probe: *port
      service:
        port: *port
  edits: [{update: {path: spec.listen, value: 81}}]
expect:
  documents:
  - {apiVersion: example.org/v1, kind: Oven, metadata: {name: kiln}, spec: {listen: 81, probe: 80, service: {port: 80}}}
  finds: [ALIASES_DETACHED]
  warns: [followAliases]
allow: [ALIASES_DETACHED]
---
name: aliases-follow
route: /v1/patch
request:
  resourceList: |
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: kiln
    spec:
      listen: &port 80 # one place
      probe: *port
      service:
        port: *port
  edits: [{update: {path: spec.listen, value: 81}, followAliases: true}]
expect:
  text: |
    apiVersion: example.org/v1
    kind: Oven
    metadata:
      name: kiln
    spec:
      listen: &port 81 # one place
      probe: *port
      service:
        port: *port
  quiet: true
---
name: concatenated-json-objects
route: /v1/patch
request:
  resourceList: |
    {"apiVersion": "v1", "kind": "A", "n": 1}
    {"apiVersion": "v1", "kind": "B", "n": 1}
  edits: [{update: {path: "n", value: 2}, selector: {kind: B}}]
expect:
  text: |
    {"apiVersion": "v1", "kind": "A", "n": 1}
    {"apiVersion": "v1", "kind": "B", "n": 2}
---
name: items-of-a-typed-list-have-its-kind
route: /v1/patch
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMapList
    items:
    - metadata:
        name: a
      data:
        k: v
  edits: [{update: {path: data.k, value: w}, selector: {kind: ConfigMap}}]
expect:
  text: |
    apiVersion: v1
    kind: ConfigMapList
    items:
    - metadata:
        name: a
      data:
        k: w
---
name: values-file-with-odd-metadata-is-skipped
route: /v1/run
request:
  files:
  - {name: values.yaml, text: "metadata: []\n", optional: true}
  - name: a.yaml
    text: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: kiln
      data:
        cone: six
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
