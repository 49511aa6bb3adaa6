apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: public, namespace: green-prod}
spec:
  gatewayClassName: hostfence
  listeners:
    - {name: shop, hostname: shop.green.example.com, port: 80, protocol: HTTP}
    - name: waf
      hostname: waf.green.example.com
      port: 443
      protocol: HTTPS
      tls: {certificateRefs: [{name: waf}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: waf, namespace: green-prod}
spec:
  parentRefs: [{name: public}]
  hostnames: [waf.green.example.com]
  rules:
    - backendRefs: [{name: waf, port: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: waf, namespace: green-prod}
spec:
  ports: [{port: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: shop, namespace: green-prod}
spec:
  ports: [{port: 8080}]
