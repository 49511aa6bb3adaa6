{{/* Generated from config/rbac/config-reader.yaml by `make chart`. DO NOT EDIT. */}}
# Everybody's `hostfence check --live` judges by the cluster's settings and IngressClasses.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hostfence-config-reader
rules:
- apiGroups: [hostfence.dev]
  resources: [hostfenceconfigs, lastdefaults]
  verbs: [get, list, watch]
- apiGroups: [networking.k8s.io]
  resources: [ingressclasses]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hostfence-config-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hostfence-config-reader}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
