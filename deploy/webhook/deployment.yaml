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
            - name: KRMD_ADMISSION_ADDR
              value: :9443
            - name: KRMD_ADMISSION_TLS_CERT
              value: /etc/krmd/webhook/tls.crt
            - name: KRMD_ADMISSION_TLS_KEY
              value: /etc/krmd/webhook/tls.key
          ports:
            - name: admission
              containerPort: 9443
          volumeMounts:
            - name: webhook
              mountPath: /etc/krmd/webhook
              readOnly: true
      volumes:
        - name: webhook
          secret:
            secretName: krmd-webhook
            defaultMode: 0440
