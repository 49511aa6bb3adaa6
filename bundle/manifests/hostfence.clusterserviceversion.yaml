apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "tenantoperator.stakater.com/v1beta3",
          "kind": "Tenant",
          "metadata": {
            "name": "red"
          },
          "spec": {
            "accessControl": {
              "editors": {
                "groups": [
                  "red-developers"
                ]
              },
              "owners": {
                "users": [
                  "red-lead"
                ]
              }
            },
            "desc": "The red team's storefront",
            "hostValidationConfig": {
              "allowedDomains": [
                "red.example.com"
              ]
            },
            "namespaces": {
              "withTenantPrefix": [
                "dev",
                "prod"
              ]
            },
            "podSecurity": {
              "level": "baseline"
            }
          }
        },
        {
          "apiVersion": "tenantoperator.stakater.com/v1beta1",
          "kind": "Quota",
          "metadata": {
            "name": "small"
          },
          "spec": {
            "limitrange": {
              "limits": [
                {
                  "defaultRequest": {
                    "cpu": "100m"
                  },
                  "type": "Container"
                }
              ]
            },
            "resourcequota": {
              "hard": {
                "pods": "20",
                "requests.cpu": "4",
                "requests.storage": "50Gi"
              }
            }
          }
        },
        {
          "apiVersion": "hostfence.dev/v1alpha1",
          "kind": "RouteService",
          "metadata": {
            "name": "waf"
          },
          "spec": {
            "url": "https://waf.red.example.com/inspect"
          }
        },
        {
          "apiVersion": "hostfence.dev/v1alpha1",
          "kind": "HostfenceConfig",
          "metadata": {
            "name": "cluster"
          },
          "spec": {
            "hosts": {
              "ownership": true
            }
          }
        },
        {
          "apiVersion": "hostfence.dev/v1alpha1",
          "kind": "HostClaim",
          "metadata": {
            "name": "shop.red.example.com"
          },
          "spec": {
            "host": "shop.red.example.com",
            "right": "Matched",
            "since": "2026-01-01T00:00:00Z",
            "tenant": "red"
          }
        },
        {
          "apiVersion": "hostfence.dev/v1alpha1",
          "kind": "LastDefaults",
          "metadata": {
            "name": "cluster"
          },
          "spec": {
            "defaults": {
              "quota": "small"
            }
          }
        }
      ]
    capabilities: Basic Install
    categories: Security,Networking
    containerImage: hostfence:0.3.0
    createdAt: "2026-12-25T00:00:00Z"
    description: Gives each tenant of a cluster its namespaces, access, budget, rules
      and hostnames.
    features.operators.openshift.io/cnf: "false"
    features.operators.openshift.io/cni: "false"
    features.operators.openshift.io/csi: "false"
    features.operators.openshift.io/disconnected: "false"
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "false"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
    olm.skipRange: '>=0.0.0 <0.3.0'
    operatorframework.io/suggested-namespace: hostfence-system
    operators.operatorframework.io/internal-objects: '["hostclaims.hostfence.dev",
      "lastdefaults.hostfence.dev"]'
    repository: https://github.com/hostfence/hostfence
    support: hostfence
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  name: hostfence.v0.3.0
spec:
  apiservicedefinitions: {}
  cleanup:
    enabled: false
  customresourcedefinitions:
    owned:
    - description: A team, with its namespaces, members, budget, rules and hostnames.
      displayName: Tenant
      kind: Tenant
      name: tenants.tenantoperator.stakater.com
      resources:
      - kind: Namespace
        name: ""
        version: v1
      - kind: RoleBinding
        name: ""
        version: v1
      specDescriptors:
      - description: What the tenant is, for people.
        displayName: Description
        path: desc
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: The hostnames that the tenant may use.
        displayName: Host policy
        path: hostValidationConfig
      - description: Exact names and wildcards.
        displayName: Allowed hosts
        path: hostValidationConfig.allowed
      - description: Domains, each with every name below it.
        displayName: Allowed domains
        path: hostValidationConfig.allowedDomains
      - description: A regular expression for further names.
        displayName: Allowed pattern
        path: hostValidationConfig.allowedRegex
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Refuses wildcard hosts.
        displayName: Deny wildcards
        path: hostValidationConfig.denyWildcards
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: Admits objects that answer for every host.
        displayName: Allow catch-all
        path: hostValidationConfig.allowCatchAll
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Admits the names that OpenShift generates for Routes.
        displayName: Allow generated hosts
        path: hostValidationConfig.allowGeneratedHosts
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Names that the tenant shares with other tenants.
        displayName: Shared hosts
        path: hostValidationConfig.shared
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Names that are admitted until a given time.
        displayName: Exceptions
        path: hostValidationConfig.exceptions
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Whether a violation is refused or only reported.
        displayName: Mode
        path: hostValidationConfig.mode
      - description: The namespaces that hostfence creates for the tenant.
        displayName: Namespaces
        path: namespaces
      - description: Deleting the Tenant deletes the namespaces that hostfence created,
          with everything in them.
        displayName: Delete namespaces with the Tenant
        path: namespaces.onDeletePurgeNamespaces
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: The name of the Quota that limits the tenant.
        displayName: Quota
        path: quota
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: The users and groups that own, edit and view the tenant's namespaces.
        displayName: Members
        path: accessControl
      - description: Lets members name users and groups in RoleBindings of their own,
          which stay when a member is removed.
        displayName: Members may bind others
        path: accessControl.ownersMayBind
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: What the tenant's Pods may do on a node.
        displayName: Pod Security
        path: podSecurity
      - description: The Pod Security Standard that the tenant's Pods must meet.
        displayName: Level
        path: podSecurity.level
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:select:privileged
        - urn:alm:descriptor:com.tectonic.ui:select:baseline
        - urn:alm:descriptor:com.tectonic.ui:select:restricted
      - description: The version of Kubernetes whose standard applies, such as v1.34,
          or latest.
        displayName: Version
        path: podSecurity.version
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: Shuts out other tenants' Pods.
        displayName: Isolate the network
        path: network.isolate
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: The CIDRs that may still reach an isolated tenant, such as those
          of a load balancer.
        displayName: Allow from
        path: network.allowFrom
      - description: Lets calls to route services stay inside the gateway.
        displayName: Hairpinning
        path: routeServices.hairpinning.enabled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: The route services' hosts that may be called inside the gateway.
        displayName: Hairpinning allowlist
        path: routeServices.hairpinning.allowlist
      statusDescriptors:
      - description: The state of the tenant.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: How many namespaces the tenant has.
        displayName: Namespaces
        path: namespaceCount
        x-descriptors:
        - urn:alm:descriptor:text
      - description: How many hostnames the tenant's objects use.
        displayName: Hosts in use
        path: hosts.inUse
        x-descriptors:
        - urn:alm:descriptor:text
      - description: How often stored objects break the host policy.
        displayName: Violations
        path: hosts.violationCount
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1beta3
    - description: A budget for each Tenant that names it, summed over that tenant's
        namespaces.
      displayName: Quota
      kind: Quota
      name: quotas.tenantoperator.stakater.com
      resources:
      - kind: ResourceQuota
        name: ""
        version: v1
      - kind: LimitRange
        name: ""
        version: v1
      specDescriptors:
      - description: What a tenant may use in all its namespaces.
        displayName: Budget
        path: resourcequota
      - description: Defaults and bounds for each Pod, container and claim.
        displayName: Limit range
        path: limitrange
      statusDescriptors:
      - description: How many Tenants name this Quota.
        displayName: Tenants
        path: tenantCount
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1beta1
    - description: A service that a route's requests pass through before they reach
        the backend. It needs the gateway.
      displayName: Route service
      kind: RouteService
      name: routeservices.hostfence.dev
      specDescriptors:
      - description: Where the gateway sends each request first.
        displayName: URL
        path: url
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: The certificates, in PEM, that verify the service.
        displayName: CA bundle
        path: caBundle
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: The state of the route service.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: Internal if calls stay inside the gateway, and External otherwise.
        displayName: Resolution
        path: resolution
        x-descriptors:
        - urn:alm:descriptor:text
      - description: Why calls go that way.
        displayName: Reason
        path: reason
        x-descriptors:
        - urn:alm:descriptor:text
      version: v1alpha1
    - description: The optional settings of this installation. Its name must be cluster.
      displayName: Settings
      kind: HostfenceConfig
      name: hostfenceconfigs.hostfence.dev
      specDescriptors:
      - description: The domains under which routers serve a Route's subdomain. By
          default they are read from the cluster.
        displayName: Route domains
        path: hosts.routeDomains
      - description: More annotations whose values are lists of hostnames.
        displayName: Host annotations
        path: hosts.annotations
      - description: Hairpinning for routes outside every tenant, and the namespaces
          that may take any tenant's calls.
        displayName: Route services
        path: gateway.routeServices
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      - description: Lets calls from routes outside every tenant to route services
          stay inside the gateway.
        displayName: Hairpinning
        path: gateway.routeServices.hairpinning.enabled
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:booleanSwitch
      - description: The route services' hosts that may be called inside the gateway.
        displayName: Hairpinning allowlist
        path: gateway.routeServices.hairpinning.allowlist
      - description: The namespaces whose routes may take any tenant's hairpinned
          calls.
        displayName: Platform namespaces
        path: gateway.routeServices.platformNamespaces
      - description: Images that every tenant may run, such as injected sidecars.
        displayName: Platform images
        path: rules.platformImages
      - description: What one tenant may cost the others.
        displayName: Limits
        path: limits
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:advanced
      statusDescriptors:
      - description: Whether the settings are in force.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      version: v1alpha1
    - description: The Tenants' defaults that hold while the settings are deleted
        or malformed. hostfence writes it.
      displayName: Last defaults
      kind: LastDefaults
      name: lastdefaults.hostfence.dev
      specDescriptors:
      - description: A copy of the last well-formed tenants.defaults.
        displayName: Defaults
        path: defaults
      version: v1alpha1
    - description: The record of which tenant holds a hostname. hostfence writes it.
      displayName: Host claim
      kind: HostClaim
      name: hostclaims.hostfence.dev
      specDescriptors:
      - description: The name or wildcard.
        displayName: Host
        path: host
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      - description: The holder.
        displayName: Tenant
        path: tenant
        x-descriptors:
        - urn:alm:descriptor:com.tectonic.ui:text
      version: v1alpha1
  description: |
    hostfence is for platform teams who run one cluster for many teams. You write one `Tenant` per team, which:

    * creates the team's namespaces, binds its owners, editors and viewers, and can let owners create more namespaces;
    * names a `Quota`, which is one budget across those namespaces;
    * limits registries, classes, service accounts and ports, and can isolate the team's network;
    * lists the hostnames that the team may use. An Ingress, Route or Gateway API object for any other name, or for a name
      that another team holds, is refused when it is applied.

    ### Before you install

    * hostfence judges only namespaces with the label `stakater.com/tenant`. While it is down, those namespaces cannot be
      changed, hosts cannot be added in them, and growth under a Quota may be refused. Other namespaces are not affected.
    * The `Tenant` and `Quota` CRDs have the same names as those of Stakater's Multi-Tenant Operator, so a cluster can run
      only one of the two operators. hostfence is independent of Stakater.
    * The Route and Gateway API CRDs are optional.
    * The gateway, which serves HTTPRoutes, GRPCRoutes and RouteServices, is optional and is installed separately.
  displayName: hostfence
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCIgcm9sZT0iaW1nIiBhcmlhLWxhYmVsPSJob3N0ZmVuY2UiPgogIDxyZWN0IHdpZHRoPSI2NCIgaGVpZ2h0PSI2NCIgcng9IjEyIiBmaWxsPSIjMTc0MDVjIi8+CiAgPHBhdGggZD0iTTcgMjhoNTB2NUg3ek03IDQyaDUwdjVIN3oiIGZpbGw9IiM3ZmIyY2YiLz4KICA8cGF0aCBkPSJNMTEgNTRWMjJsNS03IDUgN3YzMnpNNDMgNTRWMjJsNS03IDUgN3YzMnoiIGZpbGw9IiNmZmYiLz4KICA8cGF0aCBkPSJNMjcgNTRWMTdsNS03IDUgN3YzN3oiIGZpbGw9IiNmNWI4M2QiLz4KPC9zdmc+Cg==
    mediatype: image/svg+xml
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - ""
          resourceNames:
          - hostfence-quota
          resources:
          - limitranges
          verbs:
          - create
          - delete
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - namespaces
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resourceNames:
          - hostfence-pod-security-probe
          resources:
          - pods
          verbs:
          - create
          - patch
        - apiGroups:
          - ""
          resourceNames:
          - hostfence-quota
          resources:
          - resourcequotas
          verbs:
          - patch
        - apiGroups:
          - ""
          resourceNames:
          - hostfence-quota
          - hostfence-quota-interim
          resources:
          - resourcequotas
          verbs:
          - create
          - delete
          - patch
        - apiGroups:
          - ""
          resources:
          - resourcequotas
          - services
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - ""
          resourceNames:
          - default
          resources:
          - serviceaccounts
          verbs:
          - list
          - watch
        - apiGroups:
          - ""
          - events.k8s.io
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - admissionregistration.k8s.io
          resources:
          - validatingadmissionpolicies
          - validatingadmissionpolicybindings
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - admissionregistration.k8s.io
          resources:
          - validatingwebhookconfigurations
          verbs:
          - list
          - watch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-configured
          resources:
          - validatingwebhookconfigurations
          verbs:
          - create
          - delete
          - patch
        - apiGroups:
          - apiextensions.k8s.io
          resources:
          - customresourcedefinitions
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - apisix.apache.org
          resources:
          - apisixroutes
          - apisixtlses
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - authentication.k8s.io
          resources:
          - tokenreviews
          verbs:
          - create
        - apiGroups:
          - authorization.k8s.io
          resources:
          - selfsubjectrulesreviews
          - subjectaccessreviews
          verbs:
          - create
        - apiGroups:
          - cert-manager.io
          resources:
          - certificaterequests
          - certificates
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - config.openshift.io
          resources:
          - ingresses
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - externaldns.k8s.io
          resources:
          - dnsendpoints
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - gateway.networking.k8s.io
          resources:
          - gatewayclasses
          - gateways
          - grpcroutes
          - httproutes
          - listenersets
          - tcproutes
          - tlsroutes
          - udproutes
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - gateway.networking.x-k8s.io
          resources:
          - xlistenersets
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - getambassador.io
          resources:
          - hosts
          - mappings
          - tcpmappings
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - hostfence.dev
          resources:
          - hostclaims
          verbs:
          - create
          - delete
          - get
          - list
          - update
          - watch
        - apiGroups:
          - hostfence.dev
          resources:
          - hostfenceconfigs
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - hostfence.dev
          resources:
          - hostfenceconfigs/status
          verbs:
          - update
        - apiGroups:
          - hostfence.dev
          resources:
          - lastdefaults
          verbs:
          - create
          - get
          - list
          - update
          - watch
        - apiGroups:
          - k8s.nginx.org
          resources:
          - transportservers
          - virtualserverroutes
          - virtualservers
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - networking.istio.io
          resources:
          - gateways
          - virtualservices
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - networking.k8s.io
          resources:
          - ingressclasses
          - ingresses
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - networking.k8s.io
          resourceNames:
          - hostfence-probe
          resources:
          - ingresses
          verbs:
          - create
          - patch
        - apiGroups:
          - networking.k8s.io
          resourceNames:
          - hostfence-isolation
          resources:
          - networkpolicies
          verbs:
          - create
          - delete
          - list
          - patch
          - watch
        - apiGroups:
          - operator.openshift.io
          resources:
          - ingresscontrollers
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - projectcontour.io
          resources:
          - httpproxies
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - rbac.authorization.k8s.io
          resources:
          - clusterrolebindings
          - clusterroles
          - rolebindings
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - admin
          - edit
          - hostfence-namespace-creator
          - hostfence-namespace-owner
          - hostfence-tenant-editor
          - hostfence-tenant-owner
          - hostfence-tenant-viewer
          - view
          resources:
          - clusterroles
          verbs:
          - bind
        - apiGroups:
          - rbac.authorization.k8s.io
          resourceNames:
          - hostfence-copier
          resources:
          - clusterroles
          verbs:
          - bind
        - apiGroups:
          - route.openshift.io
          resources:
          - routes
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - serving.knative.dev
          resources:
          - domainmappings
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - tenantoperator.stakater.com
          resources:
          - quotas
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - tenantoperator.stakater.com
          resources:
          - quotas/status
          - tenants/status
          verbs:
          - update
        - apiGroups:
          - tenantoperator.stakater.com
          resources:
          - tenants
          verbs:
          - get
          - list
          - patch
          - update
          - watch
        - apiGroups:
          - traefik.containo.us
          - traefik.io
          resources:
          - ingressroutes
          - ingressroutetcps
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-bindings
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-copies
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-isolation
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-namespace-rules
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-own-bindings
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pod-bindings
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pod-probe
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pool-templates
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-projects
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-quota
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-quota-share
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-rules
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-self-service
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-suspended-members
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-suspended-pods
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-terminating
          resources:
          - validatingadmissionpolicies
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-bindings
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-bindings-warn
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-class-rules
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-class-rules-warn
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-copies
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-isolation
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-namespace-rules
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-own-bindings
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-own-bindings-outside
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pod-bindings
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pod-bindings-warn
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pod-probe
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-pool-templates
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-projects
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-quota
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-quota-share
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-rules
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-rules-warn
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-self-service
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-suspended-members
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-suspended-pods
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-terminating
          resources:
          - validatingadmissionpolicybindings
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence
          resources:
          - validatingwebhookconfigurations
          verbs:
          - create
          - patch
          - delete
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence
          resources:
          - validatingwebhookconfigurations
          verbs:
          - list
          - watch
          - update
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - hostfence-hosts
          resources:
          - validatingwebhookconfigurations
          verbs:
          - delete
        serviceAccountName: hostfence-manager
      deployments:
      - label:
          app.kubernetes.io/component: manager
          app.kubernetes.io/name: hostfence
        name: hostfence-manager
        spec:
          replicas: 2
          selector:
            matchLabels:
              app.kubernetes.io/component: manager
              app.kubernetes.io/name: hostfence
          strategy:
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 0
          template:
            metadata:
              labels:
                app.kubernetes.io/component: manager
                app.kubernetes.io/name: hostfence
                hostfence.dev/own-certificate: "true"
            spec:
              containers:
              - args:
                - manager
                - --olm
                env:
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      apiVersion: v1
                      fieldPath: metadata.namespace
                image: hostfence:0.3.0
                livenessProbe:
                  failureThreshold: 4
                  httpGet:
                    path: /healthz
                    port: probes
                  periodSeconds: 4
                  terminationGracePeriodSeconds: 2
                  timeoutSeconds: 4
                name: manager
                ports:
                - containerPort: 10250
                  name: webhook
                - containerPort: 8443
                  name: metrics
                - containerPort: 8081
                  name: probes
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: probes
                  periodSeconds: 2
                  timeoutSeconds: 2
                resources:
                  requests:
                    cpu: 100m
                    memory: 128Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
              nodeSelector:
                kubernetes.io/os: linux
              priorityClassName: system-cluster-critical
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: hostfence-manager
              terminationGracePeriodSeconds: 40
              topologySpreadConstraints:
              - labelSelector:
                  matchLabels:
                    app.kubernetes.io/component: manager
                    app.kubernetes.io/name: hostfence
                maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
              - labelSelector:
                  matchLabels:
                    app.kubernetes.io/component: manager
                    app.kubernetes.io/name: hostfence
                maxSkew: 1
                topologyKey: topology.kubernetes.io/zone
                whenUnsatisfiable: ScheduleAnyway
      permissions:
      - rules:
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - create
          - get
          - update
        - apiGroups:
          - coordination.k8s.io
          resourceNames:
          - hostfence-manager
          resources:
          - leases
          verbs:
          - get
          - update
        serviceAccountName: hostfence-manager
    strategy: deployment
  installModes:
  - supported: false
    type: OwnNamespace
  - supported: false
    type: SingleNamespace
  - supported: false
    type: MultiNamespace
  - supported: true
    type: AllNamespaces
  keywords:
  - multi-tenancy
  - namespaces
  - quota
  - hostname
  - ingress
  - route
  - gateway-api
  - admission
  links:
  - name: Source and documentation
    url: https://github.com/hostfence/hostfence
  maturity: alpha
  minKubeVersion: 1.31.0
  provider:
    name: hostfence
    url: https://github.com/hostfence/hostfence
  relatedImages:
  - image: hostfence:0.3.0
    name: manager
  replaces: hostfence.v0.2.0
  version: 0.3.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: hostfence-manager
    failurePolicy: Ignore
    generateName: tenants.hostfence.dev
    sideEffects: None
    targetPort: webhook
    type: ValidatingAdmissionWebhook
