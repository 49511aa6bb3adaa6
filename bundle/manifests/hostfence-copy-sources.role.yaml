apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hostfence-copy-sources
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
  - list
  - watch
