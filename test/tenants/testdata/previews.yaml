apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata: {name: shop}
spec:
  namespaces:
    selfService: {}
  accessControl:
    viewers: {groups: [shop-devs]}
    bindings:
      - {groups: [shop-devs], role: editor, namespaces: [shop-dev, "shop-pr-*"]}
      - {users: ["system:serviceaccount:ci:deployer"], role: owner, namespaces: ["shop-pr-*"]}
      - {groups: [on-call], clusterRole: debugger}
---
apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata: {name: blog}
