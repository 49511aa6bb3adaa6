apiVersion: v1
kind: Service
metadata:
  name: hostfence-webhook
  namespace: hostfence-system
  labels:
    app.kubernetes.io/name: hostfence
    app.kubernetes.io/component: manager
spec:
  selector:
    app.kubernetes.io/name: hostfence
    app.kubernetes.io/component: manager
  ports:
  - {name: webhook, port: 443, targetPort: webhook}
