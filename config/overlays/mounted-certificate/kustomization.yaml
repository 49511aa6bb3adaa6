# Mounts the certificate that somebody else issues into hostfence-webhook-cert.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target: {kind: Deployment, name: hostfence-manager}
  patch: |-
    - op: add
      path: /spec/template/spec/volumes
      value: [{name: certificate, secret: {secretName: hostfence-webhook-cert}}]
    - op: add
      path: /spec/template/spec/containers/0/volumeMounts
      value: [{name: certificate, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}]
