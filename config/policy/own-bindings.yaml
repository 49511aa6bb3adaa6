# Guards the RoleBindings that a Tenant gives, whatever its rulesMode. The command line reads the variable `report`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-own-bindings
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    # resourceNames would miss the deletion of a collection, whose request has no name.
    resourceRules:
    - apiGroups: [rbac.authorization.k8s.io]
      apiVersions: [v1]
      resources: [rolebindings]
      operations: [CREATE, UPDATE, DELETE]
      scope: Namespaced
  matchConditions:
  # Both rights are checked cluster-wide. The second is that of Kubernetes's namespace controller and garbage collector.
  - name: by-a-member
    expression: |-
      !authorizer.group('rbac.authorization.k8s.io').resource('rolebindings').check('create').allowed() &&
      !authorizer.group('*').resource('*').check('delete').allowed()
  variables:
  - name: name
    expression: "string((oldObject == null ? object : oldObject).metadata.?name.orValue(''))"
  # No new binding gets the prefix. A stored one such as hostfence-ci, which no Tenant gives, stays its author's.
  - name: hasOurName
    expression: |-
      oldObject == null ? variables.name.startsWith('hostfence-') :
      variables.name.matches('^hostfence-((owners|editors|viewers)(-routes)?|self-service|copier|clusterrole-.+)$')
  - name: hasOurLabel
    expression: "[dyn(object), dyn(oldObject)].exists(o, o != null && o.metadata.?labels[?'hostfence.dev/tenant'].hasValue())"
  - name: report
    expression: |-
      variables.hasOurName ? [{
        'field': 'metadata.name', 'reason': 'BindingProtected', 'value': string(variables.name),
        'detail': 'RoleBindings named hostfence-* follow spec.accessControl of the Tenant. Ask your platform team to change that, or use another name.'
      }] : variables.hasOurLabel ? [{
        'field': 'metadata.labels[hostfence.dev/tenant]', 'reason': 'BindingProtected', 'value': '',
        'detail': 'RoleBindings with this label follow spec.accessControl of the Tenant. Ask your platform team to change that, or leave the label out.'
      }] : []
  validations:
  - reason: Forbidden
    expression: variables.report.size() == 0
    messageExpression: |-
      variables.report.map(v, v.field + ': ' + v.reason + ': ' + v.detail).join(' ')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-own-bindings
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-own-bindings
  validationActions: [Deny]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: stakater.com/tenant, operator: Exists}]
    objectSelector: {}
---
# A namespace that has left its tenant has the bindings until the manager, which finds them by their label, revokes them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-own-bindings-outside
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-own-bindings
  validationActions: [Deny]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: stakater.com/tenant, operator: DoesNotExist}]
    objectSelector:
      matchExpressions: [{key: hostfence.dev/tenant, operator: Exists}]
