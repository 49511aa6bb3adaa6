{{/* Generated from config/rbac/metrics-reader.yaml by `make chart`. DO NOT EDIT. */}}
# Bind this to whoever scrapes the metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hostfence-metrics-reader
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
