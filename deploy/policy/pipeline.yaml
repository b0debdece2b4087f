# Put your own steps here, and the resources that they are for in webhook.yaml.
# Whoever can reach the webhook can read the values that it writes, so write no secret.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: policy
steps:
  - patch:
      edits:
        - setDefault: {path: metadata.labels.team, value: unassigned}
