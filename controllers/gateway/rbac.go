package gateway

// The gateway's role is these rights and those of package watch.
// +kubebuilder:rbac:groups="",resources=services;secrets;configmaps,verbs=get;list;watch
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=get;list;watch
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=gatewayclasses;tcproutes;udproutes;backendtlspolicies;referencegrants,verbs=list;watch
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=gatewayclasses/status;gateways/status;listenersets/status;backendtlspolicies/status,verbs=update
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=httproutes/status;grpcroutes/status;tlsroutes/status;tcproutes/status;udproutes/status,verbs=update
// +kubebuilder:rbac:groups=hostfence.dev,resources=routeservices,verbs=list;watch
// +kubebuilder:rbac:groups=hostfence.dev,resources=routeservices/status,verbs=update

// The Services of Gateways with an address of their own.
// +kubebuilder:rbac:groups="",namespace=hostfence-system,resources=services,verbs=create;patch;delete

// Leader election and Events.
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=hostfence-system,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=hostfence-system,resources=leases,resourceNames=hostfence-gateway,verbs=get;update
// +kubebuilder:rbac:groups="";events.k8s.io,resources=events,verbs=create;patch

// Checking who reads the metrics.
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create
