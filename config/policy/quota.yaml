# Guards the ResourceQuota and the LimitRange of a Quota. It goes by their own label, in any
# namespace: a copy outside the tenants would otherwise be charged to the tenant that it names.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-quota
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions: [{key: hostfence.dev/tenant, operator: Exists}]
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [resourcequotas, resourcequotas/status, limitranges]
      operations: [CREATE, UPDATE, DELETE]
      scope: Namespaced
  matchConditions:
  # The API server's own bookings come with every Pod.
  - name: ours
    expression: "request.userInfo.username != 'system:apiserver' && (oldObject == null ? object : oldObject).metadata.name in ['hostfence-quota', 'hostfence-quota-interim']"
  variables:
  - name: tenants
    expression: |-
      [dyn(oldObject), dyn(object)].filter(o, o != null && o.metadata.?labels[?'hostfence.dev/tenant'].hasValue())
        .map(o, string(o.metadata.labels['hostfence.dev/tenant']))
  validations:
  # Kubernetes empties a namespace by deleting collections, whose requests have no name. terminating.yaml says when it may.
  # Both rights are checked cluster-wide, so no role within a namespace gives them. The first is the quota controller's.
  - reason: Forbidden
    expression: |-
      request.operation == 'DELETE' && request.?name.orValue('') == '' && has(namespaceObject.metadata.deletionTimestamp) ||
      request.?subResource.orValue('') == 'status' && authorizer.group('').resource('resourcequotas').subresource('status').check('update').allowed() ||
      variables.tenants.all(tenant, authorizer.group('tenantoperator.stakater.com').resource('tenants').name(tenant).check('update').allowed())
    messageExpression: |-
      'metadata.name: QuotaProtected: this ' + request.kind.kind + ' follows spec.quota of Tenant ' + strings.quote(variables.tenants[0]) +
        ('quota' in namespaceObject.metadata.?annotations[?'rules.hostfence.dev/fromDefaults'].orValue('').split(',') ?
          ', which the HostfenceConfig\'s tenants.defaults sets' : '') + '. Ask your platform team.'
  # Those that 0.2.0 stored are owned by their Tenant until a manager has seen them. The garbage collector's user differs
  # between clusters, so it is known by its options: kubectl sends no precondition, and the manager no propagation policy.
  - reason: Forbidden
    expression: |-
      request.operation != 'DELETE' || !oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Tenant') ||
      !has(request.options.preconditions) || !has(request.options.propagationPolicy)
    messageExpression: |-
      'metadata.ownerReferences: QuotaProtected: this ' + request.kind.kind + ' stays until its namespace leaves Tenant ' + strings.quote(variables.tenants[0]) + '.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-quota
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-quota
  validationActions: [Deny]
