apiVersion: asdb.aerospike.com/v1
kind: AerospikeCluster
metadata:
  name: db
  namespace: default
spec:
  size: 2
  aerospikeConfig:
    namespaces: [{name: main}]
    network:
      service: {port: 3000}
      heartbeat: {port: 3002}
      fabric: {port: 3001}
