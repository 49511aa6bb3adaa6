apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hostfence-config-reader
rules:
- apiGroups:
  - hostfence.dev
  resources:
  - hostfenceconfigs
  - lastdefaults
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingressclasses
  verbs:
  - get
  - list
  - watch
