apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hostfence-copy-sources
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: hostfence-copy-sources
subjects:
- kind: ServiceAccount
  name: hostfence-manager
