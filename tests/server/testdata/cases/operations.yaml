name: short-plugin
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "helm > charts.install", declaredPlugins: {names: [helm]}}
expect:
  operations: [{inputs: {}, task: null, plugin: helm, implementation: charts.install, configuration: {}, dependencies: []}]
---
name: implementation-as-string
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {description: Install it., implementation: "helm > charts.install"}, declaredPlugins: {names: [helm]}}
expect:
  operations: [{inputs: {}, task: null, plugin: helm, implementation: charts.install, configuration: {}, dependencies: []}]
---
name: plugin-without-spaces
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "helm>charts.install", declaredPlugins: {names: [helm]}}
expect:
  operations: [{inputs: {}, task: null, plugin: helm, implementation: charts.install, configuration: {}, dependencies: []}]
---
name: trailing-whitespace-kept
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "helm > charts.install \n", declaredPlugins: {names: [helm]}}
expect:
  operations: [{inputs: {}, task: null, plugin: helm, implementation: "charts.install \n", configuration: {}, dependencies: []}]
---
name: unsplit-string-not-trimmed
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "  create.sh "}
expect: {operations: [{inputs: {}, task: null, plugin: "", implementation: "  create.sh ", configuration: {}, dependencies: []}]}
---
name: escaped-separator-keeps-backslash
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: 'report.sh \> out.txt', declaredPlugins: {names: []}}
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: 'report.sh \> out.txt', configuration: {}, dependencies: []}]
---
name: three-backslashes-escape
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: 'helm\\\> install', declaredPlugins: {names: []}}
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: 'helm\\\> install', configuration: {}, dependencies: []}]
---
name: escaped-then-real-separator
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: 'a\>b > run'}
expect: {operations: [{inputs: {}, task: null, plugin: 'a\>b', implementation: run, configuration: {}, dependencies: []}]}
---
name: windows-path-untouched
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: 'win > C:\\tools\run.ps1', declaredPlugins: {names: [win]}}
expect:
  operations: [{inputs: {}, task: null, plugin: win, implementation: 'C:\\tools\run.ps1', configuration: {}, dependencies: []}]
---
name: second-separator-kept
route: /v1/parse-operation
basis: "contract; The draft splits twice and discards what follows the second separator; master splits once."
request: {operation: "shell > echo hi > out.txt", declaredPlugins: {names: [shell]}}
expect:
  operations: [{inputs: {}, task: null, plugin: shell, implementation: "echo hi > out.txt", configuration: {}, dependencies: []}]
---
name: doubled-separator
route: /v1/parse-operation
basis: "contract; The draft splits twice and discards what follows the second separator; master splits once."
request: {operation: "shell >> out.txt", declaredPlugins: {names: [shell]}}
expect: {operations: [{inputs: {}, task: null, plugin: shell, implementation: "> out.txt", configuration: {}, dependencies: []}]}
---
name: empty-plugin-name
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "> create.sh"}
expect: {reason: INVALID_OPERATION}
---
name: cloudify-dotted-form-is-a-script
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: helm.charts.install, declaredPlugins: {names: [helm]}}
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: helm.charts.install, configuration: {}, dependencies: []}]
---
name: plugins-absent-not-checked
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "anything > run"}
expect: {operations: [{inputs: {}, task: null, plugin: anything, implementation: run, configuration: {}, dependencies: []}]}
---
name: unknown-plugin
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "chef > run", declaredPlugins: {names: [helm]}}
expect: {reason: UNKNOWN_PLUGIN}
---
name: empty-plugin-list-rejects
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "helm > run", declaredPlugins: {names: []}}
expect: {reason: UNKNOWN_PLUGIN}
---
name: plugin-name-case-sensitive
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "Helm > run", declaredPlugins: {names: [helm]}}
expect: {reason: UNKNOWN_PLUGIN}
---
name: execution-is-not-a-reserved-plugin
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: "execution > run.sh", declaredPlugins: {names: []}}
expect: {reason: UNKNOWN_PLUGIN}
---
name: old-edge-prefix-is-gone
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: ":target > changed.sh"
  interfaceName: Configure
  operationName: target_changed
  declaredPlugins: {names: [helm]}
expect: {reason: UNKNOWN_PLUGIN}
---
name: mixed-dependencies-keep-order
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: [b.sh, "mode > fast", a.sh]}}}
expect:
  operations:
  - {inputs: {}, task: null, plugin: "", implementation: run.sh, configuration: {mode: fast}, dependencies: [b.sh, a.sh]}
