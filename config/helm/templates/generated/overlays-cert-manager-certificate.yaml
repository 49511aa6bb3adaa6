{{/* Generated from config/overlays/cert-manager/certificate.yaml by `make chart`. DO NOT EDIT. */}}
{{- if eq .Values.certificates "certManager" }}
# The serving certificate has a CA above it, so that renewing it leaves the CA bundle alone.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: hostfence-selfsigned
  namespace: {{ quote .Release.Namespace }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hostfence-ca
  namespace: {{ quote .Release.Namespace }}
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
  namespace: {{ quote .Release.Namespace }}
spec:
  ca: {secretName: hostfence-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: hostfence-webhook
  namespace: {{ quote .Release.Namespace }}
spec:
  dnsNames: [hostfence-webhook.{{ .Release.Namespace }}.svc]
  secretName: hostfence-webhook-cert
  issuerRef: {name: hostfence-ca}
{{- end }}
