# A namespace of the Tenant in tenant.yaml, and an Ingress that it may have.
apiVersion: v1
kind: Namespace
metadata:
  name: tenant-sample-dev
  labels: {stakater.com/tenant: tenant-sample}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: console
  namespace: tenant-sample-dev
spec:
  rules:
    - host: console.saap.dev
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: console, port: {number: 80}}
