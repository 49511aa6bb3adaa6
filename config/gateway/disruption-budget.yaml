apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hostfence-gateway
  namespace: hostfence-system
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hostfence
      app.kubernetes.io/component: gateway
