apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: evil
spec:
  parentRefs:
    - name: public
  hostnames: [evil.example.com]
  rules:
    - backendRefs:
        - {name: web, port: 80}
