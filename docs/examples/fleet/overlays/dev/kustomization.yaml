namespace: dev
resources:
- ../../base
- token.yaml
components: [../../components/cache]
patches:
- target: {kind: Deployment, name: shop-web}
  path: token.json
configMapGenerator:
- {name: settings, behavior: merge, literals: [level=debug]}
