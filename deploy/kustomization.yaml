# Copy this file to make your own overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: krmd
resources:
  - base
# components:
#   - webhook
#   - policy # needs webhook
images:
  - name: krmd
    newName: krmd # your registry's name for the image of `make image`
    newTag: dev
# The components name the namespace in places that kustomize does not know.
replacements:
  - source: {kind: Deployment, name: krmd, fieldPath: metadata.namespace}
    targets:
      - select: {kind: Certificate, name: krmd-webhook}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 1}
      - select: {kind: MutatingWebhookConfiguration}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}
      - select: {kind: MutatingWebhookConfiguration, name: krmd-policy}
        fieldPaths: [webhooks.0.namespaceSelector.matchExpressions.0.values.0]
