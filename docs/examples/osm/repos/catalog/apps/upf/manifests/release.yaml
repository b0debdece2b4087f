apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: upf
  namespace: core
spec:
  interval: 1h
  chart:
    spec:
      chart: upf
      sourceRef: {kind: HelmRepository, name: charts}
