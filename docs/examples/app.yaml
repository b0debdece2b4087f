# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}

spec:
  replicas: 1   # raise for the sales
---
apiVersion: v1
kind: Service
metadata:
  name: web