---
name: identical-dependency-twice
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: [a.sh, b.sh, a.sh]}}}
expect: {reason: INVALID_OPERATION}
---
name: values-stay-strings
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation:
    implementation:
      primary: run.sh
      dependencies: ["port > 0080", "debug > true", "nothing > null", "pin > '42'", "who > { get_input: user }"]
expect:
  operations:
  - inputs: {}
    task: null
    plugin: ""
    implementation: run.sh
    configuration: {port: "0080", debug: "true", nothing: "null", pin: "'42'", who: "{ get_input: user }"}
    dependencies: []
---
name: nested-siblings
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: ["db.user > app", "db.name > shop.v2", "region > eu"]}}}
expect:
  operations:
  - inputs: {}
    task: null
    plugin: ""
    implementation: run.sh
    configuration: {db: {user: app, name: shop.v2}, region: eu}
    dependencies: []
---
name: nested-four-levels
route: /v1/parse-operation
basis: "contract; The draft raises TypeError for keys of three or more segments; fixed when the feature landed."
request: {operation: {implementation: {primary: run.sh, dependencies: ["a.b.c.d > 1", "a.b.e > 2"]}}}
expect:
  operations:
  - {inputs: {}, task: null, plugin: "", implementation: run.sh, configuration: {a: {b: {c: {d: "1"}, e: "2"}}}, dependencies: []}
---
name: scalar-replaces-map
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: ["a.b > 2", "a > 1"]}}}
expect: {operations: [{inputs: {}, task: null, plugin: "", implementation: run.sh, configuration: {a: "1"}, dependencies: []}]}
---
name: map-under-scalar-conflicts
route: /v1/parse-operation
basis: "contract; The draft (and master) crash with an uncaught TypeError; report a validation error."
request: {operation: {implementation: {primary: run.sh, dependencies: ["a > 1", "a.b > 2"]}}}
expect: {reason: INVALID_OPERATION}
---
name: key-segments-not-trimmed
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: [" a . b > 1"]}}}
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: run.sh, configuration: {"a ": {" b": "1"}}, dependencies: []}]
---
name: escaped-separator-in-dependencies
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: ['odd\>name.sh', 'when > load \> 5']}}}
expect:
  operations:
  - inputs: {}
    task: null
    plugin: ""
    implementation: run.sh
    configuration: {when: 'load \> 5'}
    dependencies: ['odd\>name.sh']
---
name: dependencies-without-primary
route: /v1/parse-operation
basis: "contract; The draft passes None to the regex and crashes; primary is optional in TOSCA and on master."
request: {operation: {implementation: {dependencies: [lib.sh, "mode > fast"]}}}
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: "", configuration: {mode: fast}, dependencies: [lib.sh]}]
---
name: inputs-without-implementation-no-default-edge
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {inputs: {port: 80}}, interfaceName: Configure, operationName: add_source}
expect: {operations: [{inputs: {port: 80}, task: null, plugin: "", implementation: "", configuration: {}, dependencies: []}]}
---
name: unknown-implementation-key
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, depends: [a.sh]}}}
expect: {reason: INVALID_OPERATION}
---
name: dependencies-not-a-list
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: "a > 1"}}}
expect: {reason: INVALID_OPERATION}
---
name: dependency-is-a-number
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, dependencies: [5]}}}
expect: {reason: INVALID_OPERATION}
---
name: inline-artifacts-with-timeout
route: /v1/parse-operation
basis: "contract; Not a draft bug: TOSCA 1.2+ grammar, which the 1.0-only draft rejects. Artifact file names are never split."
request:
  operation:
    implementation:
      primary: {file: "a>b.sh", type: tosca.artifacts.Implementation.Bash}
      dependencies: [{file: lib.sh, type: tosca.artifacts.Implementation.Bash}, "mode > fast"]
      timeout: 30
expect:
  operations:
  - {inputs: {}, task: null, plugin: "", implementation: "a>b.sh", configuration: {mode: fast}, dependencies: [lib.sh]}
