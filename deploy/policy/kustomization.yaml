# Serves pipeline.yaml as a webhook. It needs the component webhook.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - webhook.yaml
# krmd reads its pipeline once. The hash in this name replaces the pods when the pipeline changes.
configMapGenerator:
  - name: krmd-policy
    files: [pipeline.yaml]
patches:
  - path: deployment.yaml
