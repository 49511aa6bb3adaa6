{{/* Generated from config/policy/quota-share.yaml by `make chart`. DO NOT EDIT. */}}
# Holds a namespace to its share of the budget. The API server books each object in the ResourceQuota's status before it
# admits the object. It has five workers for all such writes in the cluster, so nothing here may wait for a manager.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-quota-share
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: stakater.com/tenant, operator: Exists}]
    objectSelector:
      matchExpressions: [{key: hostfence.dev/tenant, operator: Exists}]
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [resourcequotas/status]
      operations: [UPDATE]
      scope: Namespaced
  matchConditions:
  # The quota controllers' writes only say what exists already. OpenShift's own API server books Routes,
  # Builds and ImageStreams. On a hosted control plane it is system:admin.
  - name: booking
    expression: |-
      request.userInfo.username in ['system:apiserver', 'system:serviceaccount:openshift-apiserver:openshift-apiserver-sa', 'system:admin'] && request.name == 'hostfence-quota'
  # The share is written as "pods=5,requests.cpu=500m". That of a resource which it leaves out is zero.
  - name: past-share
    expression: |-
      object.status.?used.orValue({}).exists(name,
        object.status.used[name] != oldObject.status.?used[?name].orValue('0') &&
        quantity(object.status.used[name]).isGreaterThan(quantity(oldObject.status.?used[?name].orValue('0'))) &&
        ![(',' + oldObject.metadata.?annotations[?'hostfence.dev/lease'].orValue('')).split(',' + name + '=')].exists(parts,
          parts.size() == 2 && [parts[1].split(',')[0]].exists(lease,
            isQuantity(lease) && !quantity(object.status.used[name]).isGreaterThan(quantity(lease)))))
  validations:
  - reason: Forbidden
    expression: "false"
    message: "ShareExceeded: this namespace has used its share of the tenant's budget, and hostfence has not given it more. Retry, and tell your platform team if this lasts."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-quota-share
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-quota-share
  validationActions: [Deny]
