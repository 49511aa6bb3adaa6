apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: store
spec:
  gatewayClassName: hostfence
  listeners:
    - {name: http, hostname: store.saap.dev, port: 80, protocol: HTTP}
    - name: https
      hostname: store.saap.dev
      port: 443
      protocol: HTTPS
      tls:
        certificateRefs: [{name: store}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: store
spec:
  parentRefs: [{name: store}]
  rules:
    - matches: [{path: {value: /cart}}]
      backendRefs: [{name: store, port: 8080}]
