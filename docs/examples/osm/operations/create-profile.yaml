# Creates a profile. It needs no input, and its output folder is the profile's.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: create-profile
parameters:
  NAME: null
  TYPE: null          # infra-controllers, infra-configs, managed-resources or apps
  REPO_URL: null      # of the fleet's repository
  PROFILE_PATH: null  # the profile's folder in that repository
steps:
  - configMap:
      name: ${NAME}-${TYPE}
      namespace: flux-system
      filename: profile-configmap.yaml
      data:
        repo: ${REPO_URL}
        path: ${PROFILE_PATH}
  - patch:
      edits:
        - selector:
            kind: ConfigMap
            name: ${NAME}-${TYPE}
          upsert:
            path: metadata.labels.osm_profile_type
            value: ${TYPE}
