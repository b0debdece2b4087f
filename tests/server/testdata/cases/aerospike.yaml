name: minimal
route: /v1/apply-defaults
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
  profile: aerospike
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
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
---
name: pdb-disabled
route: /v1/apply-defaults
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
  profile: aerospike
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
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
---
name: nulls-and-zeros-count-as-unset
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: null}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      disablePDB: false
      maxUnavailable: null
      validationPolicy: null
      aerospikeNetworkPolicy: {access: "", tlsAccess: null}
      podSpec: {hostNetwork: false, dnsPolicy: null, securityContext: {fsGroup: null}}
      storage: {cleanupThreads: 0, blockVolumePolicy: null}
      rackConfig: {racks: []}
  profile: aerospike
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
      disablePDB: false
      maxUnavailable: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        tlsAccess: hostInternal
        alternateAccess: hostExternal
        tlsAlternateAccess: hostExternal
      podSpec: {hostNetwork: false, dnsPolicy: null, securityContext: {fsGroup: 0}, effectiveDNSPolicy: ClusterFirst}
      storage:
        cleanupThreads: 1
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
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
            cleanupThreads: 1
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
---
name: label-added-and-partial-validation-policy
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: {team: data}}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      validationPolicy: {skipWorkDirValidate: true}
  profile: aerospike
expect:
  documents:
  - apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: {team: data, aerospike.com/api-version: v1}}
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
      validationPolicy: {skipWorkDirValidate: true, skipXdrDlogFileValidate: false}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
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
---
name: roster-block-list
route: /v1/apply-defaults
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
      rosterNodeBlockList: ["00a1b", "1A0", "000", " 0c"]
      k8sNodeBlockList: ["0node"]
  profile: aerospike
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
      rosterNodeBlockList: [A1B, "1A0", "", " 0C"]
      k8sNodeBlockList: ["0node"]
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
---
name: custom-network-names
route: /v1/apply-defaults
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
      aerospikeNetworkPolicy:
        access: customInterface
        fabric: customInterface
        customAccessNetworkNames: [blue, " red ", other/green, " a/b/c ", ""]
        customAlternateAccessNetworkNames: [n2]
        customTLSAccessNetworkNames: [n3]
        customTLSAlternateAccessNetworkNames: [n4]
        customFabricNetworkNames: [n5]
        customTLSFabricNetworkNames: [n6]
  profile: aerospike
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
      aerospikeNetworkPolicy:
        access: customInterface
        fabric: customInterface
        customAccessNetworkNames: [db/blue, db/red, other/green, a/b/c, db/]
        customAlternateAccessNetworkNames: [db/n2]
        customTLSAccessNetworkNames: [db/n3]
        customTLSAlternateAccessNetworkNames: [db/n4]
        customFabricNetworkNames: [db/n5]
        customTLSFabricNetworkNames: [db/n6]
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: no-name-no-namespace
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {generateName: demo-}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      aerospikeNetworkPolicy: {customAccessNetworkNames: [blue]}
  profile: aerospike
expect:
  documents:
  - apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {generateName: demo-, labels: {aerospike.com/api-version: v1}}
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
        service: {cluster-name: "", node-id: ENV_NODE_ID}
      aerospikeNetworkPolicy:
        customAccessNetworkNames: [/blue]
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
            service: {cluster-name: "", node-id: ENV_NODE_ID}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: host-network-dns
route: /v1/apply-defaults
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
      podSpec: {hostNetwork: true, effectiveDNSPolicy: ClusterFirst, securityContext: {runAsUser: 1000}}
  profile: aerospike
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
      podSpec: {hostNetwork: true, effectiveDNSPolicy: ClusterFirstWithHostNet, securityContext: {runAsUser: 1000, fsGroup: 0}}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
