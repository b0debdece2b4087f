apiVersion: krmd/v1
kind: Pipeline
steps:
  - patch:
      edits:
        - selector: {kind: Deployment}
          update: {path: spec.replicas, value: 3}
