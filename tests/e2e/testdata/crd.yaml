apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: aerospikeclusters.asdb.aerospike.com
spec:
  group: asdb.aerospike.com
  scope: Namespaced
  names: {kind: AerospikeCluster, plural: aerospikeclusters}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
