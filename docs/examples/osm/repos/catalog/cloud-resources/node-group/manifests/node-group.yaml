apiVersion: cloud.example.org/v1
kind: NodeGroup
metadata:
  name: ${group_name}
spec:
  cluster: ${cluster_name}
  nodes: ${node_count}
  size: ${vm_size}
