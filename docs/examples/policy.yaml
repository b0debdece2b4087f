apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: services
steps:
  - patch:
      edits:
        - setDefault: {path: metadata.labels.team, value: unassigned}
        - selector: {kind: Service}
          enforce: {path: spec.type, value: ClusterIP}
