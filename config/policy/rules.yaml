# Judges a tenant's objects by the rules that the manager has written on their namespace, as annotations.
# `hostfence check` and `hostfence audit` run this same policy: they read its resources and its variable `report`.
#
# Start at the variable `violations`, near the end, which adds up what each rule finds. A violation is a map of:
#   field        the path of the field, such as spec.containers[0].image
#   reason       the reason, such as RegistryNotAllowed. It needs an entry in the variable `fields`, or `rule`.
#   value        the refused value, or '' if the field is unset
#   allowed      what the tenant may use
#   defaultable  'true' if the API server may fill in the unset field before it judges. Optional.
#   permit       the line of the Tenant that would permit it, for a rule that holds unless the Tenant says so. Optional.
#   rule         the field of the Tenant's spec, if it is not the one that `fields` has for the reason. Optional.
#   fix          a last sentence that says what to write. Optional.
#
# An update is judged on what it adds. The command line also passes parts of objects, with no defaults filled in.
#
# Keep to the CEL of Kubernetes 1.30, which is all that a 1.31 API server accepts in a new policy.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: hostfence-rules
  # Without this label AKS adds terms to namespace selectors.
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
    # A write of status can change annotations, and so a legacy class.
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods, pods/ephemeralcontainers, replicationcontrollers, services, persistentvolumeclaims, persistentvolumeclaims/status]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments, statefulsets, daemonsets, replicasets]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [batch]
      apiVersions: [v1]
      resources: [jobs, cronjobs]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [ingresses, ingresses/status]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [gateways]
      operations: [CREATE, UPDATE]
      scope: Namespaced
  variables:
  # A list is written as in: "standard", "fast", "". A rule that is absent allows everything.
  - name: rules
    expression: namespaceObject.metadata.?annotations.orValue({})
  - name: spec
    expression: dyn(object).?spec.orValue({})
  - name: labels
    expression: dyn(object).?metadata.?labels.orValue({})
  # What a platform's controller made may have been exempt. So an update that gives it another use is judged as a new object.
  - name: isNew
    expression: |-
      oldObject == null || request.kind.kind in ['Pod', 'Service', 'Ingress'] &&
      ['acme.cert-manager.io/http01-solver', 'openshift.io/build.name', 'openshift.io/deployer-pod-for.name'].exists(label,
        dyn(oldObject).?metadata.?labels[?label].hasValue() && (!(label in variables.labels) ||
          (request.kind.kind != 'Pod' ? object.spec != oldObject.spec :
           ['containers', 'initContainers', 'ephemeralContainers'].exists(list,
             object.spec[?list].orValue([]).map(c, c.?image.orValue('')) != oldObject.spec[?list].orValue([]).map(c, c.?image.orValue(''))))))
  - name: oldSpec
    expression: "variables.isNew ? dyn({}) : dyn(oldObject).?spec.orValue({})"

  # The spec of the Pod, or of the object's template for one. It is null for an object that has neither.
  - name: pod
    expression: |-
      request.kind.kind == 'Pod' ? object.spec : variables.spec.?jobTemplate.?spec.orValue(variables.spec).?template.?spec.orValue(null)
  - name: oldPod
    expression: |-
      request.kind.kind == 'Pod' ? variables.oldSpec : variables.oldSpec.?jobTemplate.?spec.orValue(variables.oldSpec).?template.?spec.orValue({})
  - name: podPath
    expression: |-
      request.kind.kind == 'Pod' ? 'spec' : has(variables.spec.jobTemplate) ? 'spec.jobTemplate.spec.template.spec' : 'spec.template.spec'
  - name: imageAndEphemeralVolumes
    expression: variables.pod.?volumes.orValue([]).filter(v, has(v.image) || has(v.ephemeral))
  - name: containers
    expression: |-
      (variables.pod.containers == null ? [] : variables.pod.containers) +
      variables.pod.?initContainers.orValue([]) + variables.pod.?ephemeralContainers.orValue([])
  - name: oldContainers
    expression: |-
      variables.oldPod.?containers.orValue([]) + variables.oldPod.?initContainers.orValue([]) + variables.oldPod.?ephemeralContainers.orValue([])
  - name: containersWithPaths
    expression: |-
      variables.containers.map(c, {
        'container': dyn(c),
        'path': dyn(['containers', 'initContainers', 'ephemeralContainers']
          .filter(list, variables.pod[?list].orValue(null) != null && c in variables.pod[list])
          .map(list, variables.podPath + '.' + list + '[' + string(variables.pod[list].indexOf(c)) + ']')[0])
      })

  # imageRegistries, and the setting rules.platformImages
  - name: registries
    expression: |-
      (variables.rules['rules.hostfence.dev/imageRegistries'] + variables.rules[?'rules.hostfence.dev/platformImages'].orValue('')).findAll('[^", ]+')
  # The containers and image volumes whose image the list does not allow. A blank image is a template's placeholder.
  # The first test settles most images. The last spells the name out: nginx:1 is docker.io/library/nginx.
  - name: refusedImageUses
    expression: |-
      (variables.imageAndEphemeralVolumes == [] ? variables.containers :
       variables.containers + variables.imageAndEphemeralVolumes.map(v, has(v.image), {'image': v.image.?reference.orValue('')}))
        .filter(use, has(use.image) && (use.image.contains('/.') || !(
          variables.registries.exists(entry, use.image.startsWith(entry + '/')) ||
          use.image.trim() == '' ||
          [use.image.matches('^(localhost|[^/]*[.:A-Z][^/]*)/')].exists(hasRegistry,
            !hasRegistry && variables.rules['rules.hostfence.dev/imageRegistries'].contains('""') ||
            [(hasRegistry ? string(use.image) : 'docker.io/' + use.image).find('^[^/]*/[^:@]*')]
              .map(name, name.startsWith('index.docker.io/') ? name.substring(6) : name)
              .map(name, name.matches('^docker[.]io/[^/]*$') ? 'docker.io/library/' + name.substring(10) : name)
              .exists(name, variables.registries.exists(entry, (name + '/').startsWith(entry + '/')))))))
  - name: oldImages
    expression: |-
      variables.oldContainers.map(c, c.?image.orValue('')) + variables.oldPod.?volumes.orValue([]).map(v, v.?image.?reference.orValue(''))
  - name: addedRefusedImages
    expression: variables.refusedImageUses.map(use, !(use.image in variables.oldImages), string(use.image))
  - name: imageViolations
    expression: |-
      variables.addedRefusedImages.size() == 0 ? [] :
      (variables.containersWithPaths.map(c, {'field': string(c.path) + '.image', 'image': string(c.container.?image.orValue(''))}) +
       variables.imageAndEphemeralVolumes.map(v, has(v.image), {
         'field': variables.podPath + '.volumes[' + string(variables.pod.volumes.indexOf(v)) + '].image.reference',
         'image': string(v.image.?reference.orValue(''))
       })
      ).map(use, use.image in variables.addedRefusedImages, {
        'field': use.field, 'reason': 'RegistryNotAllowed', 'value': use.image,
        'allowed': string(variables.rules['rules.hostfence.dev/imageRegistries'])
      })

  # podPriorityClasses. A template without a class may get the cluster's default, so only its Pods are judged.
  - name: priorityViolations
    expression: |-
      [string(variables.pod.?priorityClassName.orValue(''))].map(class,
        (class != '' || request.kind.kind == 'Pod') && (variables.isNew || class != variables.oldPod.?priorityClassName.orValue('')), {
          'field': variables.podPath + '.priorityClassName', 'reason': 'PriorityClassNotAllowed', 'value': class,
          'allowed': string(variables.rules['rules.hostfence.dev/podPriorityClasses']), 'defaultable': string(class == '')
        })

  # Without podPriorityClasses, only Kubernetes's own classes are refused. Their Pods evict every other.
  - name: systemPriorityViolations
    expression: |-
      [string(variables.pod.priorityClassName)].map(class, class != variables.oldPod.?priorityClassName.orValue(''), {
        'field': variables.podPath + '.priorityClassName', 'reason': 'PriorityClassNotAllowed', 'value': class,
        'allowed': 'a class that does not begin with "system-"', 'permit': 'spec.podPriorityClasses.allowed: ["", ' + strings.quote(class) + ']'
      })

  # denyNodeAccess. A stored Pod has its nodeName from the scheduler. Kubernetes adds only tolerations of node.kubernetes.io/,
  # and places a DaemonSet's Pods by affinity.
  - name: nodeUses
    expression: |-
      [string(variables.pod.?nodeName.orValue(''))].map(node,
        node != '' && (oldObject == null || request.kind.kind != 'Pod' && node != variables.oldPod.?nodeName.orValue('')),
        {'field': variables.podPath + '.nodeName', 'value': node, 'allowed': 'a nodeSelector or an affinity'}) +
      variables.pod.?tolerations.orValue([]).map(t,
        t.?key.orValue('').matches('^(node-role[.]kubernetes[.]io/(control-plane|controlplane|master|etcd))?$') &&
        !variables.oldPod.?tolerations.orValue([]).exists(old,
          old.?key == t.?key && old.?operator.orValue('Equal') == t.?operator.orValue('Equal') && old.?value == t.?value && old.?effect == t.?effect), {
          'field': variables.podPath + '.tolerations[' + string(variables.pod.tolerations.indexOf(t)) + '].key', 'value': string(t.?key.orValue('')),
          'allowed': 'the key of a taint that is not the control plane\'s'
        })
  # The scheduler also keeps away from a Pod whatever its required anti-affinity matches. So one that reaches
  # other namespaces could close a node, or a whole zone, to their Pods. Of each term, the first fault is reported.
  - name: nodeViolations
    expression: |-
      !('rules.hostfence.dev/denyNodeAccess' in variables.rules) ? [] : (variables.nodeUses +
        variables.pod.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]).map(term,
          !(term in variables.oldPod.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])),
          (term.?namespaces.orValue([]).map(name, name != namespaceObject.metadata.name,
             {'field': 'namespaces', 'value': string(name), 'allowed': 'its own namespace, or a namespaceSelector for its tenant'}) +
           [string(term.?namespaceSelector.?matchLabels[?'stakater.com/tenant'].orValue(''))].map(tenant,
             has(term.namespaceSelector) && tenant != namespaceObject.metadata.labels['stakater.com/tenant'], {
               'field': 'namespaceSelector.matchLabels[stakater.com/tenant]', 'value': tenant,
               'allowed': strings.quote(namespaceObject.metadata.labels['stakater.com/tenant'])
             })
          ).map(use, {
            'field': variables.podPath + '.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[' +
              string(variables.pod.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.indexOf(term)) + '].' + use.field,
            'value': use.value, 'allowed': use.allowed
          })
        ).map(uses, uses.size() > 0, uses[0])
      ).map(use, {
        'field': use.field, 'reason': 'NodeNotAllowed', 'value': use.value, 'allowed': use.allowed, 'permit': 'spec.podSecurity.level: privileged'
      })

  # nodePools. The entries keep their quotes. Without the rule a tenant has only "", the common nodes.
  - name: pools
    expression: variables.rules[?'rules.hostfence.dev/nodePools'].orValue('""').split(', ')
  # Each of the next three is a pair: for the object, and for the one that it replaces.
  - name: selectedPool
    expression: |-
      [dyn(variables.pod), dyn(variables.oldPod)].map(pod, pod.?nodeSelector[?'hostfence.dev/pool'].orValue(dyn(null)))
  - name: nodeTerms
    expression: |-
      [dyn(variables.pod), dyn(variables.oldPod)]
        .map(pod, pod.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue(dyn(null)))
        .map(terms, terms == null ? [] : terms)
  # Terms are alternatives, so each must name the pool. A DaemonSet's controller replaces them all with one node's name.
  - name: selectsPool
    expression: |-
      [0, 1].map(i, variables.selectedPool[i] != null ||
        request.kind.kind != 'DaemonSet' && variables.nodeTerms[i].size() > 0 && variables.nodeTerms[i].all(term,
          term.?matchExpressions.orValue([]).exists(e,
            e.key == 'hostfence.dev/pool' && (e.operator == 'In' || e.operator == 'DoesNotExist' && '""' in variables.pools))))
  # What names another's pool, or an operator that reaches every pool. NotIn only avoids nodes. Of each term, the first is reported.
  - name: refusedPoolUses
    expression: |-
      [variables.selectedPool[0]].map(pool, pool != null && pool != variables.selectedPool[1] && !(strings.quote(pool) in variables.pools),
        {'field': '.nodeSelector[hostfence.dev/pool]', 'value': string(pool)}) +
      variables.nodeTerms[0].map(term,
        term.?matchExpressions.orValue([]).map(e, e.key == 'hostfence.dev/pool' && !(e.operator in ['NotIn', 'DoesNotExist']),
          (e.operator == 'In' ? e.?values.orValue([]).filter(pool, !(strings.quote(pool) in variables.pools)) : [e.operator]).map(value,
            !variables.nodeTerms[1].exists(old, old.?matchExpressions.orValue([]).exists(o,
              o.key == e.key && o.operator == e.operator && (e.operator != 'In' || value in o.?values.orValue([])))), {
              'field': '.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[' +
                string(variables.nodeTerms[0].indexOf(term)) + '].matchExpressions[' + string(term.matchExpressions.indexOf(e)) +
                (e.operator == 'In' ? '].values' : '].operator'),
              'value': string(value), 'operator': 'In'
            })
        ).map(uses, uses.size() > 0, uses[0])
      ).map(uses, uses.size() > 0, uses[0]) +
      variables.pod.?tolerations.orValue([]).map(t,
        t.?key.orValue('') == 'hostfence.dev/pool' &&
        (t.?operator.orValue('Equal') != 'Equal' || !(strings.quote(t.?value.orValue('')) in variables.pools)) &&
        !variables.oldPod.?tolerations.orValue([]).exists(old,
          old.?key == t.?key && old.?operator.orValue('Equal') == t.?operator.orValue('Equal') && old.?value == t.?value && old.?effect == t.?effect), {
          'field': '.tolerations[' + string(variables.pod.tolerations.indexOf(t)) + (t.?operator.orValue('Equal') == 'Equal' ? '].value' : '].operator'),
          'value': string(t.?operator.orValue('Equal') == 'Equal' ? t.?value.orValue('') : t.operator), 'operator': 'Equal'
        })
  - name: otherPoolViolations
    expression: |-
      variables.refusedPoolUses.map(use, {
        'field': variables.podPath + use.field, 'reason': 'NodeNotAllowed', 'rule': 'nodePools', 'value': use.value,
        'allowed': use.field.endsWith('.operator') ? use.operator + ', with a pool of its own' :
          variables.pools == ['""'] ? 'only the common nodes' : variables.pools.join(', ')
      })
  # A RuntimeClass, or an annotation of the namespace, may complete each Pod, so only those are judged. Neither helps
  # a DaemonSet, whose controller picks the nodes from the template.
  - name: poolMayBeFilledIn
    expression: |-
      request.kind.kind != 'DaemonSet' && (variables.pod.?runtimeClassName.orValue('') != '' ||
        variables.rules[?'scheduler.alpha.kubernetes.io/node-selector'].or(variables.rules[?'openshift.io/node-selector'])
          .orValue('').contains('hostfence.dev/pool'))
  # The level privileged permits nodeName and a toleration without a key, which pass any taint. With nodePools, such a Pod
  # must select its pool, which the kubelet checks too.
  - name: noPoolViolations
    expression: |-
      !('rules.hostfence.dev/nodePools' in variables.rules) || variables.selectsPool[0] || request.kind.kind != 'Pod' && variables.poolMayBeFilledIn ? [] :
      (!('""' in variables.pools) && (variables.isNew || variables.selectsPool[1]) ? [{
        'field': variables.podPath + '.nodeSelector[hostfence.dev/pool]', 'reason': 'NodeNotAllowed', 'rule': 'nodePools', 'value': '',
        'allowed': variables.pools.join(', '), 'defaultable': string(variables.poolMayBeFilledIn),
        'fix': variables.pools[0] == '' ? '' : 'Add to ' + variables.podPath + ': nodeSelector: {hostfence.dev/pool: ' + variables.pools[0] +
          '}, tolerations: [{key: hostfence.dev/pool, value: ' + variables.pools[0] + '}]'
      }] : []) +
      ('rules.hostfence.dev/denyNodeAccess' in variables.rules ? [] : variables.nodeUses.map(use, use.field.endsWith('.nodeName') || use.value == '', {
        'field': use.field, 'reason': 'NodeNotAllowed', 'rule': 'nodePools', 'value': use.value,
        'allowed': 'that only in a Pod that selects one of its pools', 'defaultable': string(variables.poolMayBeFilledIn)
      }))

  # runtimeClasses. Kubernetes has no default class, so a template without one is judged too.
  - name: runtimeViolations
    expression: |-
      [string(variables.pod.?runtimeClassName.orValue(''))].map(class, variables.isNew || class != variables.oldPod.?runtimeClassName.orValue(''), {
        'field': variables.podPath + '.runtimeClassName', 'reason': 'RuntimeClassNotAllowed', 'value': class,
        'allowed': string(variables.rules['rules.hostfence.dev/runtimeClasses'])
      })

  # serviceAccounts. An empty list stands for one that was too long to write, and denies every account.
  - name: accountViolations
    expression: |-
      [string(variables.pod.?serviceAccountName.or(variables.pod.?serviceAccount).orValue('default'))].map(account,
        variables.isNew || account != variables.oldPod.?serviceAccountName.orValue('default'), {
          'field': variables.podPath + '.serviceAccountName', 'reason': 'ServiceAccountDenied', 'value': account,
          'allowed': variables.rules['rules.hostfence.dev/serviceAccounts'] == '' ? '' :
            'any but ' + variables.rules['rules.hostfence.dev/serviceAccounts']
        })

  # denyHostPorts. hostNetwork takes every port, so the ports are then not looked at. Of a container's ports, the first is reported.
  - name: hostPortViolations
    expression: |-
      (has(variables.pod.hostNetwork) ? (has(variables.oldPod.hostNetwork) ? [] : [{'field': variables.podPath + '.hostNetwork', 'value': 'true'}]) :
       variables.containersWithPaths.map(c, c.container.?ports.orValue([]).map(p,
         has(p.hostPort) && !variables.oldContainers.exists(old, old.?ports.orValue([]).exists(o, o.?hostPort.orValue(0) == p.hostPort)),
         {'field': string(c.path) + '.ports[' + string(c.container.ports.indexOf(p)) + '].hostPort', 'value': string(p.hostPort)}
       )).map(ports, ports.size() > 0, ports[0])
      ).map(use, {'field': use.field, 'reason': 'HostPortDenied', 'value': use.value, 'allowed': 'a containerPort behind a Service'})

  # storageClasses, ingressClasses and gatewayClasses: the class of the object itself, or those of a workload's claim templates.
  - name: classRule
    expression: |-
      request.kind.kind == 'Ingress' ? {
        'key': 'rules.hostfence.dev/ingressClasses', 'reason': 'IngressClassNotAllowed',
        'field': 'ingressClassName', 'annotation': 'kubernetes.io/ingress.class'
      } : request.kind.kind == 'Gateway' ? {
        'key': 'rules.hostfence.dev/gatewayClasses', 'reason': 'GatewayClassNotAllowed',
        'field': 'gatewayClassName', 'annotation': ''
      } : {
        'key': 'rules.hostfence.dev/storageClasses', 'reason': 'StorageClassNotAllowed',
        'field': 'storageClassName', 'annotation': 'volume.beta.kubernetes.io/storage-class'
      }
  - name: objectsWithClass
    expression: |-
      variables.pod == null ? [{'path': dyn(''), 'object': dyn(object)}] :
      variables.imageAndEphemeralVolumes.map(v, has(v.ephemeral), {
        'path': dyn(variables.podPath + '.volumes[' + string(variables.pod.volumes.indexOf(v)) + '].ephemeral.volumeClaimTemplate.'),
        'object': dyn(v.ephemeral.?volumeClaimTemplate.orValue({}))
      }) + variables.spec.?volumeClaimTemplates.orValue([]).map(t, {
        'path': dyn('spec.volumeClaimTemplates[' + string(variables.spec.volumeClaimTemplates.indexOf(t)) + '].'),
        'object': dyn(t)
      })
  - name: oldObjectsWithClass
    expression: |-
      variables.isNew ? [] : variables.pod == null ? [dyn(oldObject)] :
      variables.oldPod.?volumes.orValue([]).map(v, has(v.ephemeral), dyn(v.ephemeral.?volumeClaimTemplate.orValue({}))) +
        variables.oldSpec.?volumeClaimTemplates.orValue([])
  - name: namedClasses
    expression: |-
      variables.objectsWithClass.map(o, o.object.?spec[?variables.classRule.field].hasValue(), {
        'field': string(o.path) + 'spec.' + variables.classRule.field,
        'class': string(o.object.spec[variables.classRule.field])
      }) + variables.objectsWithClass.map(o, o.object.?metadata.?annotations[?variables.classRule.annotation].hasValue(), {
        'field': string(o.path) + 'metadata.annotations[' + variables.classRule.annotation + ']',
        'class': string(o.object.metadata.annotations[variables.classRule.annotation])
      })
  - name: oldClasses
    expression: |-
      variables.oldObjectsWithClass.map(o, o.?spec[?variables.classRule.field].hasValue(), string(o.spec[variables.classRule.field])) +
      variables.oldObjectsWithClass.map(o, o.?metadata.?annotations[?variables.classRule.annotation].hasValue(),
        string(o.metadata.annotations[variables.classRule.annotation]))
  # An object without a class is judged as "", since any default has been filled in by now. A template without one is not judged.
  - name: classViolations
    expression: |-
      !(variables.classRule.key in variables.rules) ? [] :
      (variables.namedClasses.size() > 0 || variables.pod != null ? variables.namedClasses :
       variables.isNew || variables.oldClasses.size() > 0 ? [{'field': 'spec.' + variables.classRule.field, 'class': ''}] : []
      ).map(use, !(strings.quote(use.class) in variables.rules[variables.classRule.key].split(', ')) && !(use.class in variables.oldClasses), {
        'field': use.field, 'reason': variables.classRule.reason, 'value': use.class,
        'allowed': string(variables.rules[variables.classRule.key]), 'defaultable': string(variables.namedClasses.size() == 0)
      })

  # denyNodePorts. The two numbers are how many node ports the Service takes, and how many it took.
  - name: nodePorts
    expression: |-
      [variables.spec, variables.oldSpec].map(spec, spec.?ports.orValue([]).filter(p,
        spec.?type.orValue('') == 'NodePort' ||
        spec.?type.orValue('') == 'LoadBalancer' && (spec.?allocateLoadBalancerNodePorts.orValue(true) || has(p.nodePort))).size())
  - name: nodePortViolations
    expression: |-
      !('rules.hostfence.dev/denyNodePorts' in variables.rules) || variables.nodePorts[0] <= variables.nodePorts[1] ? [] :
      [{
        'field': 'spec.type', 'reason': 'NodePortDenied', 'value': string(variables.spec.type),
        'allowed': 'ClusterIP, or LoadBalancer with allocateLoadBalancerNodePorts: false and no nodePort'
      }]
  # The node port of cert-manager's solver leads to every Pod with this label.
  - name: solverLabelViolations
    expression: |-
      request.kind.kind == 'Pod' && ['acme.cert-manager.io/http01-solver', 'acme.cert-manager.io/http-domain', 'acme.cert-manager.io/http-token'].exists(label,
        variables.isNew || dyn(oldObject).?metadata.?labels[?label] != variables.labels[?label]) ? [{
        'field': 'metadata.labels[acme.cert-manager.io/http01-solver]', 'reason': 'NodePortDenied',
        'value': string(variables.labels['acme.cert-manager.io/http01-solver']), 'allowed': 'a Pod without the label of cert-manager\'s solver'
      }] : []

  # denyLoadBalancers and denyExternalNames
  - name: serviceTypeViolations
    expression: |-
      [string(variables.spec.?type.orValue(''))].map(serviceType,
        'rules.hostfence.dev/deny' + serviceType + 's' in variables.rules && serviceType in ['LoadBalancer', 'ExternalName'] &&
        serviceType != variables.oldSpec.?type.orValue(''), {
          'field': 'spec.type', 'reason': 'ServiceTypeDenied', 'rule': 'network.deny' + serviceType + 's', 'value': serviceType,
          'allowed': serviceType == 'LoadBalancer' ? 'ClusterIP behind a route' : 'a Service of another type'
        })

  # denyExternalIPs
  - name: externalIPViolations
    expression: |-
      !('rules.hostfence.dev/denyExternalIPs' in variables.rules) ? [] :
      variables.spec.?externalIPs.orValue([]).map(address, !(address in variables.oldSpec.?externalIPs.orValue([])), {
        'field': 'spec.externalIPs[' + string(variables.spec.externalIPs.indexOf(address)) + ']', 'reason': 'ExternalIPDenied',
        'value': string(address), 'allowed': 'a Service without externalIPs', 'permit': 'spec.network.denyExternalIPs: false'
      })

  # Every Pod pays for each variable that is read here. So a rule on Pods has two halves: here, the test for a value
  # that it refuses; in its ...Violations, read only then, the exceptions, the field's path and the reason.
  - name: violations
    expression: |-
      variables.pod != null ?
        ('rules.hostfence.dev/imageRegistries' in variables.rules && variables.refusedImageUses != [] ? variables.imageViolations : []) +
        ('rules.hostfence.dev/storageClasses' in variables.rules &&
          (has(object.spec.volumeClaimTemplates) || variables.imageAndEphemeralVolumes != []) ? variables.classViolations : []) +
        ('rules.hostfence.dev/podPriorityClasses' in variables.rules ?
          (variables.rules['rules.hostfence.dev/podPriorityClasses'].contains(strings.quote(variables.pod.?priorityClassName.orValue('')))
            ? [] : variables.priorityViolations) :
          has(variables.pod.priorityClassName) && variables.pod.priorityClassName.startsWith('system-') ? variables.systemPriorityViolations : []) +
        (has(variables.pod.nodeName) || has(variables.pod.affinity) && (has(variables.pod.affinity.nodeAffinity) ||
            variables.pod.affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])
              .exists(term, has(term.namespaces) || has(term.namespaceSelector))) ||
          (has(variables.pod.nodeSelector) && 'hostfence.dev/pool' in variables.pod.nodeSelector
            ? !variables.rules[?'rules.hostfence.dev/nodePools'].orValue('').contains(strings.quote(variables.pod.nodeSelector['hostfence.dev/pool']))
            : 'rules.hostfence.dev/nodePools' in variables.rules && !variables.rules['rules.hostfence.dev/nodePools'].contains('""')) ||
          has(variables.pod.tolerations) && variables.pod.tolerations.exists(t, !has(t.key) || (t.key != 'hostfence.dev/pool'
            ? t.key.startsWith('node-role.')
            : !has(t.value) || has(t.operator) && t.operator != 'Equal' ||
              !variables.rules[?'rules.hostfence.dev/nodePools'].orValue('').contains(strings.quote(t.value))))
          ? variables.nodeViolations + variables.otherPoolViolations + variables.noPoolViolations : []) +
        ('rules.hostfence.dev/runtimeClasses' in variables.rules &&
          !variables.rules['rules.hostfence.dev/runtimeClasses'].contains(strings.quote(variables.pod.?runtimeClassName.orValue('')))
          ? variables.runtimeViolations : []) +
        ('rules.hostfence.dev/denyNodePorts' in variables.rules && has(object.metadata.labels) &&
          'acme.cert-manager.io/http01-solver' in object.metadata.labels ? variables.solverLabelViolations : []) +
        ('rules.hostfence.dev/serviceAccounts' in variables.rules && (variables.rules['rules.hostfence.dev/serviceAccounts'] == '' ||
          variables.rules['rules.hostfence.dev/serviceAccounts'].contains(
            strings.quote(variables.pod.?serviceAccountName.or(variables.pod.?serviceAccount).orValue('default'))))
          ? variables.accountViolations : []) +
        ('rules.hostfence.dev/denyHostPorts' in variables.rules &&
          (has(variables.pod.hostNetwork) || variables.containers.exists(c, has(c.ports) && c.ports.exists(p, has(p.hostPort))))
          ? variables.hostPortViolations : []) :
      request.kind.kind == 'Service' ? variables.serviceTypeViolations + variables.nodePortViolations + variables.externalIPViolations :
      request.kind.kind in ['PersistentVolumeClaim', 'Ingress', 'Gateway'] ? variables.classViolations : []

  # The controller whose work the object looks like, or ''. The validation checks that the request is that controller's.
  # OpenShift's custom builds and custom deployers run a member's image, and are not among these.
  - name: platformContainers
    expression: |-
      request.kind.kind != 'Pod' ? [] : variables.containers.filter(c, has(c.image) && (
        c.name == 'acmesolver' && 'acme.cert-manager.io/http01-solver' in variables.labels ||
        c.name in ['docker-build', 'sti-build'] && 'openshift.io/build.name' in variables.labels ||
        c.name == 'deployment' && 'openshift.io/deployer-pod-for.name' in variables.labels &&
          c.image.matches('^quay[.]io/(openshift-release-dev/[^/]*|okd/scos-content|openshift/okd-content)@sha256:')))
  - name: controller
    expression: |-
      request.kind.kind in ['Service', 'Ingress'] ? ('acme.cert-manager.io/http01-solver' in variables.labels ? 'cert-manager' : '') :
      variables.platformContainers.size() != 1 ? '' :
      {'acmesolver': 'cert-manager', 'docker-build': 'build-controller', 'sti-build': 'build-controller', 'deployment': 'deployer-controller'}[
        string(variables.platformContainers[0].name)]
  # The field of the Tenant's spec behind each reason. The annotation fromDefaults lists those that the defaults set.
  - name: fields
    expression: |-
      {'RegistryNotAllowed': 'imageRegistries', 'StorageClassNotAllowed': 'storageClasses', 'IngressClassNotAllowed': 'ingressClasses',
       'GatewayClassNotAllowed': 'gatewayClasses', 'PriorityClassNotAllowed': 'podPriorityClasses', 'ServiceAccountDenied': 'serviceAccounts',
       'NodePortDenied': 'network.denyNodePorts', 'HostPortDenied': 'network.denyHostPorts', 'ExternalIPDenied': 'network.denyExternalIPs',
       'NodeNotAllowed': 'podSecurity.level', 'RuntimeClassNotAllowed': 'runtimeClasses'}
  # The violations as users read them. One is exempt if the controller chose the value. What an Issuer or a Build can set is not.
  - name: report
    expression: |-
      variables.violations.map(v, ['rule' in v ? v.rule : variables.fields[v.reason]].map(rule, {
        'field': v.field, 'reason': v.reason, 'rule': rule, 'value': v.value, 'defaultable': v.?defaultable.orValue('false'),
        'exempt': string(variables.controller != '' && (
          v.reason == 'RegistryNotAllowed' && v.value == variables.platformContainers[0].image ||
          v.reason == 'ServiceAccountDenied' &&
            v.value == {'cert-manager': 'default', 'build-controller': 'builder', 'deployer-controller': 'deployer'}[variables.controller] ||
          v.reason in ['PriorityClassNotAllowed', 'IngressClassNotAllowed'] && v.value == '' ||
          v.reason == 'RuntimeClassNotAllowed' && v.value == '' && variables.controller != 'build-controller' ||
          variables.controller == 'cert-manager' &&
            (v.reason == 'NodePortDenied' || v.field == 'spec.nodeSelector[hostfence.dev/pool]' && v.value == ''))),
        'detail': 'tenant ' + strings.quote(namespaceObject.metadata.labels['stakater.com/tenant']) +
          (v.value == '' ? ' may not leave it unset' :
           ' may not use ' + strings.quote(v.value.size() > 200 ? v.value.substring(0, 200) + '...' : v.value)) +
          '. Allowed: ' + (v.allowed == '' ? 'nothing' : v.allowed.size() > 500 ? v.allowed.substring(0, 500) + '...' : v.allowed) + '.' +
          (rule in variables.rules[?'rules.hostfence.dev/fromDefaults'].orValue('').split(',') ?
            ' The rule is ' + rule + ' in the HostfenceConfig\'s tenants.defaults.' :
           'permit' in v ? '' : ' The rule is ' + rule + ' in the Tenant.') +
          ('permit' in v ? ' To permit it, the Tenant needs ' + v.permit + '.' : '') + (v.?fix.orValue('') != '' ? ' ' + v.fix : '')
      })[0])
  validations:
  - reason: Forbidden
    # cert-manager is known by its right on Challenges in every namespace. A GitOps controller that is cluster-admin
    # has that too, but it can also create Deployments, which cert-manager cannot.
    expression: |-
      variables.violations.size() == 0 || variables.report.all(v, v.exempt == 'true') && (
        variables.controller != 'cert-manager' ? request.userInfo.username == 'system:serviceaccount:openshift-infra:' + variables.controller :
        authorizer.group('acme.cert-manager.io').resource('challenges').subresource('status').check('update').allowed() &&
        (request.userInfo.username == 'system:serviceaccount:cert-manager:cert-manager' ||
         !authorizer.group('apps').resource('deployments').namespace(request.namespace).check('create').allowed()))
    # The API server evaluates this for every request, variables and all. It drops a message that has a line break or is over 5 KiB.
    messageExpression: |-
      variables.violations.size() == 0 ? '' :
      [0, 1, 2, 3].map(i, i < variables.report.size(), variables.report[i]).map(v, v.field + ': ' + v.reason + ': ' + v.detail).join(' ') +
        (variables.report.size() > 4 ? ' And ' + string(variables.report.size() - 4) + ' more.' : '')
    message: It breaks a rule of its Tenant. `hostfence check` says which.
