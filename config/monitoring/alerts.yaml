apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: hostfence
  namespace: hostfence-system
spec:
  groups:
  - name: hostfence-manager
    rules:
    # A replica that runs but is not ready is still scraped, so `up` alone would miss it.
    - alert: HostfenceManagerDown
      expr: >-
        max(kube_deployment_status_replicas_available{deployment="hostfence-manager"}) == 0
        or on () absent(up{job="hostfence-manager-metrics"} == 1)
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: No hostfence manager is ready, or none can be scraped.
        description: While none is ready, tenants cannot write Ingresses, Routes or Gateway API objects.
    # A missing gauge counts too, unless no manager is up, which has its own alert.
    - alert: HostfenceNotEnforced
      expr: absent(hostfence_enforced == 1) and on () up{job="hostfence-manager-metrics"} == 1
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: hostfence cannot prove that it enforces.
        description: Tenants may be able to use any hostname. Run `hostfence status` to see what is missing.
    - alert: HostfenceKindUnread
      expr: max(hostfence_unread_kinds) > 0
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: A hostfence manager cannot list a kind that holds hostnames.
        description: Tenants' new names are refused until it can. The manager's log names the kind.
    - alert: HostfenceWebhookUnreachable
      expr: >-
        sum by (name) (rate(apiserver_admission_webhook_rejection_count{name=~".+[.]hostfence[.]dev", error_type="calling_webhook_error"}[5m])) > 0
      for: 10m
      labels: {severity: critical}
      annotations:
        summary: The API server cannot call hostfence.
        description: Writes are refused because calls to {{ $labels.name }} fail. Check the certificate and the network path.
    - alert: HostfenceAdmissionErrors
      expr: >-
        sum(rate(hostfence_admission_verdicts_total{decision="error"}[5m]))
        / sum(rate(hostfence_admission_verdicts_total[5m])) > 0.05
      for: 10m
      labels: {severity: critical}
      annotations:
        summary: hostfence refuses writes that it cannot judge.
        description: "{{ $value | humanizePercentage }} of admission requests end in an error."
    - alert: HostfenceAdmissionSlow
      expr: histogram_quantile(0.99, sum by (le) (rate(hostfence_admission_duration_seconds_bucket[5m]))) > 1
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: hostfence is slow to judge writes.
        description: The 99th percentile is {{ $value | humanizeDuration }}. The API server gives up at 10s.
    - alert: HostfenceTenantViolations
      expr: max by (tenant) (hostfence_tenant_violations) > 0
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: A tenant uses hostnames that would be denied now.
        description: Tenant {{ $labels.tenant }} has {{ $value }} of them. Its status lists them.
    # A limit of zero forbids a resource, and is no budget to run out of.
    - alert: HostfenceTenantQuotaNearlyUsed
      expr: >-
        max by (tenant, resource) (hostfence_tenant_quota_used)
        / max by (tenant, resource) (hostfence_tenant_quota_hard > 0) > 0.9
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: A tenant is running out of its quota.
        description: Tenant {{ $labels.tenant }} uses {{ $value | humanizePercentage }} of its {{ $labels.resource }}.
    - alert: HostfenceExceptionsExpiring
      expr: max by (tenant) (hostfence_tenant_exceptions_expiring) > 0
      for: 5m
      labels: {severity: warning}
      annotations:
        summary: A tenant's exception for a hostname ends within 14 days.
        description: Tenant {{ $labels.tenant }} has {{ $value }} of them. Its status lists them.
  - name: hostfence-gateway
    rules:
    # Without absent(), since the gateway is optional.
    - alert: HostfenceGatewayDown
      expr: >-
        max(kube_deployment_status_replicas_available{deployment="hostfence-gateway"}) == 0
        or max(up{job="hostfence-gateway-metrics"}) == 0
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: No hostfence gateway is ready, or none can be scraped.
        description: While none is ready, no route of its GatewayClass is served.
    - alert: HostfenceGatewayReloadFailed
      expr: sum by (pod) (increase(hostfence_gateway_reloads_total{result="failure"}[15m])) > 0
      labels: {severity: warning}
      annotations:
        summary: NGINX refused a configuration.
        description: A reload failed in {{ $labels.pod }}. The last good configuration keeps serving.
    - alert: HostfenceGatewayNamespacesLeftOut
      expr: max(hostfence_gateway_namespaces_left_out) > 0
      for: 2m
      labels: {severity: critical}
      annotations:
        summary: The gateway does not serve some namespaces.
        description: NGINX refused the configuration of {{ $value }} of them. Their Gateways have Programmed=False.
    - alert: HostfenceGatewayCertificateExpiring
      expr: min by (secret) (hostfence_gateway_certificate_expiry_timestamp_seconds) - time() < 7 * 24 * 3600
      for: 15m
      labels: {severity: warning}
      annotations:
        summary: A served certificate expires within 7 days, or has expired.
        description: Renew the certificate in the Secret {{ $labels.secret }}. The gateway goes on serving it, and clients refuse it once it has expired.
