name: missing-import
route: /v1/parse-template
request:
  entry: a.yaml
  files:
    a.yaml: |
      tosca_definitions_version: tosca_simple_yaml_1_0
      imports:
        - types/db.yaml
expect: {reason: INVALID_TEMPLATE, mentions: [types/db.yaml]}
