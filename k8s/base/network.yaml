# Nothing comes or goes but DNS, scrapes, and what the other policies allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { ktrans/monitoring: "true" }
      ports: [{ port: metrics }]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: orchestrator
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: orchestrator }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { ktrans/client: "true" }
        - podSelector:
            matchLabels: { app.kubernetes.io/name: gateway }
      ports: [{ port: 50051 }]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: stage }
      ports: [{ port: 50051 }]
    - ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: stages
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: stage }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: orchestrator }
      ports: [{ port: 50051 }]
---
# S3 on its usual ports, the hub, and chat servers. Add `to` once you know their addresses.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: outside
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/name, operator: In, values: [orchestrator, keyframes, translation, fusion, models] }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 443 }, { port: 8333 }, { port: 9000 }]
