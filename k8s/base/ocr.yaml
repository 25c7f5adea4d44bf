# service-pod.yaml adds what all the services' pods share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ocr
  labels: { app.kubernetes.io/component: stage }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: ocr }
  template:
    metadata:
      labels: { app.kubernetes.io/name: ocr, app.kubernetes.io/component: stage }
    spec:
      containers:
        - name: service
          image: ktrans-cpu:0.1.0
          args: [serve, ocr, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=0.0.0.0:50050"]
          envFrom:
            - configMapRef: { name: ktrans-settings }
            - secretRef: { name: ktrans-cluster }
          resources:
            requests: { cpu: 500m, memory: 768Mi, ephemeral-storage: 1Gi }
            limits: { memory: 3Gi }
---
# Headless, so that the orchestrator sees every pod and spreads its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: ocr
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: ocr }
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ocr
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: ocr }
  minReplicas: 1
  maxReplicas: 16
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ocr
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: ocr }
