{{/* Generated from config/rbac/manager.yaml by `make chart`. DO NOT EDIT. */}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hostfence-manager
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hostfence-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hostfence-manager}
subjects:
- {kind: ServiceAccount, name: hostfence-manager, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hostfence-manager
  namespace: {{ quote .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: hostfence-manager}
subjects:
- {kind: ServiceAccount, name: hostfence-manager, namespace: {{ quote .Release.Namespace }}}
