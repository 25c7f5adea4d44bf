# The only pod that talks to the hub. The others read its volume, and restart until it holds their models.
apiVersion: batch/v1
kind: Job
metadata:
  name: models
spec:
  # A Job cannot be changed, so it must be gone by the next `kubectl apply`.
  ttlSecondsAfterFinished: 60
  template:
    metadata:
      labels: { app.kubernetes.io/name: models }
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: fetch
          image: ktrans-cpu:0.1.0
          args: [fetch]
          envFrom:
            - configMapRef: { name: ktrans-settings }
          env:
            - { name: HF_HUB_OFFLINE, value: "0" }
            - { name: KTRANS_CACHE, value: /models/cache }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: models, mountPath: /models }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: models, persistentVolumeClaim: { claimName: models } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 10Gi }
