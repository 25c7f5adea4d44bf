# service-pod.yaml adds what all the services' pods share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: style
  labels: { app.kubernetes.io/component: stage }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: style }
  template:
    metadata:
      labels: { app.kubernetes.io/name: style, app.kubernetes.io/component: stage }
    spec:
      containers:
        - name: service
          image: ktrans-cpu:0.1.0
          args: [serve, style, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=0.0.0.0:50050"]
          envFrom:
            - configMapRef: { name: ktrans-settings }
            - secretRef: { name: ktrans-cluster }
          resources:
            requests: { cpu: 250m, memory: 512Mi, ephemeral-storage: 1Gi }
            limits: { memory: 3Gi }
---
# Headless, so that the orchestrator sees every pod and spreads its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: style
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: style }
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: style
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: style }
  minReplicas: 1
  maxReplicas: 8
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: style
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: style }