---
name: empty-strings-give-no-effective-value
route: /v1/apply-defaults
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
      podSpec: {dnsPolicy: "", effectiveDNSPolicy: Default}
      storage: {filesystemVolumePolicy: {initMethod: ""}, volumes: [{name: tmp, source: {emptyDir: {}}}]}
  profile: aerospike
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
      podSpec: {dnsPolicy: "", securityContext: {fsGroup: 0}}
      storage:
        filesystemVolumePolicy: {initMethod: "", effectiveWipeMethod: deleteFiles}
        volumes: [{name: tmp, source: {emptyDir: {}}, effectiveWipeMethod: deleteFiles}]
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      maxUnavailable: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
            filesystemVolumePolicy: {initMethod: "", effectiveWipeMethod: deleteFiles}
            volumes: [{name: tmp, source: {emptyDir: {}}, effectiveWipeMethod: deleteFiles}]
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
---
name: storage-volume-kinds
route: /v1/apply-defaults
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
      storage:
        volumes:
        - {name: blk, source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}}
        - {name: fs, source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}}
        - {name: sec, source: {secret: {secretName: s}}}
        - {name: bare}
        - {name: odd, effectiveInitMethod: dd, source: {persistentVolume: {storageClass: fast, volumeMode: block, size: "2Gi"}}}
  profile: aerospike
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
      storage:
        volumes:
        - name: blk
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
          effectiveInitMethod: none
          effectiveWipeMethod: dd
        - name: fs
          source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
          effectiveInitMethod: none
          effectiveWipeMethod: deleteFiles
        - {name: sec, source: {secret: {secretName: s}}, effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        - {name: bare, effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        - {name: odd, effectiveInitMethod: dd, source: {persistentVolume: {storageClass: fast, volumeMode: block, size: "2Gi"}}}
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      maxUnavailable: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
            volumes:
            - name: blk
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: dd
            - name: fs
              source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: deleteFiles
            - {name: sec, source: {secret: {secretName: s}}, effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            - {name: bare, effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            - name: odd
              effectiveInitMethod: dd
              source: {persistentVolume: {storageClass: fast, volumeMode: block, size: "2Gi"}}
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: storage-policy-inheritance
route: /v1/apply-defaults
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
      storage:
        filesystemVolumePolicy: {initMethod: deleteFiles, cascadeDelete: true}
        blockVolumePolicy: {initMethod: dd, wipeMethod: blkdiscard}
        volumes:
        - {name: fs, source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}}
        - name: fs2
          initMethod: none
          cascadeDelete: false
          source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
        - {name: blk, source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}}
        - name: blk2
          wipeMethod: dd
          cascadeDelete: true
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
  profile: aerospike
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
      storage:
        filesystemVolumePolicy:
          initMethod: deleteFiles
          cascadeDelete: true
          effectiveInitMethod: deleteFiles
          effectiveWipeMethod: deleteFiles
          effectiveCascadeDelete: true
        blockVolumePolicy: {initMethod: dd, wipeMethod: blkdiscard, effectiveInitMethod: dd, effectiveWipeMethod: blkdiscard}
        volumes:
        - name: fs
          source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
          effectiveInitMethod: deleteFiles
          effectiveWipeMethod: deleteFiles
          effectiveCascadeDelete: true
        - name: fs2
          initMethod: none
          cascadeDelete: false
          source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
          effectiveInitMethod: none
          effectiveWipeMethod: deleteFiles
        - name: blk
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
          effectiveInitMethod: dd
          effectiveWipeMethod: blkdiscard
        - name: blk2
          wipeMethod: dd
          cascadeDelete: true
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
          effectiveInitMethod: dd
          effectiveWipeMethod: dd
          effectiveCascadeDelete: true
        cleanupThreads: 1
      maxUnavailable: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
            filesystemVolumePolicy:
              initMethod: deleteFiles
              cascadeDelete: true
              effectiveInitMethod: deleteFiles
              effectiveWipeMethod: deleteFiles
              effectiveCascadeDelete: true
            blockVolumePolicy: {initMethod: dd, wipeMethod: blkdiscard, effectiveInitMethod: dd, effectiveWipeMethod: blkdiscard}
            volumes:
            - name: fs
              source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
              effectiveInitMethod: deleteFiles
              effectiveWipeMethod: deleteFiles
              effectiveCascadeDelete: true
            - name: fs2
              initMethod: none
              cascadeDelete: false
              source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: deleteFiles
            - name: blk
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: dd
              effectiveWipeMethod: blkdiscard
            - name: blk2
              wipeMethod: dd
              cascadeDelete: true
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: dd
              effectiveWipeMethod: dd
              effectiveCascadeDelete: true
            cleanupThreads: 1
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: stale-effective-values-recomputed
route: /v1/apply-defaults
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
      storage:
        blockVolumePolicy: {effectiveInitMethod: dd, effectiveCascadeDelete: true}
        filesystemVolumePolicy: {effectiveCascadeDelete: false}
        volumes:
        - name: blk
          effectiveWipeMethod: blkdiscard
          effectiveCascadeDelete: true
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
      rackConfig:
        racks:
        - id: 0
          effectiveStorage: {cleanupThreads: 9}
          effectivePodSpec: {nodeSelector: {old: x}}
          effectiveAerospikeConfig: {old: 1}
  profile: aerospike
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
      storage:
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        filesystemVolumePolicy: {effectiveCascadeDelete: false, effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        volumes:
        - name: blk
          effectiveWipeMethod: dd
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
          effectiveInitMethod: none
        cleanupThreads: 1
      rackConfig:
        racks:
        - id: 0
          effectiveStorage:
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            filesystemVolumePolicy: {effectiveCascadeDelete: false, effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            volumes:
            - name: blk
              effectiveWipeMethod: dd
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: none
            cleanupThreads: 1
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
      maxUnavailable: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: rack-storage-replaces-global
route: /v1/apply-defaults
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
      storage:
        cleanupThreads: 3
        blockVolumePolicy: {initMethod: dd}
        volumes: [{name: g, source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}}]
      rackConfig:
        racks:
        - {id: 1}
        - id: 2
          storage:
            filesystemVolumePolicy: {cascadeDelete: true}
            volumes:
            - {name: r1, source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}}
            - {name: r2, source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}}
        - {id: 3, storage: {}}
  profile: aerospike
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
      storage:
        cleanupThreads: 3
        blockVolumePolicy: {initMethod: dd, effectiveInitMethod: dd, effectiveWipeMethod: dd}
        volumes:
        - name: g
          source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
          effectiveInitMethod: dd
          effectiveWipeMethod: dd
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
      rackConfig:
        racks:
        - id: 1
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
            cleanupThreads: 3
            blockVolumePolicy: {initMethod: dd, effectiveInitMethod: dd, effectiveWipeMethod: dd}
            volumes:
            - name: g
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: dd
              effectiveWipeMethod: dd
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        - id: 2
          storage:
            filesystemVolumePolicy: {cascadeDelete: true}
            volumes:
            - name: r1
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: dd
            - name: r2
              source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: deleteFiles
              effectiveCascadeDelete: true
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
            filesystemVolumePolicy:
              cascadeDelete: true
              effectiveInitMethod: none
              effectiveWipeMethod: deleteFiles
              effectiveCascadeDelete: true
            volumes:
            - name: r1
              source: {persistentVolume: {storageClass: fast, volumeMode: Block, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: dd
            - name: r2
              source: {persistentVolume: {storageClass: fast, volumeMode: Filesystem, size: "2Gi"}}
              effectiveInitMethod: none
              effectiveWipeMethod: deleteFiles
              effectiveCascadeDelete: true
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
        - id: 3
          storage: {}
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
      maxUnavailable: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: rack-pod-spec
route: /v1/apply-defaults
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
      podSpec:
        multiPodPerHost: true
        nodeSelector: {disk: ssd}
        tolerations: [{key: db, operator: Exists}]
        affinity: {nodeAffinity: {}}
      rackConfig:
        racks:
        - {id: 1}
        - {id: 2, podSpec: {nodeSelector: {disk: nvme}, tolerations: []}}
        - {id: 3, podSpec: {}}
        - {id: 4, podSpec: {}, effectivePodSpec: {}}
  profile: aerospike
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
      podSpec:
        multiPodPerHost: true
        nodeSelector: {disk: ssd}
        tolerations: [{key: db, operator: Exists}]
        affinity: {nodeAffinity: {}}
        effectiveDNSPolicy: ClusterFirst
        securityContext: {fsGroup: 0}
      rackConfig:
        racks:
        - id: 1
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
          effectivePodSpec: {affinity: {nodeAffinity: {}}, tolerations: [{key: db, operator: Exists}], nodeSelector: {disk: ssd}}
        - id: 2
          podSpec: {nodeSelector: {disk: nvme}, tolerations: []}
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
          effectivePodSpec: {nodeSelector: {disk: nvme}}
        - id: 3
          podSpec: {}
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
        - id: 4
          podSpec: {}
          effectivePodSpec: {}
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
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
---
name: default-rack-gets-rack-id-zero
route: /v1/apply-defaults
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
      rackConfig: {namespaces: [main]}
  profile: aerospike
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
      rackConfig:
        namespaces: [main]
        racks:
        - id: 0
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: main, rack-id: 0}]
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
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: rack-without-id-is-default-rack
route: /v1/apply-defaults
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
      rackConfig: {namespaces: [main], racks: [{zone: "", storage: null}]}
  profile: aerospike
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
      rackConfig:
        namespaces: [main]
        racks:
        - zone: ""
          storage: null
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: main, rack-id: 0}]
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
          id: 0
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: rack-id-in-rack-override
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}, {name: cache}]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      rackConfig:
        namespaces: [main]
        racks:
        - {id: 1, aerospikeConfig: {namespaces: [{name: main, rack-id: 0}, {name: cache, rack-id: 9}]}}
        - {id: 2, aerospikeConfig: {namespaces: [{name: main, rack-id: 2}]}}
  profile: aerospike
