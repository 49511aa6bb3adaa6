# Scraping, alerts and a dashboard. Apply it after hostfence and the Prometheus Operator's CRDs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- account.yaml
- alerts.yaml
- service-monitors.yaml
configMapGenerator:
- name: hostfence-dashboard
  namespace: hostfence-system
  files: [hostfence.json]
  options:
    disableNameSuffixHash: true
    labels: {grafana_dashboard: "1"}
