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
