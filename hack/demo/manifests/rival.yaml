apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata:
  name: rival
spec:
  namespaces:
    withTenantPrefix: [dev]
  hostValidationConfig:
    allowedRegex: ^[a-zA-Z0-9-]+\.saap\.dev$
