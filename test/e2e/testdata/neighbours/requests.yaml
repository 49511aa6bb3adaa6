# The two ways in which a team can ask the platform's issuer for a name.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: own, namespace: ${NAMESPACE}}
spec:
  dnsNames: [${HOST}]
  secretName: own
  issuerRef: {kind: ClusterIssuer, name: ${NAME}}
---
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata: {name: own, namespace: ${NAMESPACE}}
spec:
  request: ${CSR}
  issuerRef: {kind: ClusterIssuer, name: ${NAME}}
