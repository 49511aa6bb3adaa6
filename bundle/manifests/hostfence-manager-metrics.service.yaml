apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: manager
    app.kubernetes.io/name: hostfence
  name: hostfence-manager-metrics
spec:
  ports:
  - name: metrics
    port: 8443
    targetPort: metrics
  selector:
    app.kubernetes.io/component: manager
    app.kubernetes.io/name: hostfence
