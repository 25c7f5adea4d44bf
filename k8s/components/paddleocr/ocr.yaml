apiVersion: apps/v1
kind: Deployment
metadata:
  name: ocr
  namespace: ktrans
spec:
  template:
    spec:
      containers:
        - name: service
          image: ktrans-paddleocr:0.1.0
          env:
            - name: KTRANS_PADDLEOCR
              valueFrom:
                configMapKeyRef: { name: ktrans-paddleocr, key: KTRANS_PADDLEOCR }
          volumeMounts:
            - { name: models, mountPath: /models, readOnly: true }
      volumes:
        - { name: models, persistentVolumeClaim: { claimName: models, readOnly: true } }
