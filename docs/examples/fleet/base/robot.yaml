apiVersion: v1
kind: ServiceAccount
metadata:
  name: robot
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data: {level: info}
