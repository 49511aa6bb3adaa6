# The optional gateway. Apply it after hostfence and the Gateway API CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- account.yaml
- class.yaml
- deployment.yaml
- disruption-budget.yaml
- role.yaml
- services.yaml
