apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata:
  name: green
spec:
  hostValidationConfig:
    allowedDomains: [green.example.com]
  routeServices:
    hairpinning:
      enabled: true
      allowlist: [login.green.example.com]
---
apiVersion: v1
kind: Namespace
metadata:
  name: green-prod
  labels: {stakater.com/tenant: green}
---
apiVersion: hostfence.dev/v1alpha1
kind: RouteService
metadata: {name: waf, namespace: green-prod}
spec:
  url: https://waf.green.example.com/inspect
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop, namespace: green-prod}
spec:
  parentRefs: [{name: public}]
  hostnames: [shop.green.example.com]
  rules:
    - filters:
        - type: ExtensionRef
          extensionRef: {group: hostfence.dev, kind: RouteService, name: waf}
      backendRefs: [{name: shop, port: 8080}]
