# Creates a KSU from a package's templates, and gives its HelmRelease values in three ways.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: create-ksu
parameters:
  NAME: null           # of the KSU, and of its Flux Kustomization
  NAMESPACE: null      # where the release lands
  RELEASE: null        # the HelmRelease's name in the package
  VALUES: {}           # replace those in the HelmRelease
  CONFIG_VALUES: ""    # YAML text, for a ConfigMap
  SECRET_VALUES: null  # YAML text, for an encrypted Secret
  AGE_KEY: null        # the cluster's public key
  VARIABLES: {}        # more for the placeholders in the templates
steps:
  - substitute:
      variables: ${VARIABLES}
  - substitute:
      variables:
        APPNAME: ${NAME}
        TARGET_NS: ${NAMESPACE}
  - patch:
      edits:
        - selector: &kustomization
            group: kustomize.toolkit.fluxcd.io
            name: ${NAME}
          requireMatch: true
          helmValues:
            name: ${RELEASE}
            values: ${VALUES}
            valuesFrom:
              - kind: ConfigMap
                name: ${NAME}-values
              - kind: Secret
                name: ${NAME}-values
        # Inline values replace those of the package, which should stay if none are given.
        - selector: *kustomization
          drop:
            path: spec.patches
            value:
              target:
                kind: HelmRelease
                name: ${RELEASE}
              patch: |
                - op: add
                  path: /spec/values
                  value: {}
  - configMap:
      name: ${NAME}-values
      namespace: ${NAMESPACE}
      filename: hr-values-configmap.yaml
      data:
        values.yaml: ${CONFIG_VALUES}
  - secret:
      name: ${NAME}-values
      namespace: ${NAMESPACE}
      filename: hr-values-secret.yaml
      data:
        values.yaml: ${SECRET_VALUES}
      ageRecipients:
        - ${AGE_KEY}
