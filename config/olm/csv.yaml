# The part of the ClusterServiceVersion that is written by hand. `make bundle` adds the
# version, image, icon, examples, Deployment, permissions and webhooks.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  labels:
    operatorframework.io/arch.amd64: supported
    operatorframework.io/arch.arm64: supported
    operatorframework.io/os.linux: supported
  annotations:
    capabilities: Basic Install
    categories: Security,Networking
    createdAt: "2026-12-25T00:00:00Z"
    description: Gives each tenant of a cluster its namespaces, access, budget, rules and hostnames.
    repository: https://github.com/hostfence/hostfence
    support: hostfence
    features.operators.openshift.io/cnf: "false"
    features.operators.openshift.io/cni: "false"
    features.operators.openshift.io/csi: "false"
    features.operators.openshift.io/fips-compliant: "false"
    features.operators.openshift.io/proxy-aware: "false"
    features.operators.openshift.io/tls-profiles: "false"
    features.operators.openshift.io/token-auth-aws: "false"
    features.operators.openshift.io/token-auth-azure: "false"
    features.operators.openshift.io/token-auth-gcp: "false"
    operatorframework.io/suggested-namespace: hostfence-system
    operators.operatorframework.io/internal-objects: '["hostclaims.hostfence.dev", "lastdefaults.hostfence.dev"]'