---
name: inline-artifact-without-file
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: {type: tosca.artifacts.Implementation.Bash}}}}
expect: {reason: INVALID_OPERATION}
---
name: timeout-not-an-integer
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, timeout: soon}}}
expect: {reason: INVALID_OPERATION}
---
name: operation-host-unknown
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: {implementation: {primary: run.sh, operation_host: MARS}}}
expect: {reason: INVALID_OPERATION}
---
name: operation-host-target
route: /v1/parse-operation
basis: "contract; Not a draft bug: TOSCA 1.2+ grammar, which the 1.0-only draft rejects. SOURCE and TARGET set the edge."
request:
  operation: {implementation: {primary: link.sh, operation_host: TARGET}}
  interfaceName: Configure
  operationName: add_target
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: db_vm
      name: "Configure:add_target@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: target}
    dependencies: []
---
name: operation-host-orchestrator
route: /v1/parse-operation
basis: "contract; Not a draft bug: TOSCA 1.2+ grammar, which the 1.0-only draft rejects. ORCHESTRATOR forces a local run."
request:
  operation: {implementation: {primary: run.sh, operation_host: ORCHESTRATOR}}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: ""
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_locally
      inputs: {script_path: run.sh}
    plugin: ""
    implementation: run.sh
    configuration: {}
    dependencies: []
---
name: operation-host-target-on-node
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: run.sh, operation_host: TARGET}}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect: {reason: INVALID_OPERATION}
---
name: default-edge-pre-configure-target
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: pre_configure_target
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: db_vm
      name: "Configure:pre_configure_target@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: target}
    dependencies: []
---
name: default-edge-post-configure-source
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: post_configure_source
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: app_vm
      name: "Configure:post_configure_source@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: source}
    dependencies: []
---
name: default-edge-post-configure-target
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: post_configure_target
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: db_vm
      name: "Configure:post_configure_target@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: target}
    dependencies: []
---
name: default-edge-add-target
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: add_target
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: app_vm
      name: "Configure:add_target@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: source}
    dependencies: []
---
name: default-edge-add-source
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: add_source
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: db_vm
      name: "Configure:add_source@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: target}
    dependencies: []
---
name: default-edge-target-changed
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: target_changed
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: app_vm
      name: "Configure:target_changed@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: source}
    dependencies: []
---
name: default-edge-full-interface-name
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: link.sh, interfaceName: tosca.interfaces.relationship.Configure, operationName: add_source}
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: link.sh, configuration: {edge: target}, dependencies: []}]
---
name: default-edge-on-plugin-operation
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: "mesh > link"
  interfaceName: Configure
  operationName: add_source
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
  declaredPlugins: {names: [mesh]}
expect:
  operations:
  - inputs: {}
    task: {host: "", name: "Configure:add_source@relationship:database", function: link, inputs: {}}
    plugin: mesh
    implementation: link
    configuration: {edge: target}
    dependencies: []
---
name: remove-source-has-no-default-edge
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: unlink.sh
  interfaceName: Configure
  operationName: remove_source
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: app_vm
      name: "Configure:remove_source@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: unlink.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: unlink.sh
    configuration: {}
    dependencies: []
---
name: other-interface-runs-on-source
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Audit
  operationName: add_source
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: app_vm
      name: "Audit:add_source@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {}
    dependencies: []
---
name: explicit-edge-beats-default
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: link.sh, dependencies: ["edge > target"]}}
  interfaceName: Configure
  operationName: pre_configure_source
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: db_vm
      name: "Configure:pre_configure_source@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: target}
    dependencies: []
---
name: explicit-edge-equal-to-default
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: link.sh, dependencies: ["edge > source"]}}
  interfaceName: Configure
  operationName: add_target
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: link.sh, configuration: {edge: source}, dependencies: []}]
---
name: invalid-edge
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: link.sh, dependencies: ["edge > Target"]}}
  interfaceName: Configure
  operationName: add_target
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect: {reason: INVALID_OPERATION}
---
name: invalid-edge-unchecked-without-actor
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: link.sh, dependencies: ["edge > both"]}}
  interfaceName: Configure
  operationName: add_target
expect:
  operations: [{inputs: {}, task: null, plugin: "", implementation: link.sh, configuration: {edge: both}, dependencies: []}]
---
name: edge-ignored-for-node
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: run.sh, dependencies: ["edge > both"]}}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web}}
expect:
  operations:
  - inputs: {}
    task:
      host: ""
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_locally
      inputs: {script_path: run.sh}
    plugin: ""
    implementation: run.sh
    configuration: {edge: both}
    dependencies: []
