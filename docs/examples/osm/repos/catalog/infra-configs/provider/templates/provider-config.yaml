apiVersion: cloud.example.org/v1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret # Crossplane reads the login from there
