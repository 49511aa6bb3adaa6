{{/* Generated from config/policy/pool-templates.yaml by `make chart`. DO NOT EDIT. */}}
# In a tenant with one pool, hostfence-rules admits a template that selects none, since the API server may fill it into
# the Pods. Only on OpenShift is that certain. Elsewhere this policy warns, or the Pods could be refused with nobody looking.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-pool-templates
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: stakater.com/tenant, operator: Exists}
      - {key: rules.hostfence.dev/onlyPool, operator: Exists}
    objectSelector: {}
    resourceRules:
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments, statefulsets]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [batch]
      apiVersions: [v1]
      resources: [jobs, cronjobs]
      operations: [CREATE, UPDATE]
      scope: Namespaced
  variables:
  - name: pod
    expression: dyn(object).spec.?jobTemplate.?spec.orValue(dyn(object).spec).template.spec
  - name: podPath
    expression: "request.kind.kind == 'CronJob' ? 'spec.jobTemplate.spec.template.spec' : 'spec.template.spec'"
  - name: terms
    expression: variables.pod.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue(dyn(null))
  - name: pool
    expression: strings.quote(namespaceObject.metadata.labels['rules.hostfence.dev/onlyPool'])
  - name: report
    expression: |-
      'openshift.io/sa.scc.mcs' in namespaceObject.metadata.annotations ||
      !namespaceObject.metadata.annotations[?'scheduler.alpha.kubernetes.io/node-selector'].orValue('').contains('hostfence.dev/pool') ||
      variables.pod.?nodeSelector[?'hostfence.dev/pool'].hasValue() || variables.pod.?runtimeClassName.orValue('') != '' ||
      variables.terms != null && variables.terms.all(term, term.?matchExpressions.orValue([]).exists(e, e.key == 'hostfence.dev/pool' && e.operator == 'In'))
      ? [] : [{
        'field': variables.podPath + '.nodeSelector[hostfence.dev/pool]', 'reason': 'NodeNotAllowed', 'rule': 'nodePools', 'defaultable': 'true',
        'detail': 'its Pods are refused unless the cluster fills in their pool. Add to ' + variables.podPath +
          ': nodeSelector: {hostfence.dev/pool: ' + variables.pool + '}, tolerations: [{key: hostfence.dev/pool, value: ' + variables.pool + '}]'
      }]
  validations:
  - reason: Forbidden
    expression: variables.report.size() == 0
    messageExpression: |-
      variables.report.map(v, v.field + ': ' + v.reason + ': ' + v.detail).join(' ')
    message: Its Pods are refused unless the cluster fills in their pool.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-pool-templates
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-pool-templates
  validationActions: [Warn]
