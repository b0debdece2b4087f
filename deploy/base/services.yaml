apiVersion: v1
kind: Service
metadata:
  name: krmd
spec:
  ports:
    - name: http
      port: 8080
      targetPort: http
      appProtocol: https
    - name: grpc
      port: 9090
      targetPort: grpc
---
# Its name has each ready pod's address, so a gRPC client can spread calls over them.
apiVersion: v1
kind: Service
metadata:
  name: krmd-headless
spec:
  clusterIP: None
  ports:
    - name: grpc
      port: 9090
      targetPort: grpc
