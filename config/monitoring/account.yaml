# Prometheus scrapes with this token, which can do little but read metrics, instead of its own.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hostfence-metrics-reader
  namespace: hostfence-system
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: hostfence-metrics-reader
  namespace: hostfence-system
  annotations:
    kubernetes.io/service-account.name: hostfence-metrics-reader
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hostfence-metrics-reader
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hostfence-metrics-reader}
subjects:
- {kind: ServiceAccount, name: hostfence-metrics-reader, namespace: hostfence-system}
