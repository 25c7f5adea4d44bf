apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  template:
    metadata:
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "9100" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      # Five seconds for callers to learn that the pod is going, and KTRANS_GRACE_SECONDS for its calls.
      terminationGracePeriodSeconds: 40
      containers:
        - name: service
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: probes, containerPort: 50050 }
            - { name: metrics, containerPort: 9100 }
          # A stage listens only once its models have loaded, which may mean waiting for Triton's engines.
          startupProbe: { grpc: { port: 50050 }, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 360 }
          readinessProbe: { grpc: { port: 50050 }, periodSeconds: 5, timeoutSeconds: 5 }
          livenessProbe: { grpc: { port: 50050 }, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6 }
          lifecycle:
            preStop: { sleep: { seconds: 5 } }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: data, mountPath: /data }
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: data, emptyDir: {} }
