apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hostfence-manager
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: manager
      app.kubernetes.io/name: hostfence
  unhealthyPodEvictionPolicy: AlwaysAllow
