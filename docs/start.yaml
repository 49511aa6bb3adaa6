apiVersion: hostfence.dev/v1alpha1
kind: HostfenceConfig
metadata: {name: cluster}
spec:
  tenants:
    defaults:
      namespaces: {withTenantPrefix: [dev, prod]}
      accessControl: {owners: {users: ["{{ TENANT.NAME }}-lead"]}}
      hostValidationConfig: {allowedDomains: ["{{ TENANT.NAME }}.example.com"]}
---
apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata: {name: red}