---
name: chosen-edge-without-host-is-local
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: link.sh
  interfaceName: Configure
  operationName: add_source
  actor: {relationship: {name: database, sourceHost: app_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: ""
      name: "Configure:add_source@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_locally
      inputs: {script_path: link.sh}
    plugin: ""
    implementation: link.sh
    configuration: {edge: target}
    dependencies: []
---
name: runs-on-does-not-move-the-edge
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: link.sh, dependencies: ["runs_on > target"]}}
  interfaceName: Configure
  operationName: target_changed
  actor: {relationship: {name: database, sourceHost: app_vm, targetHost: db_vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: app_vm
      name: "Configure:target_changed@relationship:database"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: link.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: link.sh
    configuration: {edge: source, runs_on: target}
    dependencies: []
---
name: node-without-host-is-local
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: run.sh, dependencies: [lib.sh, "use_sudo > true", "ssh.user > ops"]}}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web}}
expect:
  operations:
  - inputs: {}
    task:
      host: ""
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_locally
      inputs: {script_path: run.sh}
    plugin: ""
    implementation: run.sh
    configuration: {use_sudo: "true", ssh: {user: ops}}
    dependencies: [lib.sh]
---
name: node-with-host-is-ssh
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: run.sh, interfaceName: Maintenance, operationName: enable, actor: {node: {name: web, host: vm}}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Maintenance:enable@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: run.sh
    configuration: {}
    dependencies: []
---
name: use-sudo-any-case
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: run.sh, dependencies: ["use_sudo > TRUE"]}}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, use_sudo: true, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: run.sh
    configuration: {use_sudo: "TRUE"}
    dependencies: []
---
name: fabric-env-and-hide-output-pass-through
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation:
    implementation:
      primary: run.sh
      dependencies: ["fabric_env.user > ops", "fabric_env.port > 2222", "hide_output > stdout", "region > eu"]
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, use_sudo: null, hide_output: stdout, fabric_env: {user: ops, port: "2222"}}
    plugin: ""
    implementation: run.sh
    configuration: {fabric_env: {user: ops, port: "2222"}, hide_output: stdout, region: eu}
    dependencies: []
---
name: ssh-keys-fill-the-plan
route: /v1/parse-operation
basis: "contract; The draft writes ssh.* keys in its example but its planner never reads them (left as a to-do); mapping follows the landed code."
request:
  operation:
    implementation:
      primary: run.sh
      dependencies:
      - "ssh.user > ops"
      - "ssh.key_filename > keys/ops.pem"
      - "ssh.address > 192.0.2.10"
      - "ssh.warn_only > false"
      - "ssh.use_sudo > true"
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs:
        script_path: run.sh
        use_sudo: true
        hide_output: null
        fabric_env: {user: ops, key_filename: keys/ops.pem, host_string: "192.0.2.10", warn_only: false}
    plugin: ""
    implementation: run.sh
    configuration: {ssh: {user: ops, key_filename: keys/ops.pem, address: "192.0.2.10", warn_only: "false", use_sudo: "true"}}
    dependencies: []
---
name: draft-keys-beat-ssh-keys
route: /v1/parse-operation
basis: "contract; The draft writes ssh.* keys in its example but its planner never reads them (left as a to-do); mapping follows the landed code."
request:
  operation:
    implementation:
      primary: run.sh
      dependencies:
      - "use_sudo > false"
      - "ssh.use_sudo > true"
      - "fabric_env.user > root"
      - "ssh.user > ops"
      - "ssh.password > example"
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, use_sudo: false, hide_output: null, fabric_env: {user: root, password: example}}
    plugin: ""
    implementation: run.sh
    configuration: {use_sudo: "false", ssh: {use_sudo: "true", user: ops, password: example}, fabric_env: {user: root}}
    dependencies: []
---
name: unknown-ssh-key-tolerated
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: run.sh, dependencies: ["ssh.colour > blue"]}}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: run.sh
    configuration: {ssh: {colour: blue}}
    dependencies: []
---
name: numbered-keys-become-lists
route: /v1/parse-operation
basis: "contract; The draft raises TypeError for keys of three or more segments; fixed when the feature landed. Lists follow master, but in numeric order (master sorts 10 before 2)."
request:
  operation:
    implementation:
      primary: run.sh
      dependencies: ["process.args.10 > c", "process.args.2 > b", "process.args.1 > a", "ssh.hide_output.1 > stdout"]
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, process: {args: [a, b, c]}, use_sudo: null, hide_output: [stdout], fabric_env: null}
    plugin: ""
    implementation: run.sh
    configuration: {process: {args: {"10": c, "2": b, "1": a}}, ssh: {hide_output: {"1": stdout}}}
    dependencies: []
