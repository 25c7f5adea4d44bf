# It holds no secret. docs/deployment.md shows how to make ktrans-cluster, ktrans-database and ktrans-store.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ktrans

resources:
  - namespace.yaml
  - gateway.yaml
  - orchestrator.yaml
  - keyframes.yaml
  - ocr.yaml
  - translation.yaml
  - style.yaml
  - fusion.yaml
  - models.yaml
  - network.yaml

patches:
  - path: service-pod.yaml
    target: { kind: Deployment, labelSelector: "app.kubernetes.io/component in (api, stage)" }

configMapGenerator:
  - name: ktrans-settings
    literals:
      - HF_HUB_OFFLINE=1
      - KTRANS_PRELOAD=["en:zh", "zh:en"]
      - KTRANS_SEGMENTS_AT_ONCE=4