---
# Claims, Ingresses and Gateways are judged only for their class. Running any policy on them slows their writes, so
# they have bindings of their own, which leave out a tenant that limits no class. A namespace without the label is judged.
# These come first, in this file and by name, so that an upgrade adds them before it narrows the other two.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-class-rules
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-rules
  validationActions: [Deny, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: rules.hostfence.dev/mode, operator: NotIn, values: [Warn]}
      - {key: rules.hostfence.dev/anyClass, operator: DoesNotExist}
    objectSelector: {}
    resourceRules:
    - apiGroups: [""]
      apiVersions: ["*"]
      resources: [persistentvolumeclaims, persistentvolumeclaims/status]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [ingresses, ingresses/status, gateways]
      operations: [CREATE, UPDATE]
      scope: Namespaced
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-class-rules-warn
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-rules
  validationActions: [Warn, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
      - {key: rules.hostfence.dev/mode, operator: In, values: [Warn]}
      - {key: rules.hostfence.dev/anyClass, operator: DoesNotExist}
    objectSelector: {}
    resourceRules:
    - apiGroups: [""]
      apiVersions: ["*"]
      resources: [persistentvolumeclaims, persistentvolumeclaims/status]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [ingresses, ingresses/status, gateways]
      operations: [CREATE, UPDATE]
      scope: Namespaced
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-rules
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-rules
  validationActions: [Deny, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions: [{key: rules.hostfence.dev/mode, operator: NotIn, values: [Warn]}]
    objectSelector: {}
    excludeResourceRules:
    - apiGroups: [""]
      apiVersions: ["*"]
      resources: [persistentvolumeclaims, persistentvolumeclaims/status]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [ingresses, ingresses/status, gateways]
      operations: [CREATE, UPDATE]
      scope: Namespaced
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: hostfence-rules-warn
  labels: {admissions.enforcer/disabled: "true"}
spec:
  policyName: hostfence-rules
  validationActions: [Warn, Audit]
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchLabels: {rules.hostfence.dev/mode: Warn}
    objectSelector: {}
    excludeResourceRules:
    - apiGroups: [""]
      apiVersions: ["*"]
      resources: [persistentvolumeclaims, persistentvolumeclaims/status]
      operations: [CREATE, UPDATE]
      scope: Namespaced
    - apiGroups: [networking.k8s.io, gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [ingresses, ingresses/status, gateways]
      operations: [CREATE, UPDATE]
      scope: Namespaced
