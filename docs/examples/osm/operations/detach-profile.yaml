# Detaches a profile from a cluster. Run it in place on the cluster's folder.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: detach-profile
parameters:
  NAME: null
  TYPE: null
steps:
  - filter:
      delete:
        group: kustomize.toolkit.fluxcd.io
        name: ${TYPE}-${NAME}
  - patch:
      edits:
        - selector: {group: kustomize.toolkit.fluxcd.io, labels: osm_profile_type}
          drop:
            path: spec.dependsOn
            value:
              name: ${TYPE}-${NAME}
