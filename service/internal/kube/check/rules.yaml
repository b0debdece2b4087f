# What the API server asks of Kubernetes' own kinds, beyond the required fields and enums that the table of kinds has from their source.
# Each entry is named for a type of that table, and is an OpenAPI schema. The rules are those of pkg/apis/*/validation in Kubernetes.
# A rule belongs here only if the server refuses whatever breaks it, wherever the type is used.
#
# The server reads these kinds into Go, so a field with an empty string or list counts as missing, and nothing else is asked of it.
# These keywords are added to those of OpenAPI:
#
#   x-keys: SCHEMA                    is for the keys of a mapping.
#   x-one-of: [FIELD, ...]            says how many of the fields are set, as do x-at-most-one, x-at-least-one and x-none-of.
#   x-when: {FIELD: {VALUE: SCHEMA}}  adds a schema by the value of a field. "" is for none, and "*" for any other.
#   x-relations: [NAME, ...]          runs the checks of relations.go.
#   x-unchecked: [FIELD, ...]         drops what the table says of these fields, since the server does not enforce it.
#
# The formats are those of formats.go.

shared:
- &dnsLabel {format: dns-label}
- &dnsSubdomain {format: dns-subdomain}
- &notNegative {minimum: 0}
- &port {minimum: 1, maximum: 65535}
- &labels {x-keys: {format: qualified-name}, additionalProperties: {format: label-value}}
- &annotations {x-keys: {format: annotation-key}}
- &subdomainName {properties: {name: *dnsSubdomain}}

any resource:
  required: [metadata]
  properties:
    metadata:
      x-at-least-one: [name, generateName]
      properties: {labels: *labels, annotations: *annotations}
namespaced resource:
  properties: {metadata: {properties: {namespace: *dnsLabel}}}
custom resource:
  properties: {metadata: *subdomainName}

meta/v1.LabelSelector:
  properties: {matchLabels: *labels}
meta/v1.LabelSelectorRequirement:
  properties: {key: {format: qualified-name}, operator: {enum: [In, NotIn, Exists, DoesNotExist]}}
  x-when:
    operator: {In: {required: [values]}, NotIn: {required: [values]}, Exists: {x-none-of: [values]}, DoesNotExist: {x-none-of: [values]}}

apps/v1.Deployment:
  properties: {metadata: *subdomainName}
apps/v1.DeploymentSpec:
  properties: {replicas: *notNegative}
  x-relations: [selector-matches-template]

core/v1.PodTemplateSpec:
  required: [spec]
  properties: {metadata: {properties: {labels: *labels, annotations: *annotations}}}
core/v1.PodSpec:
  properties: {containers: {x-kubernetes-list-map-keys: [name]}, volumes: {x-kubernetes-list-map-keys: [name]}}
  x-relations: [mounts-have-volumes]
core/v1.Container:
  required: [image]
  properties: {name: *dnsLabel}
core/v1.ContainerPort:
  required: [containerPort]
  properties: {name: {format: port-name}, containerPort: *port}
core/v1.HTTPHeader:
  x-unchecked: [value]
core/v1.Probe:
  x-one-of: [exec, httpGet, tcpSocket, grpc]
