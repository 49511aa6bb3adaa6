# The manager's rights for a Tenant's spec.copies. It reads the sources in its own namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hostfence-copy-sources
  namespace: hostfence-system
rules:
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hostfence-copy-sources
  namespace: hostfence-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: hostfence-copy-sources}
subjects:
- {kind: ServiceAccount, name: hostfence-manager, namespace: hostfence-system}
---
# The manager binds this to itself in each namespace that has copies, and nowhere else.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hostfence-copier
rules:
- apiGroups: [""]
  resources: [secrets, configmaps]
  verbs: [get, list, create, patch, delete]
- apiGroups: [""]
  resources: [serviceaccounts]
  resourceNames: [default]
  verbs: [get, create, patch]
