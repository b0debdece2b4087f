# Copy this file to make your own overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: krmd
resources:
  - base
# components:
#   - webhook
images:
  - name: krmd
    newName: krmd # your registry's name for the image of `make image`
    newTag: dev
