namePrefix: shop-
resources:
- web.yaml
- robot.yaml
configMapGenerator:
- name: generated
  literals: [a=b]
configurations: [references.yaml]
images:
- {name: web, newName: example.org/web, newTag: "1.0"}
replacements:
- source: {kind: Service, name: shop-web}
  targets:
  - select: {kind: Deployment, name: web}
    fieldPaths: [spec.template.spec.containers.0.env.0.value]
