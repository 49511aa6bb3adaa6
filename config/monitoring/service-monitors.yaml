# Each replica signs its own certificate for /metrics, so there is no CA to verify it with.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: hostfence-manager
  namespace: hostfence-system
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
  name: hostfence-gateway
  namespace: hostfence-system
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
