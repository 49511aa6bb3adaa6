{{/* Generated from config/crd/hostfence.dev_lastdefaults.yaml by `make chart`. DO NOT EDIT. */}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
    controller-gen.kubebuilder.io/version: v0.23.0
  name: lastdefaults.hostfence.dev
spec:
  group: hostfence.dev
  names:
    kind: LastDefaults
    listKind: LastDefaultsList
    plural: lastdefaults
    singular: lastdefaults
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          LastDefaults is the manager's copy of the last well-formed tenants.defaults. It holds while the
          HostfenceConfig is deleted or malformed. To change the defaults, write the HostfenceConfig.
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
            description: spec is the copy.
            properties:
              configVersion:
                description: configVersion is that HostfenceConfig's resourceVersion.
                maxLength: 64
                type: string
              defaults:
                description: defaults is absent if that version had none.
                properties:
                  accessControl:
                    description: accessControl says who works in the tenant's namespaces.
                    properties:
                      bindings:
                        description: |-
                          bindings give a role in some of the tenant's namespaces, or one of the platform's ClusterRoles.
                          Those in the HostfenceConfig's tenants.defaults are added to these.
                        items:
                          description: Binding gives users and groups either a role
                            or a clusterRole, within the tenant.
                          properties:
                            clusterRole:
                              description: clusterRole names a ClusterRole on which
                                the platform has given the manager the verb bind.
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
                              description: role is owner, editor or viewer, with its
                                rights on routes.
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
                      description: 'Copy names a source in hostfence''s namespace
                        that has the label hostfence.dev/copyable: "true".'
                      properties:
                        imagePullSecret:
                          description: imagePullSecret adds the copy of a Secret to
                            the imagePullSecrets of the ServiceAccount default.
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
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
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
                        description: denyWildcards denies every wildcard host and
                          every catch-all, even if listed.
                        type: boolean
                      exceptions:
                        description: |-
                          exceptions admit names for a while, with a warning. They end by themselves, and
                          take no name from another tenant.
                        items:
                          description: HostException admits one name that the rest
                            of the policy does not.
                          properties:
                            host:
                              description: host is an exact name, or a wildcard that
                                is compared as written.
                              maxLength: 1024
                              type: string
                            reason:
                              description: reason is shown in the warning.
                              maxLength: 256
                              type: string
                            until:
                              description: 'until is when the exception ends, in RFC
                                3339: "2027-03-01T00:00:00Z".'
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
                    description: imageRegistries limits where images come from. An
                      entry is a registry, or a registry and a path, such as ghcr.io/red.
                    properties:
                      allowed:
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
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
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  namespaces:
                    description: namespaces lists the namespaces to create and the
                      metadata to set on them.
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
                            description: specific is set on the namespaces that each
                              entry names, and wins over common.
                            items:
                              description: SpecificMetadata is metadata for some of
                                a tenant's namespaces.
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
                        description: sandboxes gives each user among the owners and
                          editors a namespace.
                        properties:
                          enabled:
                            description: enabled creates <tenant>-<user>-sandbox for
                              each user among the owners and editors.
                            type: boolean
                          private:
                            description: private binds nobody but its user in a sandbox.
                            type: boolean
                        type: object
                      selfService:
                        description: selfService lets the owners create and delete
                          namespaces themselves.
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
                            description: maxTTL is the longest time to live that an
                              owner may ask for.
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
                          such as the nodes' for an ingress controller on the host's
                          network.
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
                        description: denyHostPorts refuses Pods with a hostPort or
                          with hostNetwork.
                        type: boolean
                      denyLoadBalancers:
                        description: denyLoadBalancers refuses Services of type LoadBalancer.
                        type: boolean
                      denyNodePorts:
                        description: denyNodePorts refuses Services of type NodePort,
                          and LoadBalancers that allocate node ports.
                        type: boolean
                      isolate:
                        description: isolate keeps a NetworkPolicy in each namespace
                          that shuts out other tenants. rulesMode does not affect
                          it.
                        type: boolean
                    type: object
                  nodePools:
                    description: |-
                      nodePools names the pools whose label and taint hostfence.dev/pool the tenant's Pods may select and tolerate.
                      Unset or empty, that is none. Unless the list has "", for the common nodes, each Pod must select one of them.
                    properties:
                      allowed:
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  podPriorityClasses:
                    description: podPriorityClasses limits the priority classes of
                      Pods. A class that begins with system- is refused unless it
                      is listed.
                    properties:
                      allowed:
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  podSecurity:
                    description: podSecurity limits what the tenant's Pods may do
                      on a node.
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
                    description: quota names the Quota that limits the sum over the
                      tenant's namespaces.
                    maxLength: 1024
                    type: string
                  routeServices:
                    description: routeServices says how the gateway calls the tenant's
                      route services.
                    properties:
                      hairpinning:
                        description: hairpinning says which calls to route services
                          may stay inside the gateway.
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
                            description: namespace is the RouteService's. It must
                              belong to no tenant.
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
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  serviceAccounts:
                    description: serviceAccounts names the accounts that Pods may
                      not run as. A Pod that names none runs as default.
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
                        description: allowed admits only these. Unset or empty, it
                          admits everything but a node pool. The entry "" admits an
                          object that names none.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 10000
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  suspended:
                    description: suspended lets members only read, refuses new Pods
                      and hosts, and has hostfence's gateway answer 503.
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
            type: object
        type: object
        x-kubernetes-validations:
        - message: a cluster has one LastDefaults, named cluster
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
