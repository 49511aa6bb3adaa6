{{/* Generated from config/manager/disruption-budget.yaml by `make chart`. DO NOT EDIT. */}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hostfence-manager
  namespace: {{ quote .Release.Namespace }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hostfence
      app.kubernetes.io/component: manager
