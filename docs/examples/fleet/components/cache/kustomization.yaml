apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [cache.yaml]
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      template:
        spec:
          initContainers:
          - {name: cache, image: redis:6}
          volumes:
          - {name: cache, configMap: {name: cache}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: shop-web, annotations: {cached: "yes"}}
