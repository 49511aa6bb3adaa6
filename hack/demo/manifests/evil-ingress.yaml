apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: evil
spec:
  rules:
    - host: evil.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: web, port: {number: 80}}
