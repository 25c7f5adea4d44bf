# service-pod.yaml adds what all the services' pods share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: keyframes
  labels: { app.kubernetes.io/component: stage }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: keyframes }
  template:
    metadata:
      labels: { app.kubernetes.io/name: keyframes, app.kubernetes.io/component: stage }
    spec:
      containers:
        - name: service
          image: ktrans-cpu:0.1.0
          args: [serve, keyframes, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=0.0.0.0:50050"]
          envFrom:
            - configMapRef: { name: ktrans-settings }
            - secretRef: { name: ktrans-cluster }
            - secretRef: { name: ktrans-store }
          resources:
            requests: { cpu: 1, memory: 768Mi, ephemeral-storage: 20Gi }
            limits: { memory: 4Gi }
---
# Headless, so that the orchestrator sees every pod and spreads its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: keyframes
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: keyframes }
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: keyframes
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: keyframes }
  minReplicas: 1
  maxReplicas: 16
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: keyframes
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: keyframes }
