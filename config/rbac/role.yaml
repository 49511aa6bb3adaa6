---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hostfence-manager
rules:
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hostfence-manager
  namespace: hostfence-system
rules:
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
