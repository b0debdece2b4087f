# As much of the normative types and of ARIA's profile as operations and hosts depend on.
interface_types:
  tosca.interfaces.Root: {}
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: Root
    operations: {create: ~, configure: ~, start: ~, stop: ~, delete: ~}
  tosca.interfaces.relationship.Configure:
    derived_from: Root
    operations:
      pre_configure_source:
      pre_configure_target:
      post_configure_source:
      post_configure_target:
      add_target:
      add_source:
      target_changed:
      remove_target:
      remove_source:

capability_types:
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {derived_from: Root}
  tosca.capabilities.Container: {derived_from: Root}
  tosca.capabilities.Compute: {derived_from: Container}
  tosca.capabilities.Network: {derived_from: Root}
  tosca.capabilities.Storage: {derived_from: Root}
  tosca.capabilities.Attachment: {derived_from: Root}
  tosca.capabilities.OperatingSystem: {derived_from: Root}
  tosca.capabilities.Scalable:
    derived_from: Root
    properties: {min_instances: {default: 1}, max_instances: {default: 1}}
  tosca.capabilities.Endpoint:
    derived_from: Root
    properties: {protocol: {default: tcp}, secure: {default: false}, network_name: {default: PRIVATE}, initiator: {default: source}}
  tosca.capabilities.Endpoint.Public:
    derived_from: Endpoint
    properties: {network_name: {default: PUBLIC}, floating: {default: false}}
  tosca.capabilities.Endpoint.Admin:
    derived_from: Endpoint
    properties: {secure: {default: true}}
  tosca.capabilities.Endpoint.Database: {derived_from: Endpoint}
  tosca.capabilities.network.Bindable: {derived_from: Node}
  tosca.capabilities.network.Linkable: {derived_from: Node}

relationship_types:
  tosca.relationships.Root:
    interfaces: {Configure: {type: Configure}}
  tosca.relationships.DependsOn: {derived_from: Root}
  tosca.relationships.HostedOn: {derived_from: Root}
  tosca.relationships.ConnectsTo: {derived_from: Root}
  tosca.relationships.AttachesTo: {derived_from: Root}
  tosca.relationships.RoutesTo: {derived_from: ConnectsTo}
  tosca.relationships.network.LinksTo: {derived_from: DependsOn}
  tosca.relationships.network.BindsTo: {derived_from: DependsOn}

node_types:
  tosca.nodes.Root:
    interfaces: {Standard: {type: Standard}}
    capabilities: {feature: Node}
    requirements:
    - dependency: {capability: Node, node: Root, relationship: DependsOn, occurrences: [0, UNBOUNDED]}
  tosca.nodes.Abstract.Compute:
    derived_from: Root
    capabilities: {host: Compute}
  tosca.nodes.Compute:
    derived_from: Abstract.Compute
    capabilities:
      host: {type: Compute, valid_source_types: [SoftwareComponent]}
      os: OperatingSystem
      scalable: Scalable
      binding: Bindable
      endpoint: Endpoint.Admin
    requirements:
    - local_storage: {capability: Attachment, node: BlockStorage, relationship: AttachesTo, occurrences: [0, UNBOUNDED]}
  tosca.nodes.SoftwareComponent:
    derived_from: Root
    requirements:
    - host: {capability: Container, node: Compute, relationship: HostedOn}
  tosca.nodes.WebServer:
    derived_from: SoftwareComponent
    capabilities:
      host: {type: Container, valid_source_types: [WebApplication]}
      data_endpoint: Endpoint
      admin_endpoint: Endpoint.Admin
  tosca.nodes.WebApplication:
    derived_from: SoftwareComponent
    capabilities: {app_endpoint: Endpoint}
    requirements:
    - host: {capability: Container, node: WebServer, relationship: HostedOn}
  tosca.nodes.DBMS:
    derived_from: SoftwareComponent
    capabilities:
      host: {type: Container, valid_source_types: [Database]}
  tosca.nodes.Database:
    derived_from: Root
    capabilities: {database_endpoint: Endpoint.Database}
    requirements:
    - host: {capability: Container, node: DBMS, relationship: HostedOn}
  tosca.nodes.Container.Runtime:
    derived_from: SoftwareComponent
    capabilities: {host: Container, scalable: Scalable}
  tosca.nodes.Container.Application:
    derived_from: Root
    requirements:
    - host: {capability: Container, relationship: HostedOn}
    # Early versions lack these two, so they are not added to a template that omits them.
    - storage: {capability: Storage, occurrences: [0, 1]}
    - network: {capability: Endpoint, occurrences: [0, 1]}
  tosca.nodes.LoadBalancer:
    derived_from: Root
    capabilities: {client: Endpoint.Public}
    requirements:
    - application: {capability: Endpoint, relationship: RoutesTo, occurrences: [0, UNBOUNDED]}
  tosca.nodes.Abstract.Storage: {derived_from: Root}
  tosca.nodes.BlockStorage:
    derived_from: Abstract.Storage
    capabilities: {attachment: Attachment}
  tosca.nodes.ObjectStorage:
    derived_from: Abstract.Storage
    capabilities: {storage_endpoint: Endpoint}
  tosca.nodes.network.Network:
    derived_from: Root
    properties: {ip_version: {default: 4}, dhcp_enabled: {default: true}}
    capabilities: {link: Linkable}
  tosca.nodes.network.Port:
    derived_from: Root
    properties: {order: {default: 0}, is_default: {default: false}}
    requirements:
    - link: {capability: Linkable, relationship: LinksTo}
    - binding: {capability: Bindable, relationship: BindsTo}

group_types:
  tosca.groups.Root:
    interfaces: {Standard: {type: Standard}}

policy_types:
  tosca.policies.Root: {}
  tosca.policies.Placement: {derived_from: Root}
  tosca.policies.Update: {derived_from: Root}
  tosca.policies.Performance: {derived_from: Root}
  tosca.policies.Scaling: {derived_from: Root}
  aria.Plugin: {derived_from: Root}
  aria.Workflow: {derived_from: Root}
  aria.Scaling: {derived_from: tosca.policies.Scaling}
