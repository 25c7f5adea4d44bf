apiVersion: batch/v1
kind: Job
metadata:
  name: models
  namespace: ktrans
spec:
  template:
    spec:
      containers:
        - name: fetch
          image: ktrans-paddleocr:0.1.0
          env:
            - name: KTRANS_PADDLEOCR
              valueFrom:
                configMapKeyRef: { name: ktrans-paddleocr, key: KTRANS_PADDLEOCR }
