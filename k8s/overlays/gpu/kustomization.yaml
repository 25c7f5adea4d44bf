# Triton runs the OCR and style networks on one GPU, and translation has another.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ktrans

resources: [../../base, triton.yaml]

patches:
  - path: translation.yaml
  # Its CPU use says nothing about its GPU, and each replica would take one.
  - target: { kind: HorizontalPodAutoscaler, name: translation }
    patch: '[{ "op": "replace", "path": "/spec/maxReplicas", "value": 1 }]'

configMapGenerator:
  - name: ktrans-settings
    behavior: merge
    literals: ["KTRANS_TRITON=dns:///triton:8001"]
