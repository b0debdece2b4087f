apiVersion: example.org/v1
kind: Widget
metadata: {name: first, namespace: default, labels: {size: small}}
spec:
  size: 3
  ratio: 0.5
  mode: fast
  code: ab-12
  owner: kim
  enabled: true
  since: "2024-01-31T12:00:00Z"
  day: "2024-01-31"
  id: 0b0e7a52-7d3c-4f5e-9d56-3f1c2a9b8e11
  address: 192.0.2.1
  range: 192.0.2.0/24
  link: https://example.org/a
  blob: AAEC
  odd: anything
  port: http
  share: 50%
  tags: [red]
  notes: [short]
  weights: {north: 1}
  listeners: [{port: 53}, {port: 53, protocol: UDP}]
  source: {git: fleet}
  contact: {mail: kim@example.org}
  user: root
  free: {any: [thing]}
  partly: {known: {count: 1}, other: 2}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, labels: {a: b}}, data: {a: b}}
status: {phase: Ready}
---
apiVersion: example.org/v1
kind: Gadget
metadata: {name: gadget-one}
spec:
  least: 2
  most: 5
  ratio: 2
  max-age: 30
  namespace: team
  timeout: 1m
  until: "2030-01-01T00:00:00Z"
  zones: [north]
  pause: 10m
  address: 192.0.2.1
  network: 192.0.2.0/24
  link: https://example.org
  memory: 1Gi
  limit: all
  serial: s-1
  routes: [{name: home}]
