apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: hostfence
spec:
  controllerName: hostfence.dev/gateway
