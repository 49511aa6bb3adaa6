apiVersion: hostfence.dev/v1alpha1
kind: HostfenceConfig
metadata: {name: cluster}
spec:
  tenants:
    defaults:
      quota: small
      podSecurity: {level: restricted}
      hostValidationConfig: {allowedDomains: ["{{ TENANT.NAME }}.apps.example.com"]}
      imageRegistries: {allowed: ["ghcr.io/{{ TENANT.NAME }}"]}
      namespaces: {withTenantPrefix: [dev, prod]}
      accessControl:
        owners: {groups: ["{{ TENANT.NAME }}-leads"]}
        bindings: [{groups: [on-call], clusterRole: debugger}]
---
apiVersion: tenantoperator.stakater.com/v1beta1
kind: Quota
metadata: {name: small}
spec:
  limitrange:
    limits: [{type: Container, defaultRequest: {cpu: 10m}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: debugger}
rules: [{apiGroups: [""], resources: [pods/exec], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: bind-debugger}
rules: [{apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], resourceNames: [debugger], verbs: [bind]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: bind-debugger}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: bind-debugger}
subjects: [{kind: ServiceAccount, name: hostfence-manager, namespace: hostfence-system}]
