tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: {type: Compute}
    web:
      type: WebServer
      interfaces:
        Standard: {create: install.sh, start: helm > upgrade}
  policies:
    - helm: {type: aria.Plugin}
