package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/operator-framework/api/pkg/manifests"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// disagreements compares what OLM would make of the bundle with config/.
func disagreements(bundle *manifests.Bundle, src *source) []error {
	install := bundle.CSV.Spec.InstallStrategy.StrategySpec
	var registered []admissionv1.ValidatingWebhook
	for _, definition := range bundle.CSV.Spec.WebhookDefinitions {
		if definition.Type == olm.ValidatingAdmissionWebhook && definition.DeploymentName == managerName {
			registered = append(registered, definition.GetValidatingWebhook("", nil, nil))
		} else {
			registered = append(registered, admissionv1.ValidatingWebhook{Name: definition.GenerateName})
		}
	}
	return slices.Concat(
		compare("the ClusterRole of", byAccount(install.ClusterPermissions), map[string][]rbacv1.PolicyRule{managerName: src.clusterRules}),
		compare("the Role of", byAccount(install.Permissions), map[string][]rbacv1.PolicyRule{managerName: src.rules}),
		compare("the webhook", webhooksByName(registered), webhooksByName(src.webhooks)),
		compare("the", objectsByName(bundle.Objects), objectsByName(src.objects)),
	)
}

func compare[T any](what string, bundle, config map[string]T) []error {
	var findings []error
	for _, name := range slices.Sorted(maps.Keys(config)) {
		if got, found := bundle[name]; !found {
			findings = append(findings, fmt.Errorf("%s %s is missing from the bundle; run make bundle", what, name))
		} else if !equality.Semantic.DeepEqual(got, config[name]) {
			findings = append(findings, fmt.Errorf("%s %s differs from config/; run make bundle", what, name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bundle)) {
		if _, found := config[name]; !found {
			findings = append(findings, fmt.Errorf("%s %s does not belong in the bundle; run make bundle", what, name))
		}
	}
	return findings
}

func byAccount(permissions []olm.StrategyDeploymentPermissions) map[string][]rbacv1.PolicyRule {
	rules := map[string][]rbacv1.PolicyRule{}
	for _, p := range permissions {
		rules[p.ServiceAccountName] = append(rules[p.ServiceAccountName], p.Rules...)
	}
	return rules
}

// webhooksByName drops the Service's address, which OLM chooses, and the match conditions, which a CSV cannot hold.
func webhooksByName(webhooks []admissionv1.ValidatingWebhook) map[string]admissionv1.ValidatingWebhook {
	byName := map[string]admissionv1.ValidatingWebhook{}
	for _, w := range webhooks {
		if service := w.ClientConfig.Service; service != nil {
			w.ClientConfig.Service = &admissionv1.ServiceReference{Path: service.Path}
		}
		w.MatchConditions = nil
		byName[w.Name] = w
	}
	return byName
}

func objectsByName(objects []*unstructured.Unstructured) map[string]*unstructured.Unstructured {
	byName := map[string]*unstructured.Unstructured{}
	for _, o := range objects {
		if o.GetKind() != olm.ClusterServiceVersionKind {
			byName[o.GetKind()+" "+o.GetName()] = o
		}
	}
	return byName
}
