apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: semicolon
spec:
  parentRefs: [{name: store}]
  rules:
    - matches: [{path: {value: "/admin;return"}}]
      backendRefs: [{name: store, port: 8080}]
