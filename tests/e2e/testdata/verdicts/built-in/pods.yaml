apiVersion: v1
kind: Pod
metadata:
  name: containers
  namespace: default
  labels: {example.org/tier: web}
  annotations: {Example.org/note: any text}
  finalizers: [example.org/cleanup]
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 0b0e7a52-7d3c-4f5e-9d56-3f1c2a9b8e11}]
spec:
  terminationGracePeriodSeconds: 20
  initContainers:
  - {name: prepare, image: busybox, command: [sh]}
  - {name: sidecar, image: proxy, restartPolicy: Always, startupProbe: {grpc: {port: 9000}}}
  containers:
  - name: web
    image: web:1
    imagePullPolicy: IfNotPresent
    terminationMessagePolicy: FallbackToLogsOnError
    ports:
    - {name: http, containerPort: 8080, hostPort: 8080, protocol: TCP}
    - {containerPort: 53, protocol: UDP}
    livenessProbe:
      httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
      initialDelaySeconds: 1
      successThreshold: 1
      terminationGracePeriodSeconds: 5
    readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 5, timeoutSeconds: 2, successThreshold: 2, failureThreshold: 3}
    lifecycle:
      postStart: {exec: {command: [touch]}}
      preStop: {sleep: {seconds: 5}}
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
    resources:
      requests: {cpu: 100m, memory: 64Mi, example.org/gpu: 1}
      limits: {cpu: 1, memory: 128Mi, example.org/gpu: 1}
      claims: [{name: card}]
  resourceClaims: [{name: card, resourceClaimTemplateName: cards}]
---
apiVersion: v1
kind: Pod
metadata: {generateName: variables-}
spec:
  containers:
  - name: job
    image: job:1
    env:
    - {name: MODE, value: fast}
    - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
    - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
    - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
    - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: log.level, optional: true}}}
    - {name: TOKEN, valueFrom: {secretKeyRef: {name: access, key: token}}}
    envFrom:
    - {prefix: APP_, configMapRef: {name: settings}}
    - secretRef: {name: access}
---
apiVersion: v1
kind: Pod
metadata: {name: security}
spec:
  os: {name: linux}
  serviceAccountName: runner
  hostname: first
  subdomain: all
  hostNetwork: true
  hostPID: true
  shareProcessNamespace: false
  activeDeadlineSeconds: 60
  restartPolicy: Never
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53], searches: [example.org.], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.example.org]}]
  imagePullSecrets: [{name: registry}]
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
  containers:
  - name: agent
    image: agent:1
    ports: [{containerPort: 9100, hostPort: 9100}]
    securityContext:
      runAsUser: 1
      privileged: false
      allowPrivilegeEscalation: false
      procMount: Default
      capabilities: {drop: [ALL]}
      seccompProfile: {type: Localhost, localhostProfile: profiles/agent.json}
      appArmorProfile: {type: Localhost, localhostProfile: agent}
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling}
spec:
  containers: [{name: web, image: "web:1"}]
  nodeSelector: {kubernetes.io/os: linux}
  priorityClassName: high
  preemptionPolicy: Never
  runtimeClassName: sandbox
  schedulingGates: [{name: example.org/quota}]
  readinessGates: [{conditionType: example.org/ready}]
  tolerations:
  - {operator: Exists}
  - {key: dedicated, operator: Equal, value: web, effect: NoExecute, tolerationSeconds: 30}
  topologySpreadConstraints:
  - maxSkew: 1
    minDomains: 2
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    nodeTaintsPolicy: Honor
    labelSelector: {matchLabels: {app: web}}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: disk, operator: Exists}, {key: cores, operator: Gt, values: ["4"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [small]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: zone, operator: In, values: [north]}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          namespaces: [default]
          matchLabelKeys: [revision]
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  serviceAccountName: runner
  containers:
  - name: web
    image: web:1
    securityContext: {privileged: true}
    volumeMounts:
    - {name: scratch, mountPath: /tmp, subPath: web}
    - {name: host, mountPath: /host, mountPropagation: Bidirectional}
    - {name: settings, mountPath: /etc/web, readOnly: true, recursiveReadOnly: Enabled}
    volumeDevices: [{name: disk, devicePath: /dev/disk}]
  volumes:
  - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
  - {name: host, hostPath: {path: /var/run, type: Directory}}
  - {name: disk, persistentVolumeClaim: {claimName: disk}}
  - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: a, path: conf/a, mode: 256}]}}
  - {name: access, secret: {secretName: access, defaultMode: 256}}
  - name: about
    downwardAPI:
      items:
      - {path: labels, fieldRef: {fieldPath: metadata.labels}}
      - {path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}
  - name: together
    projected:
      sources:
      - serviceAccountToken: {path: token, expirationSeconds: 3600}
      - configMap: {name: settings, items: [{key: a, path: a}]}
      - secret: {name: access}
  - name: fresh
    ephemeral:
      volumeClaimTemplate:
        metadata: {labels: {use: cache}}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: remote-volumes}
spec:
  containers: [{name: web, image: "web:1"}]
  volumes:
  - {name: csi, csi: {driver: store.example.org, nodePublishSecretRef: {name: store}}}
  - {name: nfs, nfs: {server: files.example.org, path: /exports}}
  - {name: iscsi, iscsi: {targetPortal: "192.0.2.9:3260", iqn: "iqn.2001-04.org.example:disk", lun: 1, chapAuthSession: true, secretRef: {name: chap}}}
  - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
  - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
  - {name: gce, gcePersistentDisk: {pdName: disk, partition: 1}}
  - {name: azure-disk, azureDisk: {diskName: disk, diskURI: /subscriptions/disk, kind: Managed, cachingMode: None}}
  - {name: azure-file, azureFile: {secretName: azure, shareName: files}}
  - {name: cinder, cinder: {volumeID: disk, secretRef: {name: cinder}}}
  - {name: cephfs, cephfs: {monitors: ["192.0.2.7:6789"]}}
  - {name: rbd, rbd: {monitors: ["192.0.2.7:6789"], image: disk}}
  - {name: gluster, glusterfs: {endpoints: gluster, path: files}}
  - {name: flex, flexVolume: {driver: example/lvm}}
  - {name: flocker, flocker: {datasetName: files}}
  - {name: git, gitRepo: {repository: "https://example.org/a.git", directory: source}}
  - {name: photon, photonPersistentDisk: {pdID: disk}}
  - {name: portworx, portworxVolume: {volumeID: disk}}
  - {name: scaleio, scaleIO: {gateway: "https://example.org", system: main, volumeName: disk, secretRef: {name: scaleio}}}
  - {name: storageos, storageos: {volumeName: disk}}
  - {name: vsphere, vsphereVolume: {volumePath: disk.vmdk}}
