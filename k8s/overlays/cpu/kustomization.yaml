# Each service runs its networks itself, on the CPU.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ktrans

resources: [../../base]

configMapGenerator:
  - name: ktrans-settings
    behavior: merge
    literals: [KTRANS_DEVICE=cpu]
