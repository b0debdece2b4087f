apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs:
      app.kubernetes.io/name: krmd
    includeSelectors: true
resources:
  - deployment.yaml
  - services.yaml
  - scaling.yaml
  - network-policy.yaml
