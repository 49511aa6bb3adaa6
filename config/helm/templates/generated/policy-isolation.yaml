{{/* Generated from config/policy/isolation.yaml by `make chart`. DO NOT EDIT. */}}
# Guards the NetworkPolicy of network.isolate, and hostfence's label on any other.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-isolation
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: stakater.com/tenant, operator: Exists}]
    objectSelector: {}
    resourceRules:
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [networkpolicies]
      operations: [CREATE, UPDATE, DELETE]
      scope: Namespaced
  matchConditions:
  # resourceNames would miss the deletion of a collection, whose request has no name.
  - name: ours
    expression: |-
      [dyn(object), dyn(oldObject)].exists(o, o != null &&
        (o.metadata.?name.orValue('') == 'hostfence-isolation' || o.metadata.?labels[?'hostfence.dev/tenant'].hasValue()))
  variables:
  - name: tenant
    expression: namespaceObject.metadata.labels['stakater.com/tenant']
  validations:
  # Both rights are checked cluster-wide. The second is that of Kubernetes's namespace controller and garbage collector.
  - reason: Forbidden
    expression: |-
      authorizer.group('tenantoperator.stakater.com').resource('tenants').name(variables.tenant).check('update').allowed() ||
      (has(namespaceObject.metadata.deletionTimestamp) || oldObject != null && has(oldObject.metadata.deletionTimestamp)) &&
        authorizer.group('*').resource('*').check('delete').allowed()
    messageExpression: |-
      'metadata.name: IsolationProtected: this NetworkPolicy follows spec.network.isolate of Tenant ' + strings.quote(variables.tenant) +
        ('network.isolate' in namespaceObject.metadata.?annotations[?'rules.hostfence.dev/fromDefaults'].orValue('').split(',') ?
          ', which the HostfenceConfig\'s tenants.defaults sets' : '') +
        '. To admit more traffic, add a NetworkPolicy of another name, without the label hostfence.dev/tenant.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-isolation
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-isolation
  validationActions: [Deny]
