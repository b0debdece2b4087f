name: empty-list-is-no-operation
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_simple_yaml_1_3
      topology_template:
        node_templates:
          app:
            type: tosca.nodes.Root
            interfaces: {Standard: {create: [], start: run.sh}}
expect: {operations: [{operationName: start, implementation: run.sh}]}
---
name: implementation-names-an-artifact
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_simple_yaml_1_3
      topology_template:
        node_templates:
          app:
            type: tosca.nodes.Root
            artifacts: {setup: {type: tosca.artifacts.Implementation.Bash, file: scripts/setup.sh}}
            interfaces: {Standard: {operations: {create: setup}}}
expect: {operations: [{task: {inputs: {script_path: scripts/setup.sh}}}]}
---
name: abstract-types
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_simple_yaml_1_3
      topology_template:
        node_templates:
          a: {type: tosca.nodes.Abstract.Compute}
          b: {type: tosca.nodes.Abstract.Storage}
expect: {operations: []}
---
name: nfv-version
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_simple_profile_for_nfv_1_0_0
      topology_template:
        node_templates:
          app:
            type: tosca.nodes.Root
            interfaces: {Standard: {start: run.sh}}
expect: {operations: [{implementation: run.sh}]}
---
name: tosca-2-is-named-as-the-cause
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_2_0
      imports:
      - profile: org.example:1.0
expect: {reason: INVALID_TEMPLATE, mentions: [tosca_definitions_version]}
---
name: bitrates-compare-across-units
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_simple_yaml_1_3
      topology_template:
        node_templates:
          slow: {type: Compute, properties: {link: 100 Mbps}}
          fast: {type: Compute, properties: {link: 10 Gbps}}
          app:
            type: SoftwareComponent
            interfaces: {Standard: {start: run.sh}}
            requirements:
            - host: {node_filter: {properties: [{link: {greater_or_equal: 1 Gbps}}]}}
expect: {operations: [{task: {host: fast}}]}
---
name: aerospike-4
route: /v1/apply-defaults
basis: "read from operator 4.5.0, not run"
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      disablePDB: true
      maxUnavailable: 2
  profile: aerospike-4
expect:
  documents:
  - apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: {aerospike.com/api-version: v1}}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}]
        network:
          service:
            port: 3000
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      disablePDB: true
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false}
      rackConfig:
        racks:
        - id: 0
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: main}]
            network:
              fabric: {port: 3001}
              heartbeat: {mode: mesh, port: 3002}
              service:
                access-addresses: ["<access-address>"]
                access-port: 3000
                alternate-access-addresses: ["<alternate-access-address>"]
                alternate-access-port: 3000
                port: 3000
            service: {cluster-name: demo, node-id: ENV_NODE_ID}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
