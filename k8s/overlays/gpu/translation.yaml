apiVersion: apps/v1
kind: Deployment
metadata:
  name: translation
spec:
  # There may be no spare GPU for a new pod while the old one runs.
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }
  template:
    spec:
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: service
          image: ktrans-gpu:0.1.0
          env:
            - { name: KTRANS_DEVICE, value: cuda }
          resources:
            limits: { nvidia.com/gpu: 1 }
