apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: app1
spec:
  rules:
    - host: app1.saap.dev
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: web, port: {number: 80}}
---
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: app1
spec:
  host: app1.saap.dev
  to: {kind: Service, name: web}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: app1
spec:
  parentRefs:
    - name: public
  hostnames: [app1.saap.dev]
  rules:
    - backendRefs:
        - {name: web, port: 80}
