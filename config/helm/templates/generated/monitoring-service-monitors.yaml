{{/* Generated from config/monitoring/service-monitors.yaml by `make chart`. DO NOT EDIT. */}}
{{- if .Values.monitoring.enabled }}
# Each replica signs its own certificate for /metrics, so there is no CA to verify it with.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- with .Values.monitoring.labels }}
  labels: {{- toYaml . | nindent 4 }}
  {{- end }}
  name: hostfence-manager
  namespace: {{ quote .Release.Namespace }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: hostfence
      app.kubernetes.io/component: manager
  endpoints:
  - port: metrics
    scheme: https
    tlsConfig: {insecureSkipVerify: true}
    authorization:
      credentials: {name: hostfence-metrics-reader, key: token}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- with .Values.monitoring.labels }}
  labels: {{- toYaml . | nindent 4 }}
  {{- end }}
  name: hostfence-gateway
  namespace: {{ quote .Release.Namespace }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: hostfence
      app.kubernetes.io/component: gateway
  endpoints:
  - port: metrics
    scheme: https
    tlsConfig: {insecureSkipVerify: true}
    authorization:
      credentials: {name: hostfence-metrics-reader, key: token}
{{- end }}
