apiVersion: v1
kind: Namespace
metadata:
  name: hostfence-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
