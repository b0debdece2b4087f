apiVersion: cloud.example.org/v1
kind: Cluster
metadata:
  name: ${cluster_name}
spec:
  nodes: ${node_count}
  size: ${vm_size}
