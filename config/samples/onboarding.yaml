apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata:
  name: red
spec:
  desc: The red team's storefront
  namespaces:
    withTenantPrefix: [dev, prod]
    metadata:
      common:
        labels: {cost-center: retail}
  accessControl:
    owners: {users: [red-lead]}
    editors: {groups: [red-developers]}
    viewers: {groups: [support]}
  hostValidationConfig:
    allowedDomains: [red.example.com]