---
name: draft-example-host-changed-planned
route: /v1/parse-operation
basis: "contract; The draft writes ssh.* keys in its example but its planner never reads them (left as a to-do); mapping follows the landed code."
request:
  operation:
    implementation:
      primary: mongodb/host_changed.sh
      dependencies: ["runs_on > target", "ssh.user > admin", "ssh.password > 12345"]
  interfaceName: Configure
  operationName: target_changed
  actor: {relationship: {name: host, sourceHost: data_host, targetHost: data_host}}
expect:
  operations:
  - inputs: {}
    task:
      host: data_host
      name: "Configure:target_changed@relationship:host"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs:
        script_path: mongodb/host_changed.sh
        use_sudo: null
        hide_output: null
        fabric_env: {user: admin, password: "12345"}
    plugin: ""
    implementation: mongodb/host_changed.sh
    configuration: {edge: source, runs_on: target, ssh: {user: admin, password: "12345"}}
    dependencies: []
---
name: no-implementation-no-task
route: /v1/parse-operation
basis: "contract; The draft plans a script run whose script_path is None; master leaves such operations unconfigured."
request: {operation: {inputs: {port: 80}}, interfaceName: Standard, operationName: create, actor: {node: {name: web, host: vm}}}
expect: {operations: [{inputs: {port: 80}, task: null, plugin: "", implementation: "", configuration: {}, dependencies: []}]}
---
name: actor-needs-interface-and-operation
route: /v1/parse-operation
basis: ARIA a6bfe803
request: {operation: run.sh, actor: {node: {name: web}}}
expect: {reason: INVALID_REQUEST}
---
name: input-override-is-shallow
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: "helm > install"}, inputs: {values: {a: 1, b: 2}, wait: true, name: {get_input: release}}}
  inputs: {values: {b: 3}, extra: [1, 2]}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
  declaredPlugins: {names: [helm]}
expect:
  operations:
  - inputs: {values: {b: 3}, wait: true, name: {get_input: release}, extra: [1, 2]}
    task:
      host: ""
      name: "Standard:create@node:web"
      function: install
      inputs: {values: {b: 3}, wait: true, name: {get_input: release}, extra: [1, 2]}
    plugin: helm
    implementation: install
    configuration: {}
    dependencies: []
---
name: planner-inputs-beat-given-inputs
route: /v1/parse-operation
basis: ARIA a6bfe803
request:
  operation: {implementation: {primary: run.sh}, inputs: {script_path: other.sh, port: 80}}
  inputs: {use_sudo: true}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web, host: vm}}
expect:
  operations:
  - inputs: {script_path: other.sh, port: 80, use_sudo: true}
    task:
      host: vm
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_with_ssh
      inputs: {script_path: run.sh, port: 80, use_sudo: null, hide_output: null, fabric_env: null}
    plugin: ""
    implementation: run.sh
    configuration: {}
    dependencies: []
---
name: configuration-override-on-empty
route: /v1/parse-operation
basis: "contract; Same wrong variable: with no configuration of its own the draft merges None and crashes."
request:
  operation: run.sh
  configuration: {mode: fast}
  interfaceName: Standard
  operationName: create
  actor: {node: {name: web}}
expect:
  operations:
  - inputs: {}
    task:
      host: ""
      name: "Standard:create@node:web"
      function: aria.orchestrator.execution_plugin.operations.run_script_locally
      inputs: {script_path: run.sh}
    plugin: ""
    implementation: run.sh
    configuration: {mode: fast}
    dependencies: []
---
name: configuration-override-replaces-kind-and-keeps-dots
route: /v1/parse-operation
basis: "contract; The draft merges the operation's own configuration twice and ignores the override, against its own docstring."
request:
  operation: {implementation: {primary: run.sh, dependencies: ["a > 1", "b.c > 2"]}}
  configuration: {a: {x: 1}, b: flat, b.c: "3"}
expect:
  operations:
  - {inputs: {}, task: null, plugin: "", implementation: run.sh, configuration: {a: {x: 1}, b: flat, b.c: "3"}, dependencies: []}
---
name: yaml-values
route: /v1/parse-operation
request: {operation: {implementation: {primary: up.sh, dependencies: ["ssh.password > '42'", "retries > 3"]}}, yamlValues: true}
expect: {operations: [{configuration: {ssh: {password: "42"}, retries: 3}}]}