spec:
  displayName: hostfence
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
  keywords: [multi-tenancy, namespaces, quota, hostname, ingress, route, gateway-api, admission]
  provider: {name: hostfence, url: "https://github.com/hostfence/hostfence"}
  links:
  - {name: Source and documentation, url: "https://github.com/hostfence/hostfence"}
  maturity: alpha
  # The last release. With olm.skipRange alone, a channel that has both would have two heads.
  replaces: hostfence.v0.2.0
  # HostClaim's selectable field is on by default from 1.31, and match conditions are stable from 1.30.
  minKubeVersion: 1.31.0
  installModes:
  - {type: OwnNamespace, supported: false}
  - {type: SingleNamespace, supported: false}
  - {type: MultiNamespace, supported: false}
  - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
    - name: tenants.tenantoperator.stakater.com
      version: v1beta3
      kind: Tenant
      displayName: Tenant
      description: A team, with its namespaces, members, budget, rules and hostnames.
      resources:
      - {kind: Namespace, version: v1, name: ""}
      - {kind: RoleBinding, version: v1, name: ""}
      specDescriptors:
      - path: desc
        displayName: Description
        description: What the tenant is, for people.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
      - path: hostValidationConfig
        displayName: Host policy
        description: The hostnames that the tenant may use.
      - path: hostValidationConfig.allowed
        displayName: Allowed hosts
        description: Exact names and wildcards.
      - path: hostValidationConfig.allowedDomains
        displayName: Allowed domains
        description: Domains, each with every name below it.
      - path: hostValidationConfig.allowedRegex
        displayName: Allowed pattern
        description: A regular expression for further names.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
      - path: hostValidationConfig.denyWildcards
        displayName: Deny wildcards
        description: Refuses wildcard hosts.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - path: hostValidationConfig.allowCatchAll
        displayName: Allow catch-all
        description: Admits objects that answer for every host.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch", "urn:alm:descriptor:com.tectonic.ui:advanced"]
      - path: hostValidationConfig.allowGeneratedHosts
        displayName: Allow generated hosts
        description: Admits the names that OpenShift generates for Routes.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch", "urn:alm:descriptor:com.tectonic.ui:advanced"]
      - path: hostValidationConfig.shared
        displayName: Shared hosts
        description: Names that the tenant shares with other tenants.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:advanced"]
      - path: hostValidationConfig.exceptions
        displayName: Exceptions
        description: Names that are admitted until a given time.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:advanced"]
      - path: hostValidationConfig.mode
        displayName: Mode
        description: Whether a violation is refused or only reported.
      - path: namespaces
        displayName: Namespaces
        description: The namespaces that hostfence creates for the tenant.
      - path: namespaces.onDeletePurgeNamespaces
        displayName: Delete namespaces with the Tenant
        description: Deleting the Tenant deletes the namespaces that hostfence created, with everything in them.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - path: quota
        displayName: Quota
        description: The name of the Quota that limits the tenant.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
      - path: accessControl
        displayName: Members
        description: The users and groups that own, edit and view the tenant's namespaces.
      - path: accessControl.ownersMayBind
        displayName: Members may bind others
        description: Lets members name users and groups in RoleBindings of their own, which stay when a member is removed.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - path: podSecurity
        displayName: Pod Security
        description: What the tenant's Pods may do on a node.
      - path: podSecurity.level
        displayName: Level
        description: The Pod Security Standard that the tenant's Pods must meet.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:select:privileged", "urn:alm:descriptor:com.tectonic.ui:select:baseline", "urn:alm:descriptor:com.tectonic.ui:select:restricted"]
      - path: podSecurity.version
        displayName: Version
        description: The version of Kubernetes whose standard applies, such as v1.34, or latest.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
      - path: network.isolate
        displayName: Isolate the network
        description: Shuts out other tenants' Pods.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - path: network.allowFrom
        displayName: Allow from
        description: The CIDRs that may still reach an isolated tenant, such as those of a load balancer.
      - path: routeServices.hairpinning.enabled
        displayName: Hairpinning
        description: Lets calls to route services stay inside the gateway.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - path: routeServices.hairpinning.allowlist
        displayName: Hairpinning allowlist
        description: The route services' hosts that may be called inside the gateway.
      statusDescriptors:
      - path: conditions
        displayName: Conditions
        description: The state of the tenant.
        x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]
      - path: namespaceCount
        displayName: Namespaces
        description: How many namespaces the tenant has.
        x-descriptors: ["urn:alm:descriptor:text"]
      - path: hosts.inUse
        displayName: Hosts in use
        description: How many hostnames the tenant's objects use.
        x-descriptors: ["urn:alm:descriptor:text"]
      - path: hosts.violationCount
        displayName: Violations
        description: How often stored objects break the host policy.
        x-descriptors: ["urn:alm:descriptor:text"]
    - name: quotas.tenantoperator.stakater.com
      version: v1beta1
      kind: Quota
      displayName: Quota
      description: A budget for each Tenant that names it, summed over that tenant's namespaces.
      resources:
      - {kind: ResourceQuota, version: v1, name: ""}
      - {kind: LimitRange, version: v1, name: ""}
      specDescriptors:
      - path: resourcequota
        displayName: Budget
        description: What a tenant may use in all its namespaces.
      - path: limitrange
        displayName: Limit range
        description: Defaults and bounds for each Pod, container and claim.
      statusDescriptors:
      - path: tenantCount
        displayName: Tenants
        description: How many Tenants name this Quota.
        x-descriptors: ["urn:alm:descriptor:text"]
    - name: routeservices.hostfence.dev
      version: v1alpha1
      kind: RouteService
      displayName: Route service
      description: A service that a route's requests pass through before they reach the backend. It needs the gateway.
      specDescriptors:
      - path: url
        displayName: URL
        description: Where the gateway sends each request first.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
      - path: caBundle
        displayName: CA bundle
        description: The certificates, in PEM, that verify the service.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:advanced"]
      statusDescriptors:
      - path: conditions
        displayName: Conditions
        description: The state of the route service.
        x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]
      - path: resolution
        displayName: Resolution
        description: Internal if calls stay inside the gateway, and External otherwise.
        x-descriptors: ["urn:alm:descriptor:text"]
      - path: reason
        displayName: Reason
        description: Why calls go that way.
        x-descriptors: ["urn:alm:descriptor:text"]
    - name: hostfenceconfigs.hostfence.dev
      version: v1alpha1
      kind: HostfenceConfig
      displayName: Settings
      description: The optional settings of this installation. Its name must be cluster.
      specDescriptors:
      - path: hosts.routeDomains
        displayName: Route domains
        description: The domains under which routers serve a Route's subdomain. By default they are read from the cluster.
      - path: hosts.annotations
        displayName: Host annotations
        description: More annotations whose values are lists of hostnames.
      - path: gateway.routeServices
        displayName: Route services
        description: Hairpinning for routes outside every tenant, and the namespaces that may take any tenant's calls.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:advanced"]
      - path: gateway.routeServices.hairpinning.enabled
        displayName: Hairpinning
        description: Lets calls from routes outside every tenant to route services stay inside the gateway.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:booleanSwitch"]
      - path: gateway.routeServices.hairpinning.allowlist
        displayName: Hairpinning allowlist
        description: The route services' hosts that may be called inside the gateway.
      - path: gateway.routeServices.platformNamespaces
        displayName: Platform namespaces
        description: The namespaces whose routes may take any tenant's hairpinned calls.
      - path: rules.platformImages
        displayName: Platform images
        description: Images that every tenant may run, such as injected sidecars.
      - path: limits
        displayName: Limits
        description: What one tenant may cost the others.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:advanced"]
      statusDescriptors:
      - path: conditions
        displayName: Conditions
        description: Whether the settings are in force.
        x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]
    - name: lastdefaults.hostfence.dev
      version: v1alpha1
      kind: LastDefaults
      displayName: Last defaults
      description: The Tenants' defaults that hold while the settings are deleted or malformed. hostfence writes it.
      specDescriptors:
      - path: defaults
        displayName: Defaults
        description: A copy of the last well-formed tenants.defaults.
    - name: hostclaims.hostfence.dev
      version: v1alpha1
      kind: HostClaim
      displayName: Host claim
      description: The record of which tenant holds a hostname. hostfence writes it.
      specDescriptors:
      - path: host
        displayName: Host
        description: The name or wildcard.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
      - path: tenant
        displayName: Tenant
        description: The holder.
        x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:text"]
