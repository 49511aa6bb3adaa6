# Sets every field of Multi-Tenant Operator's v1beta3 Tenant.
apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata:
  name: migrated
spec:
  desc: Written for MTO
  quota: small
  accessControl:
    owners: {users: [owner@example.com], groups: [leads]}
    editors: {users: [editor@example.com], groups: [developers]}
    viewers: {users: [viewer@example.com], groups: [support]}
  hibernation:
    sleepSchedule: 0 20 * * 1-5
    wakeSchedule: 0 8 * * 1-5
  namespaces:
    withTenantPrefix: [dev]
    withoutTenantPrefix: [migrated-tools]
    onDeletePurgeNamespaces: true
    sandboxes: {enabled: true, private: true}
    metadata:
      common: {labels: {cost: a}, annotations: {note: common}}
      sandbox: {labels: {cost: b}, annotations: {note: sandbox}}
      specific:
        - {namespaces: [migrated-dev], labels: {cost: c}, annotations: {note: specific}}
  storageClasses: {allowed: [fast]}
  ingressClasses: {allowed: [nginx]}
  podPriorityClasses: {allowed: []}
  imageRegistries: {allowed: [registry.example.com]}
  serviceAccounts: {denied: [builder]}
  hostValidationConfig:
    allowed: [migrated.example.com]
    allowedRegex: ^[a-z]+\.migrated\.example\.com$
    denyWildcards: true
