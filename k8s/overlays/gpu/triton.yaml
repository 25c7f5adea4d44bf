apiVersion: apps/v1
kind: Deployment
metadata:
  name: triton
spec:
  # There may be no spare GPU for a new pod while the old one runs.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: triton }
  template:
    metadata:
      labels: { app.kubernetes.io/name: triton }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8002" }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      # The weights come out of the services' own image, so that the two always match.
      initContainers:
        - name: repository
          image: ktrans-cpu:0.1.0
          command: [python, -m, ktrans.inference.repository, /models/repository]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 512Mi }
          volumeMounts:
            - { name: models, mountPath: /models }
      containers:
        - name: triton
          image: nvcr.io/nvidia/tritonserver:24.10-py3
          command: [tritonserver, --model-repository=/models/repository, --grpc-max-connection-age=60000]
          env:
            - { name: HOME, value: /tmp }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          ports:
            - { name: http, containerPort: 8000 }
            - { name: grpc, containerPort: 8001 }
            - { name: metrics, containerPort: 8002 }
          # TensorRT builds its engines before the server is ready.
          startupProbe: { httpGet: { path: /v2/health/ready, port: http }, periodSeconds: 10, failureThreshold: 180 }
          readinessProbe: { httpGet: { path: /v2/health/ready, port: http }, timeoutSeconds: 5 }
          livenessProbe: { httpGet: { path: /v2/health/live, port: http }, periodSeconds: 20, timeoutSeconds: 10 }
          resources:
            requests: { cpu: 2, memory: 8Gi }
            limits: { memory: 16Gi, nvidia.com/gpu: 1 }
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: models, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: triton
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: triton }
  ports:
    - { name: grpc, port: 8001, appProtocol: kubernetes.io/h2c }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: triton
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: triton }
---
# Triton asks for no secret, so this is all that guards it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: triton
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: triton }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/name, operator: In, values: [ocr, style] }
      ports: [{ port: 8001 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-triton
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [ocr, style] }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: triton }
      ports: [{ port: 8001 }]
