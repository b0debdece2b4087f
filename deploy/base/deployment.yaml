apiVersion: apps/v1
kind: Deployment
metadata:
  name: krmd
spec:
  # The autoscaler owns the number of replicas.
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    spec:
      automountServiceAccountToken: false
      # A Service named krmd would otherwise set KRMD_* variables of its own.
      enableServiceLinks: false
      # The shutdown delay, and the longest call: queue-wait, twice io-timeout, and timeout.
      terminationGracePeriodSeconds: 100
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: krmd
      containers:
        - name: krmd
          image: krmd
          env:
            - name: KRMD_HTTP_ADDR
              value: :8080
            - name: KRMD_GRPC_ADDR
              value: :9090
            - name: KRMD_TLS_CERT
              value: /etc/krmd/tls/tls.crt
            - name: KRMD_TLS_KEY
              value: /etc/krmd/tls/tls.key
            - name: KRMD_TOKEN_FILE
              value: /etc/krmd/tokens/tokens
            - name: KRMD_SHUTDOWN_DELAY
              value: 5s
          ports:
            - name: http
              containerPort: 8080
            - name: grpc
              containerPort: 9090
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
              scheme: HTTPS
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
              scheme: HTTPS
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests:
              cpu: 250m
              memory: 1Gi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tls
              mountPath: /etc/krmd/tls
              readOnly: true
            - name: tokens
              mountPath: /etc/krmd/tokens
              readOnly: true
      volumes:
        - name: tls
          secret:
            secretName: krmd-tls
            defaultMode: 0440
        - name: tokens
          secret:
            secretName: krmd-tokens
            defaultMode: 0440
