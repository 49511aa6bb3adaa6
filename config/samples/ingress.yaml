# An Ingress that the Tenant in onboarding.yaml may have.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: storefront
  namespace: red-prod
spec:
  rules:
    - host: www.red.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: storefront, port: {number: 80}}
