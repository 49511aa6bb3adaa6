apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: hostfenceconfigs.hostfence.dev
spec:
  group: hostfence.dev
  names:
    categories:
    - hostfence
    kind: HostfenceConfig
    listKind: HostfenceConfigList
    plural: hostfenceconfigs
    singular: hostfenceconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.namespace
      name: Namespace
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          HostfenceConfig holds the settings that the manager, the gateway and the command
          line share. It is optional.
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
            description: spec is what the platform team has chosen.
            properties:
              gateway:
                description: gateway says what hostfence's own gateway serves.
                properties:
                  addressPerGateway:
                    description: |-
                      addressPerGateway gives every Gateway outside the tenants a Service and an address of its own.
                      Without it, only those that set infrastructure or addresses get one.
                    type: boolean
                  className:
                    description: className is the GatewayClass that it serves. The
                      default is hostfence.
                    maxLength: 253
                    type: string
                  profile:
                    description: profile is how much of Gateway API it serves. The
                      default is Standard.
                    enum:
                    - Standard
                    - Strict
                    type: string
                  proxyProtocol:
                    description: |-
                      proxyProtocol says that the load balancer begins every connection with a PROXY header,
                      which names the client. A connection without one is then refused.
                    type: boolean
                  routeServices:
                    description: routeServices says which calls to route services
                      may stay inside the gateway.
                    properties:
                      hairpinning:
                        description: hairpinning applies to routes outside every tenant.
                          A tenant's routes follow its Tenant.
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
                      platformNamespaces:
                        description: |-
                          platformNamespaces are those whose routes may take any tenant's hairpinned calls. "*" stands for any text.
                          The default is kube-*, openshift, openshift-* and hostfence's own. An empty list means none.
                        items:
                          maxLength: 63
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  trustedProxies:
                    description: trustedProxies are the CIDRs of the peers whose X-Forwarded-For
                      and X-Forwarded-Proto are believed.
                    items:
                      maxLength: 49
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: set
                type: object
              hosts:
                description: hosts says what claims a hostname.
                properties:
                  annotations:
                    description: annotations are more annotation keys whose values
                      are lists of hostnames.
                    items:
                      maxLength: 317
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  deepWildcardClasses:
                    description: |-
                      deepWildcardClasses are the Ingress classes on which the "*" of a rule's host spans several labels.
                      Those of F5 NGINX, Istio and AWS's ALB need not be listed.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  otherKinds:
                    description: |-
                      otherKinds says how the kinds of other projects, such as Istio, Traefik and cert-manager, are judged. With Enforce,
                      the default, the Tenant's mode applies. With Warn, a name outside the policy is admitted with a warning, and another tenant's is denied.
                    enum:
                    - Warn
                    - Enforce
                    - Ignore
                    type: string
                  ownership:
                    description: ownership gives every hostname one holder, recorded
                      in a HostClaim. The default is true.
                    type: boolean
                  routeDomains:
                    description: |-
                      routeDomains are the domains under which OpenShift's routers serve a Route's
                      subdomain and generate hosts. By default they are read from the cluster.
                    items:
                      maxLength: 1024
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  sources:
                    description: sources are the platform's own kinds that claim hostnames.
                    items:
                      description: HostSource is a namespaced kind of the platform's
                        own whose fields hold hostnames.
                      properties:
                        fields:
                          description: fields are metadata.name or paths below spec,
                            such as spec.domains[].name. "[]" means each entry of
                            a list.
                          items:
                            maxLength: 256
                            type: string
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        group:
                          description: group is the kind's API group, such as example.com.
                          maxLength: 253
                          type: string
                        kind:
                          description: kind is its name, such as Site.
                          maxLength: 63
                          type: string
                        purpose:
                          description: purpose is Traffic (the default), DNS or Certificate.
                          enum:
                          - Traffic
                          - DNS
                          - Certificate
                          type: string
                        wildcardDepth:
                          description: wildcardDepth is OneLabel or Any. The default
                            is Any, and OneLabel for a Certificate.
                          enum:
                          - OneLabel
                          - Any
                          type: string
                      required:
                      - fields
                      - group
                      - kind
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              limits:
                description: limits bound what one tenant may cost the others.
                properties:
                  certificatesPerBundle:
                    description: certificatesPerBundle is how many CA certificates
                      one BackendTLSPolicy may trust. The default is 200.
                    format: int32
                    minimum: 1
                    type: integer
                  certificatesPerChain:
                    description: certificatesPerChain is how many certificates the
                      Secret of a listener may have. The default is 10.
                    format: int32
                    minimum: 1
                    type: integer
                  certificatesPerTenant:
                    description: |-
                      certificatesPerTenant is how many certificates the gateway has cert-manager keep for one
                      tenant's routes. An unused one counts until it is deleted. The default is 50.
                    format: int32
                    minimum: 1
                    type: integer
                  findingsPerCheck:
                    description: |-
                      findingsPerCheck is how many findings of each level `hostfence check` lists. It counts
                      the rest. The default is 10,000.
                    format: int32
                    minimum: 1
                    type: integer
                  gatewayDrainingMiB:
                    description: |-
                      gatewayDrainingMiB is how much memory those workers may hold. Past it, some are ended with their connections. A tenant
                      whose changes have left behind a sixth of either limit gets one reload in 27 seconds. The default is 1,536.
                    format: int32
                    minimum: 1
                    type: integer
                  gatewayDrainingWorkers:
                    description: |-
                      gatewayDrainingWorkers is how many NGINX workers of earlier configurations a gateway replica keeps for
                      their open requests. The default is 200, so that gatewayDrainingMiB is reached first.
                    format: int32
                    minimum: 1
                    type: integer
                  gatewayEntriesPerTenant:
                    description: |-
                      gatewayEntriesPerTenant is how large one tenant's listeners and routes may be in the gateway's configuration. Each rule,
                      match, condition, header edit and backend is an entry, and so is each KiB of their text. The default is 10,000.
                    format: int32
                    minimum: 1
                    type: integer
                  gatewayReloadsPerMinute:
                    description: |-
                      gatewayReloadsPerMinute is how often one tenant's changes may reload a gateway replica's NGINX. Further
                      changes wait, and are loaded together. The default is 30.
                    format: int32
                    minimum: 1
                    type: integer
                  hostEntriesPerTenant:
                    description: |-
                      hostEntriesPerTenant is how many times the objects of one tenant may name a host, the
                      same or another. The default is 100,000.
                    format: int32
                    minimum: 1
                    type: integer
                  namesPerObject:
                    description: namesPerObject is how many distinct hostnames one
                      object may claim. The default is 1,024.
                    format: int32
                    minimum: 1
                    type: integer
                  namesPerTenant:
                    description: namesPerTenant is how many distinct hostnames the
                      objects of one tenant may use. The default is 10,000.
                    format: int32
                    minimum: 1
                    type: integer
                  newCertificatesPerDay:
                    description: newCertificatesPerDay is how many of those may be
                      created in any 24 hours. Renewals do not count. The default
                      is 20.
                    format: int32
                    minimum: 1
                    type: integer
                  pendingCertificatesPerTenant:
                    description: |-
                      pendingCertificatesPerTenant is how many of those may wait for their first issuance at once. A name without DNS
                      waits for ever, and holds one of the 60 challenges that cert-manager works on by default. The default is 10.
                    format: int32
                    minimum: 1
                    type: integer
                  requestsPerTenant:
                    description: requestsPerTenant is how many requests to one tenant's
                      routes a gateway replica has in flight. The default is 2,048.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                  rulesPerObject:
                    description: |-
                      rulesPerObject is how many entries one Ingress may have in spec.rules and spec.tls
                      together. The default is 10,000.
                    format: int32
                    minimum: 1
                    type: integer
                type: object
              rules:
                description: rules says what holds beside every Tenant's rules.
                properties:
                  platformImages:
                    description: |-
                      platformImages are images that every tenant may run, such as injected sidecars. An entry is written as in a
                      Tenant's imageRegistries, with no tag: docker.io/istio/proxyv2.
                    items:
                      maxLength: 250
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              tenants:
                description: tenants says what every Tenant gives its members.
                properties:
                  defaults:
                    description: |-
                      defaults has the fields that hold for every Tenant that does not set them. TENANT.NAME within double braces
                      stands for its name. They stay in force after the HostfenceConfig is deleted: to end them, remove this field.
                    properties:
                      accessControl:
                        description: accessControl says who works in the tenant's
                          namespaces.
                        properties:
                          bindings:
                            description: |-
                              bindings give a role in some of the tenant's namespaces, or one of the platform's ClusterRoles.
                              Those in the HostfenceConfig's tenants.defaults are added to these.
                            items:
                              description: Binding gives users and groups either a
                                role or a clusterRole, within the tenant.
                              properties:
                                clusterRole:
                                  description: clusterRole names a ClusterRole on
                                    which the platform has given the manager the verb
                                    bind.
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
                                  description: namespaces are full names, in which
                                    * stands for any text. Unset, it means all of
                                    the tenant's.
                                  items:
                                    maxLength: 253
                                    type: string
                                  maxItems: 256
                                  type: array
                                  x-kubernetes-list-type: atomic
                                role:
                                  description: role is owner, editor or viewer, with
                                    its rights on routes.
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
                            description: editors are bound to the edit role, and may
                              manage routes.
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
                            description: owners are bound to the admin role, and may
                              manage Gateways and routes.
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
                            description: viewers are bound to the view role, and may
                              read Gateways and routes.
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
                              description: imagePullSecret adds the copy of a Secret
                                to the imagePullSecrets of the ServiceAccount default.
                              type: boolean
                            kind:
                              description: kind is Secret or ConfigMap.
                              enum:
                              - Secret
                              - ConfigMap
                              type: string
                            name:
                              description: name is that of the source, and of each
                                copy.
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
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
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
                            description: denyWildcards denies every wildcard host
                              and every catch-all, even if listed.
                            type: boolean
                          exceptions:
                            description: |-
                              exceptions admit names for a while, with a warning. They end by themselves, and
                              take no name from another tenant.
                            items:
                              description: HostException admits one name that the
                                rest of the policy does not.
                              properties:
                                host:
                                  description: host is an exact name, or a wildcard
                                    that is compared as written.
                                  maxLength: 1024
                                  type: string
                                reason:
                                  description: reason is shown in the warning.
                                  maxLength: 256
                                  type: string
                                until:
                                  description: 'until is when the exception ends,
                                    in RFC 3339: "2027-03-01T00:00:00Z".'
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
                        description: imageRegistries limits where images come from.
                          An entry is a registry, or a registry and a path, such as
                          ghcr.io/red.
                        properties:
                          allowed:
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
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
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
                            items:
                              maxLength: 1024
                              type: string
                            maxItems: 10000
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      namespaces:
                        description: namespaces lists the namespaces to create and
                          the metadata to set on them.
                        properties:
                          metadata:
                            description: metadata is set on the tenant's namespaces.
                            properties:
                              common:
                                description: common is set on every namespace of the
                                  tenant.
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
                                description: specific is set on the namespaces that
                                  each entry names, and wins over common.
                                items:
                                  description: SpecificMetadata is metadata for some
                                    of a tenant's namespaces.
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
                                      description: namespaces are full names, prefix
                                        included.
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
                            description: sandboxes gives each user among the owners
                              and editors a namespace.
                            properties:
                              enabled:
                                description: enabled creates <tenant>-<user>-sandbox
                                  for each user among the owners and editors.
                                type: boolean
                              private:
                                description: private binds nobody but its user in
                                  a sandbox.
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
                                description: maxTTL is the longest time to live that
                                  an owner may ask for.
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
                            description: withoutTenantPrefix creates a namespace of
                              exactly each entry's name.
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
                            description: allowFrom has the CIDRs that isolate admits
                              too, such as the nodes' for an ingress controller on
                              the host's network.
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
                            description: denyExternalNames refuses Services of type
                              ExternalName.
                            type: boolean
                          denyHostPorts:
                            description: denyHostPorts refuses Pods with a hostPort
                              or with hostNetwork.
                            type: boolean
                          denyLoadBalancers:
                            description: denyLoadBalancers refuses Services of type
                              LoadBalancer.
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
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
                            items:
                              maxLength: 1024
                              type: string
                            maxItems: 10000
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podPriorityClasses:
                        description: podPriorityClasses limits the priority classes
                          of Pods. A class that begins with system- is refused unless
                          it is listed.
                        properties:
                          allowed:
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
                            items:
                              maxLength: 1024
                              type: string
                            maxItems: 10000
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podSecurity:
                        description: podSecurity limits what the tenant's Pods may
                          do on a node.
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
                            description: version is the version of Kubernetes whose
                              standard applies, such as v1.34, or latest.
                            maxLength: 16
                            pattern: ^(latest|v1\.(0|[1-9][0-9]*))$
                            type: string
                        type: object
                      quota:
                        description: quota names the Quota that limits the sum over
                          the tenant's namespaces.
                        maxLength: 1024
                        type: string
                      routeServices:
                        description: routeServices says how the gateway calls the
                          tenant's route services.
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
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
                            items:
                              maxLength: 1024
                              type: string
                            maxItems: 10000
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      serviceAccounts:
                        description: serviceAccounts names the accounts that Pods
                          may not run as. A Pod that names none runs as default.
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
                            description: allowed admits only these. Unset or empty,
                              it admits everything but a node pool. The entry "" admits
                              an object that names none.
                            items:
                              maxLength: 1024
                              type: string
                            maxItems: 10000
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      suspended:
                        description: suspended lets members only read, refuses new
                          Pods and hosts, and has hostfence's gateway answer 503.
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
                  namespacesVisible:
                    description: namespacesVisible lets members list all namespaces.
                      It is off by default, since it shows other teams' names.
                    type: boolean
                  readableByMembers:
                    description: |-
                      readableByMembers lets members read their own Tenant and the GatewayClasses. The default is true.
                      It takes a ClusterRoleBinding for each Tenant, and the API server goes through those for every request.
                    type: boolean
                type: object
            type: object
          status:
            description: status is what the leading manager has made of it.
            properties:
              conditions:
                description: conditions has Ready, which is False while the spec is
                  malformed, and with hosts.sources also SourcesWatched.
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
              inForce:
                description: inForce is the last well-formed spec, with the defaults
                  filled in.
                properties:
                  gateway:
                    description: gateway says what hostfence's own gateway serves.
                    properties:
                      addressPerGateway:
                        description: |-
                          addressPerGateway gives every Gateway outside the tenants a Service and an address of its own.
                          Without it, only those that set infrastructure or addresses get one.
                        type: boolean
                      className:
                        description: className is the GatewayClass that it serves.
                          The default is hostfence.
                        maxLength: 253
                        type: string
                      profile:
                        description: profile is how much of Gateway API it serves.
                          The default is Standard.
                        enum:
                        - Standard
                        - Strict
                        type: string
                      proxyProtocol:
                        description: |-
                          proxyProtocol says that the load balancer begins every connection with a PROXY header,
                          which names the client. A connection without one is then refused.
                        type: boolean
                      routeServices:
                        description: routeServices says which calls to route services
                          may stay inside the gateway.
                        properties:
                          hairpinning:
                            description: hairpinning applies to routes outside every
                              tenant. A tenant's routes follow its Tenant.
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
                          platformNamespaces:
                            description: |-
                              platformNamespaces are those whose routes may take any tenant's hairpinned calls. "*" stands for any text.
                              The default is kube-*, openshift, openshift-* and hostfence's own. An empty list means none.
                            items:
                              maxLength: 63
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      trustedProxies:
                        description: trustedProxies are the CIDRs of the peers whose
                          X-Forwarded-For and X-Forwarded-Proto are believed.
                        items:
                          maxLength: 49
                          type: string
                        maxItems: 256
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  hosts:
                    description: hosts says what claims a hostname.
                    properties:
                      annotations:
                        description: annotations are more annotation keys whose values
                          are lists of hostnames.
                        items:
                          maxLength: 317
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      deepWildcardClasses:
                        description: |-
                          deepWildcardClasses are the Ingress classes on which the "*" of a rule's host spans several labels.
                          Those of F5 NGINX, Istio and AWS's ALB need not be listed.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      otherKinds:
                        description: |-
                          otherKinds says how the kinds of other projects, such as Istio, Traefik and cert-manager, are judged. With Enforce,
                          the default, the Tenant's mode applies. With Warn, a name outside the policy is admitted with a warning, and another tenant's is denied.
                        enum:
                        - Warn
                        - Enforce
                        - Ignore
                        type: string
                      ownership:
                        description: ownership gives every hostname one holder, recorded
                          in a HostClaim. The default is true.
                        type: boolean
                      routeDomains:
                        description: |-
                          routeDomains are the domains under which OpenShift's routers serve a Route's
                          subdomain and generate hosts. By default they are read from the cluster.
                        items:
                          maxLength: 1024
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                      sources:
                        description: sources are the platform's own kinds that claim
                          hostnames.
                        items:
                          description: HostSource is a namespaced kind of the platform's
                            own whose fields hold hostnames.
                          properties:
                            fields:
                              description: fields are metadata.name or paths below
                                spec, such as spec.domains[].name. "[]" means each
                                entry of a list.
                              items:
                                maxLength: 256
                                type: string
                              maxItems: 16
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: atomic
                            group:
                              description: group is the kind's API group, such as
                                example.com.
                              maxLength: 253
                              type: string
                            kind:
                              description: kind is its name, such as Site.
                              maxLength: 63
                              type: string
                            purpose:
                              description: purpose is Traffic (the default), DNS or
                                Certificate.
                              enum:
                              - Traffic
                              - DNS
                              - Certificate
                              type: string
                            wildcardDepth:
                              description: wildcardDepth is OneLabel or Any. The default
                                is Any, and OneLabel for a Certificate.
                              enum:
                              - OneLabel
                              - Any
                              type: string
                          required:
                          - fields
                          - group
                          - kind
                          type: object
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  limits:
                    description: limits bound what one tenant may cost the others.
                    properties:
                      certificatesPerBundle:
                        description: certificatesPerBundle is how many CA certificates
                          one BackendTLSPolicy may trust. The default is 200.
                        format: int32
                        minimum: 1
                        type: integer
                      certificatesPerChain:
                        description: certificatesPerChain is how many certificates
                          the Secret of a listener may have. The default is 10.
                        format: int32
                        minimum: 1
                        type: integer
                      certificatesPerTenant:
                        description: |-
                          certificatesPerTenant is how many certificates the gateway has cert-manager keep for one
                          tenant's routes. An unused one counts until it is deleted. The default is 50.
                        format: int32
                        minimum: 1
                        type: integer
                      findingsPerCheck:
                        description: |-
                          findingsPerCheck is how many findings of each level `hostfence check` lists. It counts
                          the rest. The default is 10,000.
                        format: int32
                        minimum: 1
                        type: integer
                      gatewayDrainingMiB:
                        description: |-
                          gatewayDrainingMiB is how much memory those workers may hold. Past it, some are ended with their connections. A tenant
                          whose changes have left behind a sixth of either limit gets one reload in 27 seconds. The default is 1,536.
                        format: int32
                        minimum: 1
                        type: integer
                      gatewayDrainingWorkers:
                        description: |-
                          gatewayDrainingWorkers is how many NGINX workers of earlier configurations a gateway replica keeps for
                          their open requests. The default is 200, so that gatewayDrainingMiB is reached first.
                        format: int32
                        minimum: 1
                        type: integer
                      gatewayEntriesPerTenant:
                        description: |-
                          gatewayEntriesPerTenant is how large one tenant's listeners and routes may be in the gateway's configuration. Each rule,
                          match, condition, header edit and backend is an entry, and so is each KiB of their text. The default is 10,000.
                        format: int32
                        minimum: 1
                        type: integer
                      gatewayReloadsPerMinute:
                        description: |-
                          gatewayReloadsPerMinute is how often one tenant's changes may reload a gateway replica's NGINX. Further
                          changes wait, and are loaded together. The default is 30.
                        format: int32
                        minimum: 1
                        type: integer
                      hostEntriesPerTenant:
                        description: |-
                          hostEntriesPerTenant is how many times the objects of one tenant may name a host, the
                          same or another. The default is 100,000.
                        format: int32
                        minimum: 1
                        type: integer
                      namesPerObject:
                        description: namesPerObject is how many distinct hostnames
                          one object may claim. The default is 1,024.
                        format: int32
                        minimum: 1
                        type: integer
                      namesPerTenant:
                        description: namesPerTenant is how many distinct hostnames
                          the objects of one tenant may use. The default is 10,000.
                        format: int32
                        minimum: 1
                        type: integer
                      newCertificatesPerDay:
                        description: newCertificatesPerDay is how many of those may
                          be created in any 24 hours. Renewals do not count. The default
                          is 20.
                        format: int32
                        minimum: 1
                        type: integer
                      pendingCertificatesPerTenant:
                        description: |-
                          pendingCertificatesPerTenant is how many of those may wait for their first issuance at once. A name without DNS
                          waits for ever, and holds one of the 60 challenges that cert-manager works on by default. The default is 10.
                        format: int32
                        minimum: 1
                        type: integer
                      requestsPerTenant:
                        description: requestsPerTenant is how many requests to one
                          tenant's routes a gateway replica has in flight. The default
                          is 2,048.
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                      rulesPerObject:
                        description: |-
                          rulesPerObject is how many entries one Ingress may have in spec.rules and spec.tls
                          together. The default is 10,000.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  rules:
                    description: rules says what holds beside every Tenant's rules.
                    properties:
                      platformImages:
                        description: |-
                          platformImages are images that every tenant may run, such as injected sidecars. An entry is written as in a
                          Tenant's imageRegistries, with no tag: docker.io/istio/proxyv2.
                        items:
                          maxLength: 250
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: atomic
                    type: object
                  tenants:
                    description: tenants says what every Tenant gives its members.
                    properties:
                      defaults:
                        description: |-
                          defaults has the fields that hold for every Tenant that does not set them. TENANT.NAME within double braces
                          stands for its name. They stay in force after the HostfenceConfig is deleted: to end them, remove this field.
                        properties:
                          accessControl:
                            description: accessControl says who works in the tenant's
                              namespaces.
                            properties:
                              bindings:
                                description: |-
                                  bindings give a role in some of the tenant's namespaces, or one of the platform's ClusterRoles.
                                  Those in the HostfenceConfig's tenants.defaults are added to these.
                                items:
                                  description: Binding gives users and groups either
                                    a role or a clusterRole, within the tenant.
                                  properties:
                                    clusterRole:
                                      description: clusterRole names a ClusterRole
                                        on which the platform has given the manager
                                        the verb bind.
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
                                      description: namespaces are full names, in which
                                        * stands for any text. Unset, it means all
                                        of the tenant's.
                                      items:
                                        maxLength: 253
                                        type: string
                                      maxItems: 256
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    role:
                                      description: role is owner, editor or viewer,
                                        with its rights on routes.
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
                                description: editors are bound to the edit role, and
                                  may manage routes.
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
                                description: owners are bound to the admin role, and
                                  may manage Gateways and routes.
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
                                description: viewers are bound to the view role, and
                                  may read Gateways and routes.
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
                                  description: imagePullSecret adds the copy of a
                                    Secret to the imagePullSecrets of the ServiceAccount
                                    default.
                                  type: boolean
                                kind:
                                  description: kind is Secret or ConfigMap.
                                  enum:
                                  - Secret
                                  - ConfigMap
                                  type: string
                                name:
                                  description: name is that of the source, and of
                                    each copy.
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
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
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
                                description: denyWildcards denies every wildcard host
                                  and every catch-all, even if listed.
                                type: boolean
                              exceptions:
                                description: |-
                                  exceptions admit names for a while, with a warning. They end by themselves, and
                                  take no name from another tenant.
                                items:
                                  description: HostException admits one name that
                                    the rest of the policy does not.
                                  properties:
                                    host:
                                      description: host is an exact name, or a wildcard
                                        that is compared as written.
                                      maxLength: 1024
                                      type: string
                                    reason:
                                      description: reason is shown in the warning.
                                      maxLength: 256
                                      type: string
                                    until:
                                      description: 'until is when the exception ends,
                                        in RFC 3339: "2027-03-01T00:00:00Z".'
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
                            description: imageRegistries limits where images come
                              from. An entry is a registry, or a registry and a path,
                              such as ghcr.io/red.
                            properties:
                              allowed:
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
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
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
                                items:
                                  maxLength: 1024
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          namespaces:
                            description: namespaces lists the namespaces to create
                              and the metadata to set on them.
                            properties:
                              metadata:
                                description: metadata is set on the tenant's namespaces.
                                properties:
                                  common:
                                    description: common is set on every namespace
                                      of the tenant.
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
                                    description: specific is set on the namespaces
                                      that each entry names, and wins over common.
                                    items:
                                      description: SpecificMetadata is metadata for
                                        some of a tenant's namespaces.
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
                                          description: namespaces are full names,
                                            prefix included.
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
                                description: sandboxes gives each user among the owners
                                  and editors a namespace.
                                properties:
                                  enabled:
                                    description: enabled creates <tenant>-<user>-sandbox
                                      for each user among the owners and editors.
                                    type: boolean
                                  private:
                                    description: private binds nobody but its user
                                      in a sandbox.
                                    type: boolean
                                type: object
                              selfService:
                                description: selfService lets the owners create and
                                  delete namespaces themselves.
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
                                    description: defaultTTL is the time to live of
                                      a namespace that names none, such as 72h or
                                      1h30m.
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
                                    description: maxTTL is the longest time to live
                                      that an owner may ask for.
                                    maxLength: 32
                                    type: string
                                type: object
                              withTenantPrefix:
                                description: withTenantPrefix creates the namespace
                                  <tenant>-<entry> for each entry.
                                items:
                                  maxLength: 253
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                              withoutTenantPrefix:
                                description: withoutTenantPrefix creates a namespace
                                  of exactly each entry's name.
                                items:
                                  maxLength: 253
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          network:
                            description: network limits how the tenant's Pods can
                              be reached.
                            properties:
                              allowFrom:
                                description: allowFrom has the CIDRs that isolate
                                  admits too, such as the nodes' for an ingress controller
                                  on the host's network.
                                items:
                                  maxLength: 64
                                  type: string
                                maxItems: 256
                                type: array
                                x-kubernetes-list-type: atomic
                              denyExternalIPs:
                                description: denyExternalIPs refuses Services with
                                  externalIPs. It is true unless it is written as
                                  false.
                                type: boolean
                              denyExternalNames:
                                description: denyExternalNames refuses Services of
                                  type ExternalName.
                                type: boolean
                              denyHostPorts:
                                description: denyHostPorts refuses Pods with a hostPort
                                  or with hostNetwork.
                                type: boolean
                              denyLoadBalancers:
                                description: denyLoadBalancers refuses Services of
                                  type LoadBalancer.
                                type: boolean
                              denyNodePorts:
                                description: denyNodePorts refuses Services of type
                                  NodePort, and LoadBalancers that allocate node ports.
                                type: boolean
                              isolate:
                                description: isolate keeps a NetworkPolicy in each
                                  namespace that shuts out other tenants. rulesMode
                                  does not affect it.
                                type: boolean
                            type: object
                          nodePools:
                            description: |-
                              nodePools names the pools whose label and taint hostfence.dev/pool the tenant's Pods may select and tolerate.
                              Unset or empty, that is none. Unless the list has "", for the common nodes, each Pod must select one of them.
                            properties:
                              allowed:
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
                                items:
                                  maxLength: 1024
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podPriorityClasses:
                            description: podPriorityClasses limits the priority classes
                              of Pods. A class that begins with system- is refused
                              unless it is listed.
                            properties:
                              allowed:
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
                                items:
                                  maxLength: 1024
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podSecurity:
                            description: podSecurity limits what the tenant's Pods
                              may do on a node.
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
                                description: version is the version of Kubernetes
                                  whose standard applies, such as v1.34, or latest.
                                maxLength: 16
                                pattern: ^(latest|v1\.(0|[1-9][0-9]*))$
                                type: string
                            type: object
                          quota:
                            description: quota names the Quota that limits the sum
                              over the tenant's namespaces.
                            maxLength: 1024
                            type: string
                          routeServices:
                            description: routeServices says how the gateway calls
                              the tenant's route services.
                            properties:
                              hairpinning:
                                description: hairpinning says which calls to route
                                  services may stay inside the gateway.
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
                                    description: namespace is the RouteService's.
                                      It must belong to no tenant.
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
                            description: runtimeClasses limits the RuntimeClasses
                              of Pods.
                            properties:
                              allowed:
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
                                items:
                                  maxLength: 1024
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          serviceAccounts:
                            description: serviceAccounts names the accounts that Pods
                              may not run as. A Pod that names none runs as default.
                            properties:
                              denied:
                                description: denied refuses these, and admits all
                                  others.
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
                                description: allowed admits only these. Unset or empty,
                                  it admits everything but a node pool. The entry
                                  "" admits an object that names none.
                                items:
                                  maxLength: 1024
                                  type: string
                                maxItems: 10000
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          suspended:
                            description: suspended lets members only read, refuses
                              new Pods and hosts, and has hostfence's gateway answer
                              503.
                            properties:
                              reason:
                                description: reason is shown to the members in each
                                  denial.
                                maxLength: 256
                                minLength: 1
                                type: string
                            required:
                            - reason
                            type: object
                        type: object
                      namespacesVisible:
                        description: namespacesVisible lets members list all namespaces.
                          It is off by default, since it shows other teams' names.
                        type: boolean
                      readableByMembers:
                        description: |-
                          readableByMembers lets members read their own Tenant and the GatewayClasses. The default is true.
                          It takes a ClusterRoleBinding for each Tenant, and the API server goes through those for every request.
                        type: boolean
                    type: object
                type: object
              namespace:
                description: namespace is where hostfence is installed.
                type: string
              observedGeneration:
                description: observedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: a cluster has one HostfenceConfig; set metadata.name to cluster
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
    subresources:
      status: {}
