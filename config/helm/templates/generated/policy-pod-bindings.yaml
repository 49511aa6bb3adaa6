{{/* Generated from config/policy/pod-bindings.yaml by `make chart`. DO NOT EDIT. */}}
# A Binding puts a Pod on any node, as nodeName does. A scheduler has the right to bind in every namespace, and uses
# the subresource. A manifest that a GitOps controller applies goes to the resource "bindings". The command line reads the variable `report`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-pod-bindings
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: stakater.com/tenant, operator: Exists}
      - {key: rules.hostfence.dev/mode, operator: Exists}
    objectSelector: {}
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [bindings, pods/binding]
      operations: [CREATE]
      scope: Namespaced
  variables:
  - name: report
    expression: |-
      !['rules.hostfence.dev/denyNodeAccess', 'rules.hostfence.dev/nodePools'].exists(rule, namespaceObject.metadata.?annotations[?rule].hasValue()) ? [] : [{
        'field': 'target', 'reason': 'NodeNotAllowed',
        'detail': "only the cluster's schedulers may bind a tenant's Pod to a node. " +
          'To permit it, the Tenant needs spec.podSecurity.level: privileged, and no spec.nodePools.'
      }]
  validations:
  - reason: Forbidden
    expression: |-
      request.userInfo.username == 'system:kube-scheduler' ||
      variables.report.size() == 0 ||
      request.resource.resource == 'pods' && authorizer.group('').resource('pods').subresource('binding').check('create').allowed()
    messageExpression: |-
      variables.report.map(v, v.field + ': ' + v.reason + ': ' + v.detail).join(' ')
    message: "target: NodeNotAllowed: only the cluster's schedulers may bind a tenant's Pod to a node."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-pod-bindings
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-pod-bindings
  validationActions: [Deny, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: rules.hostfence.dev/mode, operator: NotIn, values: [Warn]}]
    objectSelector: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-pod-bindings-warn
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-pod-bindings
  validationActions: [Warn, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchLabels: {rules.hostfence.dev/mode: Warn}
    objectSelector: {}
