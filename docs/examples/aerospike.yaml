apiVersion: asdb.aerospike.com/v1
kind: AerospikeCluster
metadata:
  name: cache
  namespace: shop
spec:
  size: 2
  aerospikeConfig:
    network:
      service:
        port: 3000 # for clients
      heartbeat: {port: 3002}
      fabric: {port: 3001}
    namespaces:
      - name: carts
