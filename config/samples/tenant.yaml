apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata:
  name: tenant-sample
spec:
  hostValidationConfig:
    allowed: [gateway.saap.dev, console.saap.dev, "*.saap.prod"]
    allowedRegex: ^[a-zA-Z0-9-]+\.saap\.dev$
    denyWildcards: false
