{{- if .Values.monitoring.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: hostfence-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {grafana_dashboard: "1"}
data:
  hostfence.json: {{ .Files.Get "dashboard.json" | toJson }}
{{- end }}