expect:
  documents:
  - apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: {aerospike.com/api-version: v1}}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}, {name: cache}]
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
      rackConfig:
        namespaces: [main]
        racks:
        - id: 1
          aerospikeConfig: {namespaces: [{name: main, rack-id: 0}, {name: cache, rack-id: 9}]}
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: main, rack-id: 1}, {name: cache}]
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
        - id: 2
          aerospikeConfig: {namespaces: [{name: main, rack-id: 2}]}
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: main, rack-id: 2}, {name: cache}]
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
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: pinned-values-already-equal
route: /v1/apply-defaults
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
        network:
          service: {port: 3000, access-port: 3000, access-addresses: ["<access-address>"]}
          heartbeat: {mode: mesh}
          fabric: null
        service: {node-id: ENV_NODE_ID, cluster-name: demo, proto-fd-max: 9000}
        xdr: anything
  profile: aerospike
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
            access-port: 3000
            access-addresses: ["<access-address>"]
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
          heartbeat: {mode: mesh}
          fabric: null
        service: {node-id: ENV_NODE_ID, cluster-name: demo, proto-fd-max: 9000}
        xdr: anything
        logging: [{any: info, name: console}]
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      rackConfig:
        racks:
        - id: 0
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: main}]
            network:
              fabric: null
              heartbeat: {mode: mesh}
              service:
                access-addresses: ["<access-address>"]
                access-port: 3000
                alternate-access-addresses: ["<alternate-access-address>"]
                alternate-access-port: 3000
                port: 3000
            service: {cluster-name: demo, node-id: ENV_NODE_ID, proto-fd-max: 9000}
            xdr: anything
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
---
name: tls-and-plain-port
route: /v1/apply-defaults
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
        network: {service: {port: 3000, tls-name: srv, tls-port: 4333}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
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
            tls-name: srv
            tls-port: 4333
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-access-addresses: ["<tls-access-address>"]
            tls-access-port: 4333
            tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
            tls-alternate-access-port: 4333
            tls-authenticate-client: any
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: any
                tls-name: srv
                tls-port: 4333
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
---
name: tls-only-drops-plain-access
route: /v1/apply-defaults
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
        network:
          service:
            tls-name: srv
            tls-port: 4333
            access-port: 1
            access-addresses: [a]
            alternate-access-port: 2
            alternate-access-addresses: [b]
          heartbeat: {port: 3002}
          fabric: {port: 3001}
  profile: aerospike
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
            tls-name: srv
            tls-port: 4333
            tls-access-addresses: ["<tls-access-address>"]
            tls-access-port: 4333
            tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
            tls-alternate-access-port: 4333
            tls-authenticate-client: any
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: any
                tls-name: srv
                tls-port: 4333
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
---
name: tls-port-without-name
route: /v1/apply-defaults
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
        network:
          service:
            port: 3000
            tls-port: 4333
            tls-access-port: 1
            tls-access-addresses: [a]
            tls-alternate-access-port: 2
            tls-alternate-access-addresses: [b]
          heartbeat: {port: 3002}
          fabric: {port: 3001}
  profile: aerospike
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
            tls-port: 4333
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-port: 4333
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
---
name: tls-name-without-port
route: /v1/apply-defaults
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
        network: {service: {port: 3000, tls-name: srv, tls-access-port: 1}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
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
            tls-name: srv
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-authenticate-client: any
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-authenticate-client: any
                tls-name: srv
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
---
name: tls-name-empty
route: /v1/apply-defaults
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
        network: {service: {port: 3000, tls-name: "", tls-port: 4333}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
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
            tls-name: ""
            tls-port: 4333
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-authenticate-client: any
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-authenticate-client: any
                tls-name: ""
                tls-port: 4333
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
---
name: tls-client-name-appended
route: /v1/apply-defaults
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
        network:
          service: {port: 3000, tls-name: srv, tls-port: 4333, tls-authenticate-client: [app]}
          heartbeat: {port: 3002}
          fabric: {port: 3001}
      operatorClientCert: {tlsClientName: op}
      rackConfig: {racks: [{id: 1}, {id: 2, aerospikeConfig: {network: {service: {tls-authenticate-client: []}}}}]}
  profile: aerospike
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
            tls-name: srv
            tls-port: 4333
            tls-authenticate-client: [app, op]
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-access-addresses: ["<tls-access-address>"]
            tls-access-port: 4333
            tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
            tls-alternate-access-port: 4333
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      operatorClientCert: {tlsClientName: op}
      rackConfig:
        racks:
        - id: 1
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: [app, op]
                tls-name: srv
                tls-port: 4333
            service: {cluster-name: demo, node-id: ENV_NODE_ID}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
        - id: 2
          aerospikeConfig: {network: {service: {tls-authenticate-client: []}}}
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: [op]
                tls-name: srv
                tls-port: 4333
            service: {cluster-name: demo, node-id: ENV_NODE_ID}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: tls-client-string-untouched
route: /v1/apply-defaults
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
        network:
          service: {port: 3000, tls-name: srv, tls-port: 4333, tls-authenticate-client: "false"}
          heartbeat: {port: 3002}
          fabric: {port: 3001}
      operatorClientCert: {tlsClientName: op}
  profile: aerospike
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
            tls-name: srv
            tls-port: 4333
            tls-authenticate-client: "false"
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-access-addresses: ["<tls-access-address>"]
            tls-access-port: 4333
            tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
            tls-alternate-access-port: 4333
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      operatorClientCert: {tlsClientName: op}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: "false"
                tls-name: srv
                tls-port: 4333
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
---
name: tls-client-absent-becomes-any
route: /v1/apply-defaults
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
        network: {service: {port: 3000, tls-name: srv, tls-port: 4333}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      operatorClientCert: {tlsClientName: op}
  profile: aerospike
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
            tls-name: srv
            tls-port: 4333
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-access-addresses: ["<tls-access-address>"]
            tls-access-port: 4333
            tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
            tls-alternate-access-port: 4333
            tls-authenticate-client: any
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      operatorClientCert: {tlsClientName: op}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: any
                tls-name: srv
                tls-port: 4333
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
---
name: tls-client-list-without-operator-name
route: /v1/apply-defaults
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
        network:
          service: {port: 3000, tls-name: srv, tls-port: 4333, tls-authenticate-client: [app]}
          heartbeat: {port: 3002}
          fabric: {port: 3001}
      operatorClientCert: {}
  profile: aerospike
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
            tls-name: srv
            tls-port: 4333
            tls-authenticate-client: [app]
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
            tls-access-addresses: ["<tls-access-address>"]
            tls-access-port: 4333
            tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
            tls-alternate-access-port: 4333
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      operatorClientCert: {}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-access-addresses: ["<tls-access-address>"]
                tls-access-port: 4333
                tls-alternate-access-addresses: ["<tls-alternate-access-address>"]
                tls-alternate-access-port: 4333
                tls-authenticate-client: [app]
                tls-name: srv
                tls-port: 4333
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
---
name: tls-client-appended-without-tls
route: /v1/apply-defaults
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
        network: {service: {port: 3000, tls-authenticate-client: [any]}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      operatorClientCert: {tlsClientName: op}
  profile: aerospike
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
            tls-authenticate-client: [any, op]
            access-addresses: ["<access-address>"]
            access-port: 3000
            alternate-access-addresses: ["<alternate-access-address>"]
            alternate-access-port: 3000
          heartbeat: {port: 3002, mode: mesh}
          fabric: {port: 3001}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      operatorClientCert: {tlsClientName: op}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
                tls-authenticate-client: [any, op]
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
---
name: logging-console-stops-scan
route: /v1/apply-defaults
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
        logging: [{name: console, any: warning}, junk]
  profile: aerospike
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
        logging: [{name: console, any: warning}, junk]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      rackConfig:
        racks:
        - id: 0
          effectiveAerospikeConfig:
            logging: [{any: warning, name: console}, junk]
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
---
name: ldap-escaped
route: /v1/apply-defaults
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
        service: {note: "${un}"}
        security:
          other: "${dn}"
          ldap:
            user-dn-pattern: "uid=${un},o=${un}"
            role-query-patterns: ["(m=${dn})", "${UN}"]
            done: "$${_DNE}{un}"
            "k${dn}": {deep: "$${un}"}
            polling-period: 10
            none: []
  profile: aerospike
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
        service: {note: "${un}", cluster-name: demo, node-id: ENV_NODE_ID}
        security:
          other: "${dn}"
          ldap:
            user-dn-pattern: "uid=$${_DNE}{un},o=$${_DNE}{un}"
            role-query-patterns: ["(m=$${_DNE}{dn})", "${UN}"]
            done: "$${_DNE}{un}"
            polling-period: 10
            none: []
            "k$${_DNE}{dn}": {deep: "$$${_DNE}{un}"}
        logging: [{any: info, name: console}]
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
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
            security:
              ldap:
                done: "$${_DNE}{un}"
                "k$${_DNE}{dn}": {deep: "$$${_DNE}{un}"}
                none: []
                polling-period: 10
                role-query-patterns: ["(m=$${_DNE}{dn})", "${UN}"]
                user-dn-pattern: "uid=$${_DNE}{un},o=$${_DNE}{un}"
              other: "${dn}"
            service: {cluster-name: demo, node-id: ENV_NODE_ID, note: "${un}"}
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
---
name: ldap-in-rack-escaped-only-in-effective
route: /v1/apply-defaults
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
        security: {}
      rackConfig: {racks: [{id: 1, aerospikeConfig: {security: {ldap: {user-dn-pattern: "uid=${un}"}}}}]}
  profile: aerospike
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
        security: {}
        logging: [{any: info, name: console}]
        service: {cluster-name: demo, node-id: ENV_NODE_ID}
      rackConfig:
        racks:
        - id: 1
          aerospikeConfig: {security: {ldap: {user-dn-pattern: "uid=${un}"}}}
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
            security: {ldap: {user-dn-pattern: "uid=$${_DNE}{un}"}}
            service: {cluster-name: demo, node-id: ENV_NODE_ID}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: merge-maps-scalars-and-type-changes
route: /v1/apply-defaults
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
        service: {keep: 1, over: 1, retype: {a: 1}, nulled: 1, list: [a, b], cleared: [a], sub: {a: 1}}
      rackConfig:
        racks:
        - {id: 1, aerospikeConfig: {service: {over: 2, added: true, retype: text, nulled: null, list: [c], cleared: [], sub: {}}}}
        - {id: 2, aerospikeConfig: {}}
  profile: aerospike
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
        service:
          keep: 1
          over: 1
          retype: {a: 1}
          nulled: 1
          list: [a, b]
          cleared: [a]
          sub: {a: 1}
          cluster-name: demo
          node-id: ENV_NODE_ID
        logging: [{any: info, name: console}]
      rackConfig:
        racks:
        - id: 1
          aerospikeConfig: {service: {over: 2, added: true, retype: text, nulled: null, list: [c], cleared: [], sub: {}}}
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
            service:
              added: true
              cleared: []
              cluster-name: demo
              keep: 1
              list: [c]
              node-id: ENV_NODE_ID
              nulled: null
              over: 2
              retype: text
              sub: {a: 1}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
        - id: 2
          aerospikeConfig: {}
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
            service:
              cleared: [a]
              cluster-name: demo
              keep: 1
              list: [a, b]
              node-id: ENV_NODE_ID
              nulled: 1
              over: 1
              retype: {a: 1}
              sub: {a: 1}
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: merge-lists-by-name
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: a, x: 1}, {name: b, x: 1, sets: [{name: s1, q: 1}]}]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      rackConfig:
        namespaces: [c]
        racks:
        - id: 1
          aerospikeConfig:
            namespaces: [{name: c}, {name: b, x: 2, sets: [{name: s2}, {name: s1, r: 2}]}]
            logging: [{name: console, any: debug}]
        - {id: 2, aerospikeConfig: {namespaces: []}}
  profile: aerospike
expect:
  documents:
  - apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: {aerospike.com/api-version: v1}}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: a, x: 1}, {name: b, x: 1, sets: [{name: s1, q: 1}]}]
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
      rackConfig:
        namespaces: [c]
        racks:
        - id: 1
          aerospikeConfig:
            namespaces: [{name: c}, {name: b, x: 2, sets: [{name: s2}, {name: s1, r: 2}]}]
            logging: [{name: console, any: debug}]
          effectiveAerospikeConfig:
            logging: [{any: debug, name: console}]
            namespaces: [{name: a, x: 1}, {name: b, sets: [{name: s1, q: 1, r: 2}, {name: s2}], x: 2}, {name: c, rack-id: 1}]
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
        - id: 2
          aerospikeConfig: {namespaces: []}
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces: [{name: a, x: 1}, {name: b, sets: [{name: s1, q: 1}], x: 1}]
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
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: merge-list-duplicates-and-nameless
route: /v1/apply-defaults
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
        service: {dup: [{name: a, v: 1}], late: [{name: a}], fresh: []}
      rackConfig:
        racks:
        - id: 1
          aerospikeConfig:
            service:
              dup: [{name: a, v: 2}, {name: a, v: 3}, {name: b, v: 4}, {name: b, v: 5}]
              late: [{name: a}, {v: 6}]
              fresh: [{v: 7}]
  profile: aerospike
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
        service: {dup: [{name: a, v: 1}], late: [{name: a}], fresh: [], cluster-name: demo, node-id: ENV_NODE_ID}
        logging: [{any: info, name: console}]
      rackConfig:
        racks:
        - id: 1
          aerospikeConfig:
            service:
              dup: [{name: a, v: 2}, {name: a, v: 3}, {name: b, v: 4}, {name: b, v: 5}]
              late: [{name: a}, {v: 6}]
              fresh: [{v: 7}]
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
            service:
              cluster-name: demo
              dup: [{name: a, v: 2}, {name: b, v: 4}, {name: b, v: 5}]
              fresh: [{v: 7}]
              late: [{name: a}, {v: 6}]
              node-id: ENV_NODE_ID
          effectiveStorage:
            filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
            blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
            cleanupThreads: 1
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: merge-storage-engine-type-change-still-merges
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces:
        - {name: a, storage-engine: {type: device, devices: [/d]}}
        - {name: b, storage-engine: {type: device, devices: [/d], flush-size: 1024}}
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
      rackConfig:
        racks:
        - id: 1
          aerospikeConfig:
            namespaces:
            - {name: a, storage-engine: {type: memory, data-size: 1073741824}}
            - {name: b, storage-engine: {devices: [/e]}}
  profile: aerospike
