apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: broker
spec:
  interval: 1h
  chart:
    spec:
      chart: broker
      sourceRef: {kind: HelmRepository, name: charts}
  values:
    replicas: 1
