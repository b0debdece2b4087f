apiVersion: osm.softwaredefinition.io/v1alpha1
kind: AppInstantiation
metadata:
  name: upf
spec:
  ksus:
    - name: main
      target:
        repo-name: fleet
        profile-type: ${PROFILE_TYPE}
        profile-name: ${PROFILE_NAME}
        relative-path: ${APPNAME}
      patterns:
        - name: user-plane
          source: {repo-name: catalog, oka-type: app, oka-name: upf, relative-path: templates}
          parameters:
            INTERVAL: 10m
          bricks:
            - name: chart
              type: HelmReleaseSet
              kustomization:
                name: ${APPNAME}
              source: {repo-name: catalog, oka-type: app, oka-name: upf, relative-path: manifests}
              options:
                targetNamespace: core
                new_labels: {team: core}
              public-age-key: ${AGE_KEY}
              hrset-values:
                - HelmRelease: {name: upf, namespace: core}
                  inline-values:
                    replicas: ${REPLICAS}
                  valuesFrom:
                    configMapKeyRef:
                      name: ${APPNAME}-settings
                    secretKeyRef:
                      name: ${APPNAME}-login
                  create-cm:
                    logLevel: info
                  create-secret:
                    env-values-reference: upf-login