expect:
  documents:
  - apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db, labels: {aerospike.com/api-version: v1}}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces:
        - {name: a, storage-engine: {type: device, devices: [/d]}}
        - {name: b, storage-engine: {type: device, devices: [/d], flush-size: 1024}}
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
      rackConfig:
        racks:
        - id: 1
          aerospikeConfig:
            namespaces:
            - {name: a, storage-engine: {type: memory, data-size: 1073741824}}
            - {name: b, storage-engine: {devices: [/e]}}
          effectiveAerospikeConfig:
            logging: [{any: info, name: console}]
            namespaces:
            - {name: a, storage-engine: {data-size: 1073741824, devices: [/d], type: memory}}
            - {name: b, storage-engine: {devices: [/e], flush-size: 1024, type: device}}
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
      maxUnavailable: 1
      storage:
        filesystemVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: deleteFiles}
        blockVolumePolicy: {effectiveInitMethod: none, effectiveWipeMethod: dd}
        cleanupThreads: 1
      validationPolicy: {skipWorkDirValidate: false, skipXdrDlogFileValidate: false}
      aerospikeNetworkPolicy:
        access: hostInternal
        alternateAccess: hostExternal
        tlsAccess: hostInternal
        tlsAlternateAccess: hostExternal
      podSpec: {effectiveDNSPolicy: ClusterFirst, securityContext: {fsGroup: 0}}
