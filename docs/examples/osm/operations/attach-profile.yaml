# Attaches a profile to a cluster. Run it in place on the cluster's folder.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: attach-profile
parameters:
  NAME: null
  TYPE: null          # infra-controllers, infra-configs, managed-resources or apps
  PROFILE_PATH: null  # the profile's folder in the fleet's repository
steps:
  - add:
      filename: ${TYPE}-${NAME}.yaml
      replace: true
      resources: |
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata:
          name: ${TYPE}-${NAME}
          namespace: flux-system
          labels:
            osm_profile_type: ${TYPE}
  # A cluster has a default profile of each type, which is named after the type. The new one waits for all that this waits for.
  - copy:
      from:
        selector:
          group: kustomize.toolkit.fluxcd.io
          name: ${TYPE}
        path: spec
      to:
        selector: &attached
          group: kustomize.toolkit.fluxcd.io
          name: ${TYPE}-${NAME}
        path: spec
  - patch:
      edits:
        - selector: *attached
          custom:
            path: spec
            expression: "{?'dependsOn': self.?dependsOn}"
        - selector: *attached
          merge:
            path: spec
            value:
              interval: 1h
              retryInterval: 1m
              timeout: 5m
              sourceRef: {kind: GitRepository, name: fleet-repo, namespace: flux-system}
              path: ./${PROFILE_PATH}
              prune: true
              decryption: {provider: sops, secretRef: {name: sops-age}}
        # The profiles that need this type now wait for the new one too.
        - selector: {group: kustomize.toolkit.fluxcd.io, labels: osm_profile_type}
          ifPresent: true
          custom:
            path: spec.dependsOn
            value:
              type: ${TYPE}
              entry:
                name: ${TYPE}-${NAME}
              neededBy:
                infra-controllers: [infra-configs]
                infra-configs: [managed-resources, apps]
                managed-resources: []
                apps: []
            expression: >-
              object.metadata.labels.osm_profile_type in value.neededBy[value.type] && !(value.entry in self)
              ? self + [value.entry] : self
