{{/* Generated from config/policy/suspended-members.yaml by `make chart`. DO NOT EDIT. */}}
# In a suspended tenant's namespaces, a right that comes from a RoleBinding only reads. That covers what the manager does not
# take away: a clusterRole of the Tenant, and the bindings that members made, such as those of their ServiceAccounts.
# Controllers and administrators have their rights across the cluster, and keep them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-suspended-members
  labels: {admissions.enforcer/disabled: "true"}
spec:
  # The selector fails for a namespace that is gone. With Fail, nobody could delete what a namespace that was finalized
  # by force has left behind, anywhere in the cluster. The validation cannot fail: an authorizer's error counts as "no".
  failurePolicy: Ignore
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: rules.hostfence.dev/suspended, operator: Exists}
      - {key: stakater.com/tenant, operator: Exists}
    objectSelector: {}
    resourceRules:
    # CONNECT is exec, attach, port-forward and proxy.
    - apiGroups: ["*"]
      apiVersions: ["*"]
      resources: ["*/*"]
      operations: ["*"]
      scope: Namespaced
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces, namespaces/status, namespaces/finalize]
      operations: [UPDATE, DELETE]
      scope: Cluster
  variables:
  - name: metadata
    expression: "request.resource.group == '' && request.resource.resource == 'namespaces' ? dyn(oldObject.metadata) : dyn(namespaceObject.metadata)"
  - name: tenant
    expression: string(variables.metadata.?labels[?'stakater.com/tenant'].orValue(''))
  # Admission is not told the verb. An expression may cost two checks and no more, so each has a variable of its own.
  - name: verbs
    expression: |-
      {'CREATE': ['create'], 'UPDATE': ['update', 'patch'], 'DELETE': ['delete', 'deletecollection'], 'CONNECT': ['create', 'get']}[request.operation]
  - name: mayAnywhere
    expression: |-
      variables.verbs.exists(verb, authorizer.group(request.resource.group).resource(request.resource.resource)
        .subresource(request.?subResource.orValue('')).name(request.?name.orValue('')).check(verb).allowed())
  # The manager is one of these, and has some of its rights only within the tenants' namespaces.
  - name: mayResume
    expression: authorizer.group('tenantoperator.stakater.com').resource('tenants').name(variables.tenant).check('update').allowed()
  validations:
  # A kubelet's rights go by the Pods on its node.
  - reason: Forbidden
    expression: "'system:nodes' in request.userInfo.?groups.orValue([]) || variables.mayAnywhere || variables.mayResume"
    messageExpression: |-
      'TenantSuspended: members of tenant ' + strings.quote(variables.tenant) + ' can only read while it is suspended: ' +
        string(variables.metadata.?annotations[?'rules.hostfence.dev/suspended'].orValue('"".')) + ' Ask your platform team.'
    message: "TenantSuspended: members of a suspended tenant can only read. Ask your platform team."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-suspended-members
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-suspended-members
  validationActions: [Deny, Audit]
