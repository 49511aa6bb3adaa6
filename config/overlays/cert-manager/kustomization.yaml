# hostfence with a certificate from cert-manager.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../base
- certificate.yaml
components:
- ../mounted-certificate
patches:
- target: {kind: ValidatingWebhookConfiguration, name: hostfence}
  patch: |-
    - op: add
      path: /metadata/annotations
      value: {cert-manager.io/inject-ca-from: hostfence-system/hostfence-webhook}
