nameReference:
- kind: Service
  fieldSpecs:
  - {kind: Probe, path: spec/backend}
