# The serving certificate has a CA above it, so that renewing it leaves the CA bundle alone.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: hostfence-selfsigned
  namespace: hostfence-system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hostfence-ca
  namespace: hostfence-system
spec:
  isCA: true
  commonName: hostfence-ca
  secretName: hostfence-ca
  duration: 87600h
  privateKey: {rotationPolicy: Never}
  issuerRef: {name: hostfence-selfsigned}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: hostfence-ca
  namespace: hostfence-system
spec:
  ca: {secretName: hostfence-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hostfence-webhook
  namespace: hostfence-system
spec:
  dnsNames: [hostfence-webhook.hostfence-system.svc]
  secretName: hostfence-webhook-cert
  issuerRef: {name: hostfence-ca}
