apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- auditor.yaml
- config-reader.yaml
- copies.yaml
- manager.yaml
- metrics-reader.yaml
- role.yaml
- self-service-roles.yaml
- tenant-roles.yaml
