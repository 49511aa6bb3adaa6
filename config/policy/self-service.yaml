# Confines the roles of config/rbac/self-service-roles.yaml to the tenant. The webhook judges a new namespace
# that has the tenant label. A check without a namespace passes only for a right across the cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-self-service
  labels: {admissions.enforcer/disabled: "true"}
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      operations: [CREATE, UPDATE, DELETE]
      resources: [namespaces]
      scope: Cluster
  matchConditions:
  - name: through-self-service
    expression: |-
      oldObject != null ? oldObject.metadata.?annotations[?'hostfence.dev/allowed-metadata'].hasValue() :
      authorizer.group('').resource('namespaces').check('create-in-tenant').allowed() &&
      !authorizer.group('').resource('namespaces').check('create-anywhere').allowed()
  variables:
  - name: tenant
    expression: object.metadata.?labels[?'stakater.com/tenant'].orValue('')
  - name: tenants
    expression: authorizer.group('tenantoperator.stakater.com').resource('tenants').name(variables.tenant)
  - name: confined
    expression: request.operation == 'CREATE' && !variables.tenants.check('update').allowed()
  - name: namespaces
    expression: authorizer.group('').resource('namespaces').name(oldObject.metadata.name)
  - name: ownersUpdate
    expression: request.operation == 'UPDATE' && !variables.namespaces.check('update').allowed() && !variables.namespaces.check('patch').allowed()
  - name: refusedKeys
    expression: |-
      [[dyn('labels'), dyn(object.metadata.?labels.orValue({})), dyn(oldObject.metadata.?labels.orValue({}))],
       [dyn('annotations'), dyn(object.metadata.?annotations.orValue({})), dyn(oldObject.metadata.?annotations.orValue({}))]].map(m,
        (m[1].filter(key, !(key in m[2]) || m[1][key] != m[2][key]) + m[2].filter(key, !(key in m[1]))).filter(key,
          !(m[0] == 'annotations' && key in ['hostfence.dev/ttl', 'kubectl.kubernetes.io/last-applied-configuration']) &&
          (key == 'stakater.com/tenant' || key.matches('^([^/]*[.])?hostfence[.]dev/') ||
           !key.matches(oldObject.metadata.annotations['hostfence.dev/allowed-metadata']))
        ).map(key, 'metadata.' + string(m[0]) + '[' + string(key) + ']'))
  # The manager removes a key that managed fields call its own, once the Tenant does not set it. These are the new and the old.
  - name: managersKeys
    expression: |-
      [dyn(object.metadata), dyn(oldObject.metadata)].map(m, m.?managedFields.orValue([]).map(entry,
        entry.?manager.orValue('') == 'hostfence-create' || entry.?manager.orValue('') == 'hostfence' && entry.operation == 'Apply',
        entry.?fieldsV1[?'f:metadata'].orValue({})))
  - name: ttl
    expression: object.metadata.?annotations[?'hostfence.dev/ttl'].orValue('1h')
  - name: ttlWellFormed
    expression: variables.ttl.matches('^([0-9]{1,5}h)?([0-9]{1,5}m)?([0-9]{1,5}s)?$') && variables.ttl.matches('[1-9]')
  - name: maxTTL
    expression: "oldObject == null ? '' : string(oldObject.metadata.annotations[?'hostfence.dev/max-ttl'].orValue(''))"
  - name: fromDefaults
    expression: "oldObject == null ? [''] : string(oldObject.metadata.?annotations[?'rules.hostfence.dev/fromDefaults'].orValue('')).split(',')"
  validations:
  - expression: "!variables.confined || variables.tenant != '' && object.metadata.name.startsWith(variables.tenant + '-')"
    reason: Forbidden
    message: >-
      metadata.name: NamespaceNotAllowed: you may create namespaces only in your tenant. Set the label stakater.com/tenant
      to its name and begin the namespace's name with "<tenant>-", or run `hostfence namespace create`.
  - expression: "!variables.confined || variables.tenants.check('get').allowed()"
    reason: Forbidden
    message: "metadata.labels[stakater.com/tenant]: TenantLabelProtected: you are no owner of that tenant. Name your own."
  - expression: "!variables.ownersUpdate || variables.refusedKeys.all(keys, keys.size() == 0)"
    reason: Forbidden
    message: "metadata: MetadataNotAllowed: owners may change only the keys in spec.namespaces.selfService.allowedMetadata of their Tenant."
    messageExpression: |-
      (variables.refusedKeys[0] + variables.refusedKeys[1])[0] +
      ': MetadataNotAllowed: owners may change only the keys in spec.namespaces.selfService.allowedMetadata of their Tenant. Ask your platform team to extend it.' +
        ('namespaces.selfService.allowedMetadata' in variables.fromDefaults ?
          ' The rule is namespaces.selfService.allowedMetadata in the HostfenceConfig\'s tenants.defaults.' : '')
  - expression: "!variables.ownersUpdate || variables.ttlWellFormed"
    reason: Forbidden
    message: "metadata.annotations[hostfence.dev/ttl]: MetadataNotAllowed: this is not a time to live; write hours, minutes and seconds, such as 72h or 1h30m."
  # A ttl that was stored before the maximum was lowered may stay as it is.
  - expression: |-
      !variables.ownersUpdate || variables.maxTTL == '' || !variables.ttlWellFormed ||
      object.metadata.?annotations[?'hostfence.dev/ttl'] == oldObject.metadata.annotations[?'hostfence.dev/ttl'] ||
      object.metadata.?annotations[?'hostfence.dev/ttl'].hasValue() && duration(variables.ttl) <= duration(variables.maxTTL)
    reason: Forbidden
    messageExpression: |-
      'metadata.annotations[hostfence.dev/ttl]: MetadataNotAllowed: the ttl must be set, and at most ' + variables.maxTTL +
        '. Shorten it, or ask your platform team to raise spec.namespaces.selfService.maxTTL.' +
        ('namespaces.selfService.maxTTL' in variables.fromDefaults ?
          ' The rule is namespaces.selfService.maxTTL in the HostfenceConfig\'s tenants.defaults.' : '')
  - expression: "!variables.ownersUpdate || object.metadata.?finalizers.orValue([]).all(f, f in oldObject.metadata.?finalizers.orValue([]))"
    reason: Forbidden
    message: "metadata.finalizers: MetadataNotAllowed: a finalizer would keep the namespace after its owners have lost access. Remove it."
  - expression: "!variables.confined || object.?spec.?finalizers.orValue([]).all(f, f == 'kubernetes')"
    reason: Forbidden
    message: "spec.finalizers: MetadataNotAllowed: a finalizer would keep the namespace after its owners have lost access. Remove it."
  - expression: |-
      !variables.confined && !variables.ownersUpdate ||
      dyn(object.metadata).?ownerReferences.orValue([]).all(o, oldObject != null && o in dyn(oldObject.metadata).?ownerReferences.orValue([]))
    reason: Forbidden
    message: "metadata.ownerReferences: MetadataNotAllowed: the namespace would be deleted with its owner, even once the Tenant lists it. Remove it, or set a ttl."
  - expression: |-
      !variables.ownersUpdate || variables.managersKeys[0].all(keys, ['f:labels', 'f:annotations'].all(part,
        keys[?part].orValue({}).all(key, variables.managersKeys[1].exists(old, key in old[?part].orValue({})))))
    reason: Forbidden
    message: "metadata.managedFields: MetadataNotAllowed: this field manager is hostfence's own. Use another name."
  - expression: |-
      request.operation != 'DELETE' || oldObject.metadata.annotations[?'hostfence.dev/self-service'].orValue('') != '' ||
      variables.namespaces.check('delete').allowed()
    reason: Forbidden
    message: "NamespaceProtected: this namespace is no longer a self-service one. Ask your platform team to delete it."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-self-service
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-self-service
  validationActions: [Deny]
