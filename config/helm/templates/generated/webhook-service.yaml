{{/* Generated from config/webhook/service.yaml by `make chart`. DO NOT EDIT. */}}
apiVersion: v1
kind: Service
metadata:
  {{- if eq .Values.certificates "openshift" }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: hostfence-webhook-cert
  {{- end }}
  name: hostfence-webhook
  namespace: {{ quote .Release.Namespace }}
  labels:
    app.kubernetes.io/name: hostfence
    app.kubernetes.io/component: manager
spec:
  selector:
    app.kubernetes.io/name: hostfence
    app.kubernetes.io/component: manager
  ports:
  - {name: webhook, port: 443, targetPort: webhook}
