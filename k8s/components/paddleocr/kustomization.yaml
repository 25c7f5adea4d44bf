# Runs OCR on the paddleocr package, on the CPU. Add it to your overlay's `components`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: ocr.yaml
  - path: models.yaml

configMapGenerator:
  - name: ktrans-paddleocr
    namespace: ktrans
    # Or a folder on the model volume.
    literals: [KTRANS_PADDLEOCR=hub]
