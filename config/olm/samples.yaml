# What OpenShift's console offers when somebody creates an object: one for each kind. The console picks the namespace.
apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata:
  name: red
spec:
  desc: The red team's storefront
  namespaces:
    withTenantPrefix: [dev, prod]
  accessControl:
    owners: {users: [red-lead]}
    editors: {groups: [red-developers]}
  podSecurity: {level: baseline}
  hostValidationConfig:
    allowedDomains: [red.example.com]
---
apiVersion: tenantoperator.stakater.com/v1beta1
kind: Quota
metadata:
  name: small
spec:
  resourcequota:
    hard: {pods: "20", requests.cpu: "4", requests.storage: 50Gi}
  limitrange:
    limits:
    - type: Container
      defaultRequest: {cpu: 100m}
---
apiVersion: hostfence.dev/v1alpha1
kind: RouteService
metadata:
  name: waf
spec:
  url: https://waf.red.example.com/inspect
---
apiVersion: hostfence.dev/v1alpha1
kind: HostfenceConfig
metadata:
  name: cluster
spec:
  hosts:
    ownership: true
---
# hostfence writes these, and the console lists the kind as internal.
apiVersion: hostfence.dev/v1alpha1
kind: HostClaim
metadata:
  name: shop.red.example.com
spec:
  host: shop.red.example.com
  tenant: red
  right: Matched
  since: "2026-01-01T00:00:00Z"
---
# hostfence writes this too.
apiVersion: hostfence.dev/v1alpha1
kind: LastDefaults
metadata:
  name: cluster
spec:
  defaults:
    quota: small
