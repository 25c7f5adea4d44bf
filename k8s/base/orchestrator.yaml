# service-pod.yaml adds what all the services' pods share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchestrator
  labels: { app.kubernetes.io/component: api }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: orchestrator }
  template:
    metadata:
      labels: { app.kubernetes.io/name: orchestrator, app.kubernetes.io/component: api }
    spec:
      containers:
        - name: service
          image: ktrans-cpu:0.1.0
          args: [serve, orchestrator, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=0.0.0.0:50050"]
          envFrom:
            - configMapRef: { name: ktrans-settings }
            - secretRef: { name: ktrans-cluster }
            - secretRef: { name: ktrans-store }
            - secretRef: { name: ktrans-database }
          env:
            - { name: KTRANS_KEYFRAMES, value: "dns:///keyframes:50051" }
            - { name: KTRANS_OCR, value: "dns:///ocr:50051" }
            - { name: KTRANS_TRANSLATION, value: "dns:///translation:50051" }
            - { name: KTRANS_STYLE, value: "dns:///style:50051" }
            - { name: KTRANS_FUSION, value: "dns:///fusion:50051" }
          resources:
            requests: { cpu: 500m, memory: 512Mi, ephemeral-storage: 20Gi }
            limits: { memory: 4Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: orchestrator
spec:
  selector: { app.kubernetes.io/name: orchestrator }
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: orchestrator
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: orchestrator }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orchestrator
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: orchestrator }
