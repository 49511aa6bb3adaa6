{{/* Generated from config/policy/bindings.yaml by `make chart`. DO NOT EDIT. */}}
# Judges whom a member's RoleBinding names. People get their access from the Tenant, so that removing them there ends it.
# `hostfence check` and `hostfence audit` run this policy as they do rules.yaml, which describes the variable `report`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-bindings
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: stakater.com/tenant, operator: Exists}]
    objectSelector: {}
    resourceRules:
    - apiGroups: [rbac.authorization.k8s.io]
      apiVersions: [v1]
      resources: [rolebindings]
      operations: [CREATE, UPDATE]
      scope: Namespaced
  matchConditions:
  # A check without a namespace passes only for a right across the cluster, which the manager has too.
  - name: by-a-member
    expression: "!authorizer.group('rbac.authorization.k8s.io').resource('rolebindings').check('create').allowed()"
  variables:
  - name: ownersMayBind
    expression: namespaceObject.metadata.?annotations[?'rules.hostfence.dev/ownersMayBind'].orValue('') == 'true'
  # A subject is written as its kind and name, such as Group/developers.
  - name: subjects
    expression: dyn(object).?subjects.orValue([]).map(s, string(s.kind) + '/' + string(s.name))
  - name: oldSubjects
    expression: "oldObject == null ? [] : dyn(oldObject).?subjects.orValue([]).map(s, string(s.kind) + '/' + string(s.name))"
  # OpenShift adds system:authenticated:oauth to whoever has logged in, and Rancher system:cattle:authenticated.
  - name: everybody
    expression: |-
      ['Group/system:authenticated', 'Group/system:unauthenticated', 'Group/system:serviceaccounts',
       'Group/system:authenticated:oauth', 'Group/system:cattle:authenticated', 'User/system:anonymous']
  - name: refused
    expression: |-
      variables.subjects.filter(s,
        (s in variables.everybody || !variables.ownersMayBind &&
          !s.startsWith('ServiceAccount/') && !s.startsWith('User/system:serviceaccount:') && !s.startsWith('Group/system:serviceaccounts:')) &&
        !(s in dyn(variables.oldSubjects)))
  - name: report
    expression: |-
      variables.refused.map(s, {
        'field': 'subjects[' + string(variables.subjects.indexOf(s)) + ']', 'reason': 'BindingNotAllowed', 'value': string(s.split('/', 2)[1]),
        'detail': 'tenant ' + strings.quote(namespaceObject.metadata.labels['stakater.com/tenant']) + ' may not bind ' + s.split('/', 2)[0] + ' ' +
          [s.split('/', 2)[1]].map(name, strings.quote(name.size() > 200 ? name.substring(0, 200) + '...' : name))[0] +
          (s in variables.everybody ? ', which means everybody. Name a ServiceAccount, or ask your platform team to list it in spec.accessControl of the Tenant.' :
           '. Members bind only ServiceAccounts and their groups. Ask your platform team to list it in spec.accessControl of the Tenant, or to set spec.accessControl.ownersMayBind: true.' +
           ('accessControl.ownersMayBind' in namespaceObject.metadata.?annotations[?'rules.hostfence.dev/fromDefaults'].orValue('').split(',') ?
             ' It is false in the HostfenceConfig\'s tenants.defaults.' : ''))
      })
  validations:
  - reason: Forbidden
    expression: variables.refused.size() == 0
    messageExpression: |-
      variables.refused.size() == 0 ? '' :
      [0, 1, 2, 3].map(i, i < variables.report.size(), variables.report[i]).map(v, v.field + ': ' + v.reason + ': ' + v.detail).join(' ') +
        (variables.report.size() > 4 ? ' And ' + string(variables.report.size() - 4) + ' more.' : '')
    message: "subjects: BindingNotAllowed: members bind only ServiceAccounts and their groups, unless the Tenant sets spec.accessControl.ownersMayBind: true."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-bindings
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-bindings
  validationActions: [Deny, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: rules.hostfence.dev/mode, operator: Exists}
      - {key: rules.hostfence.dev/mode, operator: NotIn, values: [Warn]}
    objectSelector: {}
---
# Until a manager has labelled the namespace, the Tenant's mode is not known. 0.2.0 wrote no label for a Tenant without rules.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-bindings-warn
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-bindings
  validationActions: [Warn, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: rules.hostfence.dev/mode, operator: NotIn, values: [Enforce]}]
    objectSelector: {}
