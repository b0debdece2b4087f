namespace: prod
nameSuffix: -live
resources:
- ../../base
- ./token.yaml
patches:
- path: pull.yaml
replicas:
- {name: web, count: 3}
images:
- {name: example.org/web, newTag: "0.9"}
