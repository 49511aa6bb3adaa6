{{/* Generated from config/manager/metrics-service.yaml by `make chart`. DO NOT EDIT. */}}
apiVersion: v1
kind: Service
metadata:
  name: hostfence-manager-metrics
  namespace: {{ quote .Release.Namespace }}
  labels:
    app.kubernetes.io/name: hostfence
    app.kubernetes.io/component: manager
spec:
  selector:
    app.kubernetes.io/name: hostfence
    app.kubernetes.io/component: manager
  ports:
  - {name: metrics, port: 8443, targetPort: metrics}
