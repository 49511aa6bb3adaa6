---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: tenants.tenantoperator.stakater.com
spec:
  group: tenantoperator.stakater.com
  names:
    categories:
    - hostfence
    kind: Tenant
    listKind: TenantList
    plural: tenants
    singular: tenant
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.namespaceCount
      name: Namespaces
      type: integer
    - jsonPath: .status.hosts.inUse
      name: Hosts
      type: integer
    - jsonPath: .status.hosts.violationCount
      name: Violations
      type: integer
    - jsonPath: .status.hosts.mode
      name: Mode
      type: string
    - jsonPath: .status.conditions[?(@.type=="Enforced")].status
      name: Enforced
      type: string
    - jsonPath: .status.conditions[?(@.type=="Suspended")].message
      name: Suspended
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta3
    schema:
      openAPIV3Schema:
        description: |-
          Tenant is one team's share of the cluster: its namespaces, who has access to
          them and which hostnames they may use. The platform team writes it.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec is what the tenant is given.
            properties:
              accessControl:
                description: accessControl says who works in the tenant's namespaces.
                properties:
                  bindings:
                    description: |-
                      bindings give a role in some of the tenant's namespaces, or one of the platform's ClusterRoles.
                      Those in the HostfenceConfig's tenants.defaults are added to these.
                    items:
                      description: Binding gives users and groups either a role or
                        a clusterRole, within the tenant.
                      properties:
                        clusterRole:
                          description: clusterRole names a ClusterRole on which the
                            platform has given the manager the verb bind.
                          maxLength: 253
                          type: string
                        groups:
                          description: groups are group names.
                          items:
                            maxLength: 1024
                            type: string
                          maxItems: 10000
                          type: array
                          x-kubernetes-list-type: atomic
                        namespaces:
                          description: namespaces are full names, in which * stands
                            for any text. Unset, it means all of the tenant's.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: atomic
                        role:
                          description: role is owner, editor or viewer, with its rights
                            on routes.
                          enum:
                          - owner
                          - editor
                          - viewer
                          type: string
                        users:
                          description: users are user names.
                          items:
                            maxLength: 1024
                            type: string
                          maxItems: 10000
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  editors:
                    description: editors are bound to the edit role, and may manage
                      routes.
                    properties:
                      groups:
                        description: groups are group names.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                      users:
                        description: users are user names.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  owners:
                    description: owners are bound to the admin role, and may manage
                      Gateways and routes.
                    properties:
                      groups:
                        description: groups are group names.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                      users:
                        description: users are user names.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  ownersMayBind:
                    description: |-
                      ownersMayBind lets members name users and groups in RoleBindings of their own, which stay when a member is
                      removed. Otherwise they bind only ServiceAccounts. Groups that mean everybody are refused either way.
                    type: boolean
                  viewers:
                    description: viewers are bound to the view role, and may read
                      Gateways and routes.
                    properties:
                      groups:
                        description: groups are group names.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                      users:
                        description: users are user names.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                type: object
              copies:
                description: |-
                  copies are the Secrets and ConfigMaps to keep in each of the tenant's namespaces.
                  Those in the HostfenceConfig's tenants.defaults are added to these.
                items:
                  description: 'Copy names a source in hostfence''s namespace that
                    has the label hostfence.dev/copyable: "true".'
                  properties:
                    imagePullSecret:
                      description: imagePullSecret adds the copy of a Secret to the
                        imagePullSecrets of the ServiceAccount default.
                      type: boolean
                    kind:
                      description: kind is Secret or ConfigMap.
                      enum:
                      - Secret
                      - ConfigMap
                      type: string
                    name:
                      description: name is that of the source, and of each copy.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-type: atomic
              desc:
                description: desc is free text about the tenant.
                maxLength: 65536
                type: string
              gatewayClasses:
                description: gatewayClasses limits the classes of Gateways.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              hibernation:
                description: hibernation is stored and not acted on.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              hostValidationConfig:
                description: |-
                  hostValidationConfig says which hostnames the tenant's namespaces may use.
                  Without it they may use any name that no other tenant holds.
                properties:
                  allowCatchAll:
                    description: |-
                      allowCatchAll permits objects that take every host, such as an Ingress rule
                      without one, or raw router configuration in an annotation. It cannot be set together with denyWildcards.
                    type: boolean
                  allowGeneratedHosts:
                    description: |-
                      allowGeneratedHosts permits a Route the host that OpenShift generates for
                      it: <name>-<namespace>.<route domain>.
                    type: boolean
                  allowed:
                    description: |-
                      allowed lists exact names. A wildcard is compared as written:
                      "*.example.com" permits that wildcard host, and not "app.example.com".
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                  allowedDomains:
                    description: |-
                      allowedDomains lists domains. Each permits itself and everything under it
                      at any depth, wildcards included.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                  allowedRegex:
                    description: |-
                      allowedRegex is an RE2 expression that must match the whole name, ignoring
                      case. It never permits a wildcard host.
                    maxLength: 4096
                    type: string
                  denyWildcards:
                    description: denyWildcards denies every wildcard host and every
                      catch-all, even if listed.
                    type: boolean
                  exceptions:
                    description: |-
                      exceptions admit names for a while, with a warning. They end by themselves, and
                      take no name from another tenant.
                    items:
                      description: HostException admits one name that the rest of
                        the policy does not.
                      properties:
                        host:
                          description: host is an exact name, or a wildcard that is
                            compared as written.
                          maxLength: 1024
                          type: string
                        reason:
                          description: reason is shown in the warning.
                          maxLength: 256
                          type: string
                        until:
                          description: 'until is when the exception ends, in RFC 3339:
                            "2027-03-01T00:00:00Z".'
                          format: date-time
                          maxLength: 64
                          type: string
                      required:
                      - host
                      - until
                      type: object
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                  exclusiveDomains:
                    description: |-
                      exclusiveDomains grants domains as allowedDomains does, and keeps every other tenant out of
                      them, used or not. Only another tenant's allowed list, or its deeper exclusive domain, is stronger.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                  mode:
                    description: |-
                      mode is Enforce, the default, or Warn. In Warn mode HostNotAllowed,
                      WildcardDenied and HostRequired are warnings; the other reasons still deny.
                    enum:
                    - Enforce
                    - Warn
                    type: string
                  shared:
                    description: |-
                      shared lists names that this tenant may use alongside other tenants that
                      list them too. A wildcard shares the names under it. It grants nothing by itself.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              imageRegistries:
                description: imageRegistries limits where images come from. An entry
                  is a registry, or a registry and a path, such as ghcr.io/red.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              ingressClasses:
                description: ingressClasses limits the classes of Ingresses.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              namespaces:
                description: namespaces lists the namespaces to create and the metadata
                  to set on them.
                properties:
                  metadata:
                    description: metadata is set on the tenant's namespaces.
                    properties:
                      common:
                        description: common is set on every namespace of the tenant.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: annotations to set.
                            maxProperties: 1000
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: labels to set.
                            maxProperties: 1000
                            type: object
                        type: object
                      sandbox:
                        description: |-
                          sandbox is set on every sandbox, and wins over common. In its values, TENANT.USERNAME
                          within double braces stands for the user.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: annotations to set.
                            maxProperties: 1000
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: labels to set.
                            maxProperties: 1000
                            type: object
                        type: object
                      specific:
                        description: specific is set on the namespaces that each entry
                          names, and wins over common.
                        items:
                          description: SpecificMetadata is metadata for some of a
                            tenant's namespaces.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: annotations to set.
                              maxProperties: 1000
                              type: object
                            labels:
                              additionalProperties:
                                type: string
                              description: labels to set.
                              maxProperties: 1000
                              type: object
                            namespaces:
                              description: namespaces are full names, prefix included.
                              items:
                                maxLength: 253
                                type: string
                              maxItems: 10000
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  onDeletePurgeNamespaces:
                    description: |-
                      onDeletePurgeNamespaces makes deleting the Tenant delete the namespaces that
                      hostfence created for it. Adopted namespaces are never deleted.
                    type: boolean
                  sandboxes:
                    description: sandboxes gives each user among the owners and editors
                      a namespace.
                    properties:
                      enabled:
                        description: enabled creates <tenant>-<user>-sandbox for each
                          user among the owners and editors.
                        type: boolean
                      private:
                        description: private binds nobody but its user in a sandbox.
                        type: boolean
                    type: object
                  selfService:
                    description: selfService lets the owners create and delete namespaces
                      themselves.
                    properties:
                      allowedMetadata:
                        description: |-
                          allowedMetadata are the keys of the labels and annotations that owners may set on
                          them. A * stands for any text, as in example.com/*. An empty list allows none.
                        items:
                          maxLength: 317
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      defaultTTL:
                        description: defaultTTL is the time to live of a namespace
                          that names none, such as 72h or 1h30m.
                        maxLength: 32
                        type: string
                      max:
                        default: 10
                        description: |-
                          max is how many such namespaces may exist at once, terminating ones included.
                          The API server writes 10 into a selfService that has none, and that wins over tenants.defaults.
                        format: int32
                        maximum: 1000
                        minimum: 1
                        type: integer
                      maxTTL:
                        description: maxTTL is the longest time to live that an owner
                          may ask for.
                        maxLength: 32
                        type: string
                    type: object
                  withTenantPrefix:
                    description: withTenantPrefix creates the namespace <tenant>-<entry>
                      for each entry.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                  withoutTenantPrefix:
                    description: withoutTenantPrefix creates a namespace of exactly
                      each entry's name.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              network:
                description: network limits how the tenant's Pods can be reached.
                properties:
                  allowFrom:
                    description: allowFrom has the CIDRs that isolate admits too,
                      such as the nodes' for an ingress controller on the host's network.
                    items:
                      maxLength: 64
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: atomic
                  denyExternalIPs:
                    description: denyExternalIPs refuses Services with externalIPs.
                      It is true unless it is written as false.
                    type: boolean
                  denyExternalNames:
                    description: denyExternalNames refuses Services of type ExternalName.
                    type: boolean
                  denyHostPorts:
                    description: denyHostPorts refuses Pods with a hostPort or with
                      hostNetwork.
                    type: boolean
                  denyLoadBalancers:
                    description: denyLoadBalancers refuses Services of type LoadBalancer.
                    type: boolean
                  denyNodePorts:
                    description: denyNodePorts refuses Services of type NodePort,
                      and LoadBalancers that allocate node ports.
                    type: boolean
                  isolate:
                    description: isolate keeps a NetworkPolicy in each namespace that
                      shuts out other tenants. rulesMode does not affect it.
                    type: boolean
                type: object
              nodePools:
                description: |-
                  nodePools names the pools whose label and taint hostfence.dev/pool the tenant's Pods may select and tolerate.
                  Unset or empty, that is none. Unless the list has "", for the common nodes, each Pod must select one of them.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              podPriorityClasses:
                description: podPriorityClasses limits the priority classes of Pods.
                  A class that begins with system- is refused unless it is listed.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              podSecurity:
                description: podSecurity limits what the tenant's Pods may do on a
                  node.
                properties:
                  level:
                    description: |-
                      level is privileged, baseline or restricted. Without nodePools, privileged also permits nodeName and a toleration of every taint.
                      Unset, it is baseline, unless the namespace is labelled with a level, the cluster's default is restricted, or the cluster is OpenShift.
                    enum:
                    - privileged
                    - baseline
                    - restricted
                    type: string
                  version:
                    description: version is the version of Kubernetes whose standard
                      applies, such as v1.34, or latest.
                    maxLength: 16
                    pattern: ^(latest|v1\.(0|[1-9][0-9]*))$
                    type: string
                type: object
              quota:
                description: quota names the Quota that limits the sum over the tenant's
                  namespaces.
                maxLength: 1024
                type: string
              routeServices:
                description: routeServices says how the gateway calls the tenant's
                  route services.
                properties:
                  hairpinning:
                    description: hairpinning says which calls to route services may
                      stay inside the gateway.
                    properties:
                      allowlist:
                        description: |-
                          allowlist has the hostnames that may hairpin. "*.example.com" covers exactly
                          one more label. If it is empty, any name may, whoever serves it (CVE-2019-3789).
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                      enabled:
                        description: enabled turns hairpinning on.
                        type: boolean
                    type: object
                  required:
                    description: |-
                      required names a RouteService outside every tenant, such as the platform's firewall. Every request
                      to the tenant's routes on hostfence's gateway passes it first. While it is missing, they answer 500.
                    properties:
                      name:
                        description: name is the RouteService's.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: namespace is the RouteService's. It must belong
                          to no tenant.
                        maxLength: 63
                        minLength: 1
                        type: string
                    required:
                    - name
                    - namespace
                    type: object
                type: object
              rulesMode:
                description: |-
                  rulesMode says what happens to an object that breaks a rule on Pod Security, nodes, registries, classes, service accounts,
                  Service types or ports. Enforce, the default, denies it. Warn admits it with a warning.
                enum:
                - Enforce
                - Warn
                type: string
              runtimeClasses:
                description: runtimeClasses limits the RuntimeClasses of Pods.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              serviceAccounts:
                description: serviceAccounts names the accounts that Pods may not
                  run as. A Pod that names none runs as default.
                properties:
                  denied:
                    description: denied refuses these, and admits all others.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              storageClasses:
                description: storageClasses limits the classes of PersistentVolumeClaims
                  and of templates for them.
                properties:
                  allowed:
                    description: allowed admits only these. Unset or empty, it admits
                      everything but a node pool. The entry "" admits an object that
                      names none.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 10000
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              suspended:
                description: suspended lets members only read, refuses new Pods and
                  hosts, and has hostfence's gateway answer 503.
                properties:
                  reason:
                    description: reason is shown to the members in each denial.
                    maxLength: 256
                    minLength: 1
                    type: string
                required:
                - reason
                type: object
            type: object
          status:
            description: status is what hostfence last observed.
            properties:
              conditions:
                description: conditions are Ready, Enforced, HostsCompliant and, where
                  they apply, QuotaEnforced, Suspended and FieldsIgnored.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              deployedNamespaces:
                description: deployedNamespaces are the namespaces that carry the
                  tenant's label, sorted.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              hosts:
                description: hosts is the audit of the objects stored in the tenant's
                  namespaces.
                properties:
                  eventsRaised:
                    description: |-
                      eventsRaised is true if there are violations and an Event has been raised for
                      each. While it is absent, a manager that takes over raises the missing Events.
                    type: boolean
                  expiringExceptions:
                    description: expiringExceptions are the first 50 exceptions that
                      end within 14 days, the soonest first.
                    items:
                      description: HostException admits one name that the rest of
                        the policy does not.
                      properties:
                        host:
                          description: host is an exact name, or a wildcard that is
                            compared as written.
                          maxLength: 1024
                          type: string
                        reason:
                          description: reason is shown in the warning.
                          maxLength: 256
                          type: string
                        until:
                          description: 'until is when the exception ends, in RFC 3339:
                            "2027-03-01T00:00:00Z".'
                          format: date-time
                          maxLength: 64
                          type: string
                      required:
                      - host
                      - until
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  inUse:
                    description: inUse counts the distinct names that the tenant's
                      objects use.
                    format: int32
                    type: integer
                  mode:
                    description: mode is the mode in force.
                    enum:
                    - Enforce
                    - Warn
                    type: string
                  violationCount:
                    description: violationCount counts the hosts of stored objects
                      that would be denied now.
                    format: int32
                    type: integer
                  violations:
                    description: violations are the first 50, sorted.
                    items:
                      description: HostViolation is one host of one stored object
                        that would be denied now.
                      properties:
                        host:
                          description: host is the name in question, or "*" for a
                            catch-all. It is empty for LimitExceeded.
                          type: string
                        kind:
                          description: kind of the object.
                          type: string
                        name:
                          description: name of the object.
                          type: string
                        namespace:
                          description: namespace of the object.
                          type: string
                        reason:
                          description: reason says why it would be denied.
                          type: string
                      required:
                      - host
                      - kind
                      - name
                      - namespace
                      - reason
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              namespaceCount:
                description: namespaceCount is the length of deployedNamespaces.
                format: int32
                type: integer
              namespaceReservations:
                description: namespaceReservations are the self-service namespaces
                  that are being created.
                items:
                  description: |-
                    NamespaceReservation is an admitted request for a self-service namespace. It counts towards
                    max until hostfence has marked the namespace, or until the request can no longer succeed.
                  properties:
                    name:
                      description: name of the namespace.
                      type: string
                    time:
                      description: time at which the request was admitted.
                      format: date-time
                      type: string
                    uid:
                      description: uid that the API server gave the namespace.
                      type: string
                  required:
                  - name
                  - time
                  - uid
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: observedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              quota:
                description: quota has the limits of the tenant's Quota, and what
                  all its namespaces use. It lags by a few seconds.
                properties:
                  hard:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      Hard is the set of enforced hard limits for each named resource.
                      More info: https://kubernetes.io/docs/concepts/policy/resource-quotas/
                    type: object
                  used:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: Used is the current observed total usage of the resource
                      in the namespace.
                    type: object
                type: object
              sharedGateways:
                description: sharedGateways is where the tenant may attach routes
                  outside its own namespaces.
                properties:
                  listeners:
                    description: listeners are the first 50, sorted by Gateway and
                      name.
                    items:
                      description: OpenListener is a listener that takes routes from
                        at least one of a tenant's namespaces.
                      properties:
                        gateway:
                          description: gateway is the Gateway's "namespace/name".
                          type: string
                        hostname:
                          description: hostname is absent if the listener takes any
                            name.
                          type: string
                        moreNamespaces:
                          description: moreNamespaces counts those that are left out.
                          format: int32
                          type: integer
                        name:
                          description: name of the listener, which is a route's sectionName.
                          type: string
                        namespaces:
                          description: namespaces are the first 50 of the tenant's
                            whose routes it takes, sorted. It is absent if that is
                            all of them.
                          items:
                            type: string
                          maxItems: 50
                          type: array
                          x-kubernetes-list-type: atomic
                        port:
                          description: port of the listener.
                          format: int32
                          type: integer
                        protocol:
                          description: protocol of the listener.
                          type: string
                      required:
                      - gateway
                      - name
                      - port
                      - protocol
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  moreListeners:
                    description: moreListeners counts those that are left out.
                    format: int32
                    type: integer
                type: object
            type: object
        type: object
    selectableFields:
    - jsonPath: .spec.quota
    served: true
    storage: true
    subresources:
      status: {}
