apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: upf
steps:
  - substitute:
      variables: {APPNAME: upf}
  - patch:
      edits:
        - selector: &app {kind: Kustomization, name: upf}
          requireMatch: true
          update: {path: $.spec.path, value: ./apps/upf}
        - selector: *app
          merge:
            path: $.spec
            value: {wait: true, prune: true, targetNamespace: core}
        - selector: *app
          append: {path: $.spec.components, value: ../monitoring, unique: true}
        - selector: *app
          merge: {path: $.metadata.labels, value: {team: core}}
        - selector: *app
          helmValues:
            name: upf
            values: {replicas: 2}
            valuesFrom:
              - {kind: ConfigMap, name: upf-values}
              - {kind: Secret, name: upf-values}
  - configMap:
      name: upf-values
      namespace: core
      data: {values.yaml: "logLevel: info\n"}
      filename: values.yaml
  - secret:
      name: upf-values
      namespace: core
      data: {values.yaml: "password: example\n"}
      filename: secret.yaml
