apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hostfence-copier
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
  - list
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resourceNames:
  - default
  resources:
  - serviceaccounts
  verbs:
  - get
  - create
  - patch
