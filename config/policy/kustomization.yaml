apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bindings.yaml
- isolation.yaml
- namespace-rules.yaml
- own-bindings.yaml
- pod-bindings.yaml
- pod-probe.yaml
- pool-templates.yaml
- projects.yaml
- quota-share.yaml
- quota.yaml
- rules.yaml
- self-service.yaml
- suspended-members.yaml
- suspended-pods.yaml
- terminating.yaml
