# Callers are the pods of this namespace, and of those labelled krmd/client=true.
# krmd itself calls nothing, so add an egress rule only to send traces.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: krmd
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: krmd
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              krmd/client: "true"
      ports:
        - port: http
        - port: grpc
