# hostfence with a certificate from OpenShift's service CA.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../../base
components:
- ../mounted-certificate
patches:
- target: {kind: Service, name: hostfence-webhook}
  patch: |-
    - op: add
      path: /metadata/annotations
      value: {service.beta.openshift.io/serving-cert-secret-name: hostfence-webhook-cert}
- target: {kind: ValidatingWebhookConfiguration, name: hostfence}
  patch: |-
    - op: add
      path: /metadata/annotations
      value: {service.beta.openshift.io/inject-cabundle: "true"}
