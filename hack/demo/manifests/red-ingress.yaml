apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: blog
  namespace: red-prod
spec:
  rules:
    - host: blog.red.example.com