---
name: deny-reserved-rack-with-zone
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec: {size: 2, image: "example.com/server:7.1.0.0", rackConfig: {racks: [{id: 0, zone: a}]}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-reserved-rack-with-region
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: 0, region: r}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-reserved-rack-with-node-name
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: 0, nodeName: n1}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-reserved-rack-with-storage
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: 0, storage: {}}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-config-missing
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec: {size: 2, image: "example.com/server:7.1.0.0"}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-namespaces-missing
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-namespaces-null
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: null, network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-namespaces-not-list
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: {name: main, size: 1073741824}
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-namespaces-empty
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: [], network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-namespace-not-map
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig:
        namespaces: [{name: main}, cache]
        network: {service: {port: 3000}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-service-not-map
route: /v1/apply-defaults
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
        service: null
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-node-id
route: /v1/apply-defaults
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
        service: {node-id: a1}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, node-id]}
---
name: deny-cluster-name
route: /v1/apply-defaults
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
        service: {cluster-name: other}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, cluster-name]}
---
name: deny-network-missing
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec: {size: 2, image: "example.com/server:7.1.0.0", aerospikeConfig: {namespaces: [{name: main}]}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-network-service-missing
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: [{name: main}], network: {heartbeat: {port: 3002}, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-network-service-not-map
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: [{name: main}], network: {service: 3000, heartbeat: {port: 3002}, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-access-port
route: /v1/apply-defaults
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
        network: {service: {port: 3000, access-port: "3000"}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, access-port]}
---
name: deny-access-addresses
route: /v1/apply-defaults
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
        network: {service: {port: 3000, access-addresses: ["192.0.2.1"]}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, access-addresses]}
---
name: deny-tls-access-port
route: /v1/apply-defaults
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
        network:
          service: {port: 3000, tls-name: srv, tls-port: 4333, tls-access-port: null}
          heartbeat: {port: 3002}
          fabric: {port: 3001}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, tls-access-port]}
