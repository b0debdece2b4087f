apiVersion: apps/v1
kind: Deployment
metadata:
  name: krmd
spec:
  template:
    spec:
      containers:
        - name: krmd
          env:
            - name: KRMD_ADMISSION_PIPELINE
              value: /etc/krmd/policy/pipeline.yaml
          volumeMounts:
            - name: policy
              mountPath: /etc/krmd/policy
              readOnly: true
      volumes:
        - name: policy
          configMap:
            name: krmd-policy
