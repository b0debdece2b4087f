apiVersion: v1
kind: Secret
metadata:
  name: database   # read by the web tier
stringData:
  password: example # since March
