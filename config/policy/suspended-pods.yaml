# Admits no new Pod in a suspended tenant, whoever asks and whatever its rulesMode. The command line reads the variable `report`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-suspended-pods
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: rules.hostfence.dev/suspended, operator: Exists}
      - {key: stakater.com/tenant, operator: Exists}
    objectSelector: {}
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods]
      operations: [CREATE]
      scope: Namespaced
  variables:
  # The command line passes updates too. The manager has quoted the reason.
  - name: report
    expression: |-
      oldObject != null ? [] : [{
        'field': 'metadata.namespace', 'reason': 'TenantSuspended', 'value': string(namespaceObject.metadata.name),
        'detail': 'tenant ' + strings.quote(namespaceObject.metadata.labels['stakater.com/tenant']) + ' may not add a Pod while it is suspended: ' +
          string(namespaceObject.metadata.?annotations[?'rules.hostfence.dev/suspended'].orValue('"".')) + ' Ask your platform team.'
      }]
  validations:
  - reason: Forbidden
    expression: variables.report.size() == 0
    messageExpression: |-
      variables.report.map(v, v.field + ': ' + v.reason + ': ' + v.detail).join(' ')
    message: "metadata.namespace: TenantSuspended: a suspended tenant may not add a Pod. Ask your platform team."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-suspended-pods
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-suspended-pods
  validationActions: [Deny, Audit]
