# Guards the Secrets and ConfigMaps of spec.copies, and their label on any other, whatever the Tenant's rulesMode.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-copies
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: stakater.com/tenant, operator: Exists}]
    objectSelector:
      matchExpressions: [{key: hostfence.dev/copy, operator: Exists}]
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [secrets, configmaps]
      operations: [CREATE, UPDATE, DELETE]
      scope: Namespaced
  variables:
  - name: tenant
    expression: namespaceObject.metadata.labels['stakater.com/tenant']
  - name: isCopy
    expression: oldObject != null && oldObject.metadata.?labels[?'hostfence.dev/copy'].hasValue()
  validations:
  # Both rights are checked cluster-wide. The second is that of Kubernetes's namespace controller and garbage collector.
  - reason: Forbidden
    expression: |-
      authorizer.group('tenantoperator.stakater.com').resource('tenants').name(variables.tenant).check('update').allowed() ||
      (has(namespaceObject.metadata.deletionTimestamp) || oldObject != null && has(oldObject.metadata.deletionTimestamp)) &&
        authorizer.group('*').resource('*').check('delete').allowed()
    messageExpression: |-
      variables.isCopy ?
        'metadata.name: CopyProtected: this ' + request.kind.kind + ' follows spec.copies of Tenant ' + strings.quote(variables.tenant) + '. Ask your platform team to change that, or use another name.' :
        'metadata.labels[hostfence.dev/copy]: CopyProtected: objects with this label follow spec.copies of Tenant ' + strings.quote(variables.tenant) + '. Leave the label out.'
  # The manager does not watch the copies, and so would not undo an administrator's edit. It does learn of a deletion.
  - reason: Forbidden
    expression: |-
      request.operation != 'UPDATE' || !variables.isCopy || request.userInfo.username.matches('^system:serviceaccount:[^:]+:hostfence-manager$') ||
      dyn(object).?data.orValue({}) == dyn(oldObject).?data.orValue({}) && dyn(object).?binaryData.orValue({}) == dyn(oldObject).?binaryData.orValue({}) &&
        ['hostfence.dev/copy', 'hostfence.dev/tenant'].all(key, object.metadata.?labels[?key].orValue('') == oldObject.metadata.?labels[?key].orValue(''))
    messageExpression: |-
      'metadata.name: CopyProtected: this ' + request.kind.kind + ' is a copy. Change its source in hostfence\'s namespace, or spec.copies of Tenant ' + strings.quote(variables.tenant) + '.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-copies
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-copies
  validationActions: [Deny]
