package admission

import (
	"slices"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// This file lets a site that outlasts its grant renew its certificate. A name that another tenant holds is still refused afterwards.

// admitSolvers clears HostNotAllowed from each name that the object only solves ACME challenges for, if another
// object of its namespace serves that name.
func (j Judge) admitSolvers(review policy.Review, namespace string) {
	servesIt := func(u ownership.Use) bool { return u.Object.Namespace == namespace && !u.Solver }
	for i, f := range review.Findings {
		if f.Solver && f.Reason == v1beta3.HostNotAllowed {
			j.Inventory.Read(func(w ownership.World) {
				if slices.ContainsFunc(w.Uses(f.Host.Name), servesIt) {
					review.Findings[i].Reason = ""
				}
			})
		}
	}
}

// admitRenewalRequests clears the violations of a CertificateRequest that a Certificate of its namespace has already.
func (j Judge) admitRenewalRequests(review policy.Review, request claims.Ref) {
	// A finding with a Detail is about a limit.
	byPolicy := func(f policy.Finding) bool { return f.Certificate && f.Reason != "" && f.Detail == "" }
	if review.Policy.Hosts == nil || !slices.ContainsFunc(review.Findings, byPolicy) {
		return
	}
	certified := j.renewable(request)
	for i, f := range review.Findings {
		if byPolicy(f) && certified[f.Key()] {
			review.Findings[i].Reason = ""
		}
	}
}

// renewable returns the claims of the Certificates in a CertificateRequest's namespace. It is nil for any other kind.
func (j Judge) renewable(request claims.Ref) map[claims.Key]bool {
	if request.Group != claims.CertManagerGroup || request.Kind != "CertificateRequest" {
		return nil
	}
	certified := map[claims.Key]bool{}
	for _, e := range j.Inventory.Entries(request.Namespace) {
		if e.Group == claims.CertManagerGroup && e.Kind == "Certificate" {
			for _, c := range e.Claims {
				certified[c.Key()] = true
			}
		}
	}
	return certified
}
