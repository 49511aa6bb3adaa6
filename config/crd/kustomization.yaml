apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- hostfence.dev_hostclaims.yaml
- hostfence.dev_hostfenceconfigs.yaml
- hostfence.dev_lastdefaults.yaml
- hostfence.dev_routeservices.yaml
- tenantoperator.stakater.com_quotas.yaml
- tenantoperator.stakater.com_tenants.yaml
