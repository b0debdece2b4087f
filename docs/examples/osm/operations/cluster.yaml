# Creates a cluster or a node group from a folder of templates. Run in place on the result, it updates one.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: cluster
parameters:
  NAME: null     # of its Flux Kustomization, and of that one's file
  SETTINGS: {}   # what Flux fills into the manifests, such as {node_count: 3}
  VARIABLES: {}  # more for the placeholders in the templates
steps:
  - substitute:
      variables: ${VARIABLES}
  - substitute:
      variables:
        CLUSTER_KUSTOMIZATION_NAME: ${NAME}
        NODEGROUP_KUSTOMIZATION_NAME: ${NAME}
  - patch:
      edits:
        - selector: &kustomization
            group: kustomize.toolkit.fluxcd.io
            name: ${NAME}
          requireMatch: true
          merge:
            path: spec.postBuild.substitute
            value: ${SETTINGS}
        - selector: *kustomization
          setFilename:
            filename: ${NAME}.yaml
