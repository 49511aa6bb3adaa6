package v1beta3

// HostValidationConfig says which hostnames a tenant may use. The grants are
// allowed, exclusiveDomains, allowedDomains and allowedRegex: a name passes if any
// one admits it. With no grant at all, every name passes. A catch-all always needs allowCatchAll.
type HostValidationConfig struct {
	// allowed lists exact names. A wildcard is compared as written:
	// "*.example.com" permits that wildcard host, and not "app.example.com".
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Allowed []string `json:"allowed,omitzero"`

	// allowedDomains lists domains. Each permits itself and everything under it
	// at any depth, wildcards included.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	AllowedDomains []string `json:"allowedDomains,omitzero"`

	// exclusiveDomains grants domains as allowedDomains does, and keeps every other tenant out of
	// them, used or not. Only another tenant's allowed list, or its deeper exclusive domain, is stronger.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	ExclusiveDomains []string `json:"exclusiveDomains,omitzero"`

	// allowedRegex is an RE2 expression that must match the whole name, ignoring
	// case. It never permits a wildcard host.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	AllowedRegex string `json:"allowedRegex,omitempty" defaults:"regex"`

	// denyWildcards denies every wildcard host and every catch-all, even if listed.
	// +optional
	DenyWildcards *bool `json:"denyWildcards,omitempty"`

	// allowCatchAll permits objects that take every host, such as an Ingress rule
	// without one, or raw router configuration in an annotation. It cannot be set together with denyWildcards.
	// +optional
	AllowCatchAll *bool `json:"allowCatchAll,omitempty"`

	// allowGeneratedHosts permits a Route the host that OpenShift generates for
	// it: <name>-<namespace>.<route domain>.
	// +optional
	AllowGeneratedHosts *bool `json:"allowGeneratedHosts,omitempty"`

	// shared lists names that this tenant may use alongside other tenants that
	// list them too. A wildcard shares the names under it. It grants nothing by itself.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Shared []string `json:"shared,omitzero"`

	// exceptions admit names for a while, with a warning. They end by themselves, and
	// take no name from another tenant.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Exceptions []HostException `json:"exceptions,omitzero"`

	// mode is Enforce, the default, or Warn. In Warn mode HostNotAllowed,
	// WildcardDenied and HostRequired are warnings; the other reasons still deny.
	// +optional
	Mode Mode `json:"mode,omitempty"`
}

// HostException admits one name that the rest of the policy does not.
type HostException struct {
	// host is an exact name, or a wildcard that is compared as written.
	// +kubebuilder:validation:MaxLength=1024
	Host string `json:"host"`

	// until is when the exception ends, in RFC 3339: "2027-03-01T00:00:00Z".
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=64
	Until string `json:"until"`

	// reason is shown in the warning.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason,omitempty"`
}

// Mode says whether a violation is denied or only warned about.
//
// +kubebuilder:validation:Enum=Enforce;Warn
type Mode string

// The modes of a host policy, and of the other rules.
const (
	ModeEnforce Mode = "Enforce"
	ModeWarn    Mode = "Warn"
)

// HostReason says why a tenant may not use a host.
type HostReason string

// The reasons that appear in denials, Events and status.
const (
	// HostNotAllowed means that no grant admits the name.
	HostNotAllowed HostReason = "HostNotAllowed"
	// WildcardDenied means that denyWildcards forbids a wildcard or catch-all.
	WildcardDenied HostReason = "WildcardDenied"
	// HostRequired means that the object would take every host.
	HostRequired HostReason = "HostRequired"
	// HostInvalid means that the name is malformed.
	HostInvalid HostReason = "HostInvalid"
	// HostClaimed means that the name belongs to somebody else.
	HostClaimed HostReason = "HostClaimed"
	// TenantNotFound means that the namespace's label names no Tenant.
	TenantNotFound HostReason = "TenantNotFound"
	// PolicyInvalid means that the Tenant's policy does not compile.
	PolicyInvalid HostReason = "PolicyInvalid"
	// TenantSuspended means that the Tenant has spec.suspended, or had it when it was deleted. Pods and members' writes are refused with it too.
	TenantSuspended HostReason = "TenantSuspended"
	// LimitExceeded means that the object, or its tenant, is past one of the limits in HostfenceConfig.
	LimitExceeded HostReason = "LimitExceeded"
)
