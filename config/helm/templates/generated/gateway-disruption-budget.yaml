{{/* Generated from config/gateway/disruption-budget.yaml by `make chart`. DO NOT EDIT. */}}
{{- if .Values.gateway.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hostfence-gateway
  namespace: {{ quote .Release.Namespace }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: hostfence
      app.kubernetes.io/component: gateway
{{- end }}
