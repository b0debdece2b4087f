# Creates cloud credentials from a provider's templates. Run in place on the result, it rotates them.
apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: credentials
parameters:
  NAME: null         # of the ProviderConfig and its Secret
  CREDENTIALS: null  # the text that the provider reads
  AGE_KEY: null      # the management cluster's public key
  SPEC: {}           # more for the ProviderConfig, such as {projectID: radio}
steps:
  - patch:
      edits:
        - selector: {kind: ProviderConfig}
          requireMatch: true
          merge:
            path: $
            value:
              metadata:
                name: ${NAME}
              spec:
                credentials:
                  secretRef:
                    namespace: crossplane-system
                    name: ${NAME}
                    key: creds
        - selector: {kind: ProviderConfig}
          merge:
            path: spec
            value: ${SPEC}
  - secret:
      name: ${NAME}
      namespace: crossplane-system
      filename: credentials-secret.yaml
      data:
        creds: ${CREDENTIALS}
      ageRecipients:
        - ${AGE_KEY}