---
name: deny-heartbeat-missing
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: [{name: main}], network: {service: {port: 3000}, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-heartbeat-not-map
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: [{name: main}], network: {service: {port: 3000}, heartbeat: null, fabric: {port: 3001}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-heartbeat-mode
route: /v1/apply-defaults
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
        network: {service: {port: 3000}, heartbeat: {mode: multicast}, fabric: {port: 3001}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, mode]}
---
name: deny-fabric-missing
route: /v1/apply-defaults
request:
  resourceList:
    apiVersion: asdb.aerospike.com/v1
    kind: AerospikeCluster
    metadata: {name: demo, namespace: db}
    spec:
      size: 2
      image: "example.com/server:7.1.0.0"
      aerospikeConfig: {namespaces: [{name: main}], network: {service: {port: 3000}, heartbeat: {port: 3002}}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-logging-entry-not-map
route: /v1/apply-defaults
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
        logging: [console]
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-security-not-map
route: /v1/apply-defaults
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
        security: null
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: deny-rack-port-inherits-access-port
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: 1, aerospikeConfig: {network: {service: {port: 4000, alternate-access-port: 4000}}}}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo, access-port]}
---
name: deny-merge-rack-item-not-map
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: 1, aerospikeConfig: {namespaces: [main]}}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: panic-port-string
route: /v1/apply-defaults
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
        network: {service: {port: "3000"}, heartbeat: {port: 3002}, fabric: {port: 3001}}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: panic-merge-null-over-null
route: /v1/apply-defaults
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
        xdr: null
      rackConfig: {racks: [{id: 1, aerospikeConfig: {xdr: null}}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: panic-merge-late-item-not-map
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: 1, aerospikeConfig: {namespaces: [{name: main}, junk]}}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: panic-merge-names-are-lists
route: /v1/apply-defaults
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
        service: {l: [{name: [a]}]}
      rackConfig: {racks: [{id: 1, aerospikeConfig: {service: {l: [{name: [a]}]}}}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: decode-rack-id-string
route: /v1/apply-defaults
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
      rackConfig: {racks: [{id: "1"}]}
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: decode-roster-entry-number
route: /v1/apply-defaults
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
      rosterNodeBlockList: [123]
  profile: aerospike
expect: {reason: DENIED, mentions: [demo]}
---
name: other-kinds-untouched
route: /v1/apply-defaults
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  profile: aerospike
expect:
  text: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
---
name: unknown-profile
route: /v1/apply-defaults
request:
  resourceList: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: tides
    data:
      level: low
  profile: redis
expect: {reason: INVALID_REQUEST, mentions: [aerospike]}
