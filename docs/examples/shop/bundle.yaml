apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers:
      - name: app
        image: example.org/web:1.9   # set by the release job
      - name: proxy
        image: nginx:1.27
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: tidy, namespace: shop}
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers:
          - name: app
            image: example.org/web:1.8
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: shop}
data:
  app.yaml: |
    log:
      level: info   # or debug
