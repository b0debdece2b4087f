# Adds the Aerospike webhook to the base. It needs cert-manager.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - certificate.yaml
  - webhook.yaml
patches:
  - path: deployment.yaml
  # The API server is no pod, so it cannot be selected as one.
  - target:
      kind: NetworkPolicy
    patch: |-
      - op: add
        path: /spec/ingress/-
        value:
          ports:
            - port: admission
