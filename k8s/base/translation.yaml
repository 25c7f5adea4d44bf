# service-pod.yaml adds what all the services' pods share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: translation
  labels: { app.kubernetes.io/component: stage }
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: translation }
  template:
    metadata:
      labels: { app.kubernetes.io/name: translation, app.kubernetes.io/component: stage }
    spec:
      containers:
        - name: service
          image: ktrans-cpu:0.1.0
          args: [serve, translation, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9100", "--probes=0.0.0.0:50050"]
          envFrom:
            - configMapRef: { name: ktrans-settings }
            - secretRef: { name: ktrans-cluster }
            - secretRef: { name: ktrans-store }
            - secretRef: { name: ktrans-llm, optional: true }
          env:
            - { name: KTRANS_CACHE, value: /models/cache }
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
          resources:
            requests: { cpu: 500m, memory: 1Gi, ephemeral-storage: 1Gi }
            limits: { memory: 4Gi }
      volumes:
        - { name: models, persistentVolumeClaim: { claimName: models, readOnly: true } }
---
# Headless, so that the orchestrator sees every pod and spreads its calls over them.
apiVersion: v1
kind: Service
metadata:
  name: translation
spec:
  clusterIP: None
  selector: { app.kubernetes.io/name: translation }
  ports:
    - { name: grpc, port: 50051, appProtocol: kubernetes.io/h2c }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: translation
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: translation }
  minReplicas: 1
  maxReplicas: 4
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: translation
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: translation }
