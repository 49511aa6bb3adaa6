{{/* Generated from config/gateway/account.yaml by `make chart`. DO NOT EDIT. */}}
{{- if .Values.gateway.enabled }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: hostfence-gateway
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hostfence-gateway
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hostfence-gateway}
subjects:
- {kind: ServiceAccount, name: hostfence-gateway, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hostfence-gateway
  namespace: {{ quote .Release.Namespace }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: hostfence-gateway}
subjects:
- {kind: ServiceAccount, name: hostfence-gateway, namespace: {{ quote .Release.Namespace }}}
{{- end }}
