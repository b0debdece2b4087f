apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  template:
    spec:
      serviceAccountName: robot
      containers:
      - name: app
        image: web
        env: [{name: SERVICE, value: unset}]
        envFrom: [configMapRef: {name: generated}, configMapRef: {name: settings}]
---
apiVersion: v1
kind: Service
metadata:
  name: web
---
apiVersion: example.org/v1
kind: Probe
metadata:
  name: check
spec:
  backend: web
