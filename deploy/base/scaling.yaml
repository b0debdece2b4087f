apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: krmd
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: krmd
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 80
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: krmd
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: krmd
