---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    admissions.enforcer/disabled: "true"
  name: hostfence
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hosts
  failurePolicy: Fail
  name: hosts.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  rules:
  - apiGroups:
    - networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - ingresses
    scope: Namespaced
  - apiGroups:
    - route.openshift.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - routes
    scope: Namespaced
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - httproutes
    - grpcroutes
    - tlsroutes
    - gateways
    - listenersets
    scope: Namespaced
  - apiGroups:
    - networking.istio.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - gateways
    - virtualservices
    scope: Namespaced
  - apiGroups:
    - traefik.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - ingressroutes
    - ingressroutetcps
    scope: Namespaced
  - apiGroups:
    - projectcontour.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - httpproxies
    scope: Namespaced
  - apiGroups:
    - serving.knative.dev
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - domainmappings
    scope: Namespaced
  - apiGroups:
    - cert-manager.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - certificates
    - certificaterequests
    scope: Namespaced
  - apiGroups:
    - externaldns.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - dnsendpoints
    scope: Namespaced
  - apiGroups:
    - gateway.networking.x-k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - xlistenersets
    scope: Namespaced
  - apiGroups:
    - traefik.containo.us
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - ingressroutes
    - ingressroutetcps
    scope: Namespaced
  - apiGroups:
    - k8s.nginx.org
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - virtualservers
    - virtualserverroutes
    - transportservers
    scope: Namespaced
  - apiGroups:
    - getambassador.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - mappings
    - tcpmappings
    - hosts
    scope: Namespaced
  - apiGroups:
    - apisix.apache.org
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - apisixroutes
    - apisixtlses
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hosts
  failurePolicy: Fail
  matchConditions:
  - expression: '!has(oldObject.metadata.deletionTimestamp) || object.?spec != oldObject.?spec
      || object.metadata.?annotations != oldObject.metadata.?annotations'
    name: not-just-finalizing
  - expression: |-
      object.metadata.?annotations != oldObject.metadata.?annotations &&
        [[object.metadata.?annotations.orValue({}), oldObject.metadata.?annotations.orValue({})]].exists(both,
          both.exists(annotations, size(annotations) > 256 || annotations.exists(key, both[0][?key] != both[1][?key] && (
            key in ['external-dns.kubernetes.io/hostname', 'external-dns.kubernetes.io/internal-hostname', 'external-dns.alpha.kubernetes.io/hostname', 'external-dns.alpha.kubernetes.io/internal-hostname', 'kubernetes.io/ingress.class', 'nginx.ingress.kubernetes.io/server-alias', 'nginx.ingress.kubernetes.io/server-alias-regex', 'nginx.ingress.kubernetes.io/from-to-www-redirect', 'haproxy-ingress.github.io/server-alias', 'haproxy-ingress.github.io/server-alias-regex', 'haproxy-ingress.github.io/redirect-from', 'haproxy-ingress.github.io/redirect-from-regex', 'ingress.kubernetes.io/server-alias', 'ingress.kubernetes.io/server-alias-regex', 'ingress.kubernetes.io/redirect-from', 'ingress.kubernetes.io/redirect-from-regex', 'konghq.com/host-aliases', 'konghq.com/snis', 'appgw.ingress.kubernetes.io/hostname-extension'] ||
            key.lowerAscii().startsWith('alb.ingress.kubernetes.io/conditions.') ||
            key.lowerAscii().startsWith('traefik.ingress.kubernetes.io/router.tls.domains') ||
            key.lowerAscii().startsWith('traefik.ingress.kubernetes.io/router.pathmatcher') ||
            key.matches('(^|/)(route-acl|(configuration|server|location|stream|auth|modsecurity|[a-z]+-config)-snippets?)$|^((nginx[.])?ingress[.]kubernetes[.]io|nginx[.](org|com)|haproxy[.](org|com)|haproxy-ingress[.]github[.]io)/(config-.*|.*snippets?)$|^(getambassador[.]io/config|zalando[.]org/skipper-routes)$') ||
            key.endsWith('/rewrite-target') && both[0][?key].orValue('').matches(r'[`"\pZ\p{Cc}]') ||
            key != 'kubectl.kubernetes.io/last-applied-configuration' && both[0][?key].orValue('').matches('[.][a-zA-Z]'))))) ||
      object.?spec != oldObject.?spec &&
        [object.?spec.orValue({})].exists(next, [oldObject.?spec.orValue({})].exists(stored,
          request.kind.group == 'networking.k8s.io' && request.kind.kind == 'Ingress' ?
            [next, stored].exists(spec, size(spec.?rules.orValue([])) > 256 || size(spec.?tls.orValue([])) > 256) ||
            next.?ingressClassName != stored.?ingressClassName && next.?rules.orValue([]).exists(rule, rule.?host.orValue('').startsWith('*')) ||
            next.?rules != stored.?rules && [next, stored].exists(spec, spec.?rules[?0].?http.?paths[?0].?path.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            next.?rules != stored.?rules && [next.?rules.orValue([]).map(rule, rule.?http.?paths.orValue([]))].exists(lists,
              lists.map(paths, size(paths)).sum() > 256 ||
              lists.exists(paths, paths.exists(p, size(p.?path.orValue('')) > 256 || p.?path.orValue('').matches(r'[`"\pZ\p{Cc}]')))) ||
            has(next.defaultBackend) != has(stored.defaultBackend) ||
            [[next, stored].map(spec, spec.?rules.orValue([]).map(rule, rule.?host.orValue('')))].exists(hosts,
              hosts[0] != hosts[1] && (size(hosts[0]) != size(hosts[1]) || size(hosts[0]) > 64 ||
                hosts[0].exists(host, size(hosts[0].filter(h, h == host)) != size(hosts[1].filter(h, h == host))))) ||
            next.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) != stored.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) :
          request.kind.group == 'route.openshift.io' && request.kind.kind == 'Route' ?
            next.?path != stored.?path && [next, stored].exists(spec, spec.?path.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            next.?path != stored.?path && (size(next.?path.orValue('')) > 256 || next.?path.orValue('').matches(r'[`"\pZ\p{Cc}]')) ||
            next.?host != stored.?host || next.?subdomain != stored.?subdomain || next.?wildcardPolicy != stored.?wildcardPolicy :
          request.kind.group == 'gateway.networking.k8s.io' && request.kind.kind in ['HTTPRoute', 'GRPCRoute', 'TLSRoute'] ?
            next.?hostnames != stored.?hostnames ||
            next.?rules != stored.?rules && [next, stored].exists(spec, spec.?rules[?0].?matches[?0].?path.?value.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            size(next.?hostnames.orValue([])) == 0 && (next.?parentRefs != stored.?parentRefs || next.?useDefaultGateways != stored.?useDefaultGateways) :
          request.kind.group == 'gateway.networking.k8s.io' && request.kind.kind in ['Gateway', 'ListenerSet'] ?
            next.?gatewayClassName != stored.?gatewayClassName ||
            size(next.listeners) != size(stored.listeners) ||
            next.listeners.exists(a, !stored.listeners.exists(b, a.name == b.name && a.?hostname == b.?hostname &&
              (a.?hostname.orValue('') != '' || a.protocol == b.protocol && a.port == b.port))) :
          request.kind.group == 'networking.istio.io' && request.kind.kind == 'Gateway' ?
            [[next, stored].map(spec, spec.?servers.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?hosts) != both[1].map(e, e.?hosts)) ||
            [[next, stored].map(spec, spec.?servers.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?port) != both[1].map(e, e.?port)) :
          request.kind.group == 'networking.istio.io' && request.kind.kind == 'VirtualService' ?
            next.?hosts != stored.?hosts ||
            next.?gateways != stored.?gateways ||
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tcp.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) :
          request.kind.group == 'traefik.io' && request.kind.kind == 'IngressRoute' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) ||
            next.?parentRefs != stored.?parentRefs :
          request.kind.group == 'traefik.io' && request.kind.kind == 'IngressRouteTCP' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'projectcontour.io' && request.kind.kind == 'HTTPProxy' ?
            next.?virtualhost.?fqdn != stored.?virtualhost.?fqdn :
          request.kind.group == 'serving.knative.dev' && request.kind.kind == 'DomainMapping' ?
            false :
          request.kind.group == 'cert-manager.io' && request.kind.kind == 'Certificate' ?
            next.?commonName != stored.?commonName ||
            next.?dnsNames != stored.?dnsNames ||
            next.?literalSubject != stored.?literalSubject ||
            next.?issuerRef.?kind != stored.?issuerRef.?kind :
          request.kind.group == 'externaldns.k8s.io' && request.kind.kind == 'DNSEndpoint' ?
            [[next, stored].map(spec, spec.?endpoints.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?dnsName) != both[1].map(e, e.?dnsName)) ||
            [[next, stored].map(spec, spec.?endpoints.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?recordType) != both[1].map(e, e.?recordType)) :
          request.kind.group == 'gateway.networking.x-k8s.io' && request.kind.kind == 'XListenerSet' ?
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?hostname) != both[1].map(e, e.?hostname)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?name) != both[1].map(e, e.?name)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?port) != both[1].map(e, e.?port)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?protocol) != both[1].map(e, e.?protocol)) :
          request.kind.group == 'cert-manager.io' && request.kind.kind == 'CertificateRequest' ?
            next.?request != stored.?request ||
            next.?issuerRef.?kind != stored.?issuerRef.?kind :
          request.kind.group == 'traefik.containo.us' && request.kind.kind == 'IngressRoute' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'traefik.containo.us' && request.kind.kind == 'IngressRouteTCP' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'VirtualServer' ?
            next.?host != stored.?host ||
            next[?'http-snippets'] != stored[?'http-snippets'] ||
            next[?'server-snippets'] != stored[?'server-snippets'] ||
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e[?'location-snippets']) != both[1].map(e, e[?'location-snippets'])) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'VirtualServerRoute' ?
            next.?host != stored.?host ||
            [[next, stored].map(spec, spec.?subroutes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e[?'location-snippets']) != both[1].map(e, e[?'location-snippets'])) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'TransportServer' ?
            next.?host != stored.?host ||
            next.?serverSnippets != stored.?serverSnippets ||
            next.?streamSnippets != stored.?streamSnippets :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'Mapping' ?
            next.?hostname != stored.?hostname ||
            next.?host != stored.?host ||
            next.?host_regex != stored.?host_regex :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'TCPMapping' ?
            next.?host != stored.?host :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'Host' ?
            next.?hostname != stored.?hostname :
          request.kind.group == 'apisix.apache.org' && request.kind.kind == 'ApisixRoute' ?
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?hosts) != both[1].map(e, e.?match.?hosts)) ||
            [[next, stored].map(spec, spec.?stream.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?host) != both[1].map(e, e.?match.?host)) ||
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?filter_func) != both[1].map(e, e.?match.?filter_func)) :
          request.kind.group == 'apisix.apache.org' && request.kind.kind == 'ApisixTls' ?
            next.?hosts != stored.?hosts :
          true))
    name: hosts-may-change
  name: changed-hosts.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  rules:
  - apiGroups:
    - networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingresses
    scope: Namespaced
  - apiGroups:
    - route.openshift.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - routes
    scope: Namespaced
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - httproutes
    - grpcroutes
    - tlsroutes
    - gateways
    - listenersets
    scope: Namespaced
  - apiGroups:
    - networking.istio.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - gateways
    - virtualservices
    scope: Namespaced
  - apiGroups:
    - traefik.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingressroutes
    - ingressroutetcps
    scope: Namespaced
  - apiGroups:
    - projectcontour.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - httpproxies
    scope: Namespaced
  - apiGroups:
    - serving.knative.dev
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - domainmappings
    scope: Namespaced
  - apiGroups:
    - cert-manager.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - certificates
    - certificaterequests
    scope: Namespaced
  - apiGroups:
    - externaldns.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - dnsendpoints
    scope: Namespaced
  - apiGroups:
    - gateway.networking.x-k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - xlistenersets
    scope: Namespaced
  - apiGroups:
    - traefik.containo.us
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingressroutes
    - ingressroutetcps
    scope: Namespaced
  - apiGroups:
    - k8s.nginx.org
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - virtualservers
    - virtualserverroutes
    - transportservers
    scope: Namespaced
  - apiGroups:
    - getambassador.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - mappings
    - tcpmappings
    - hosts
    scope: Namespaced
  - apiGroups:
    - apisix.apache.org
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - apisixroutes
    - apisixtlses
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hosts
  failurePolicy: Ignore
  matchConditions:
  - expression: '!has(oldObject.metadata.deletionTimestamp) || object.?spec != oldObject.?spec
      || object.metadata.?annotations != oldObject.metadata.?annotations'
    name: not-just-finalizing
  - expression: |-
      !(object.metadata.?annotations != oldObject.metadata.?annotations &&
        [[object.metadata.?annotations.orValue({}), oldObject.metadata.?annotations.orValue({})]].exists(both,
          both.exists(annotations, size(annotations) > 256 || annotations.exists(key, both[0][?key] != both[1][?key] && (
            key in ['external-dns.kubernetes.io/hostname', 'external-dns.kubernetes.io/internal-hostname', 'external-dns.alpha.kubernetes.io/hostname', 'external-dns.alpha.kubernetes.io/internal-hostname', 'kubernetes.io/ingress.class', 'nginx.ingress.kubernetes.io/server-alias', 'nginx.ingress.kubernetes.io/server-alias-regex', 'nginx.ingress.kubernetes.io/from-to-www-redirect', 'haproxy-ingress.github.io/server-alias', 'haproxy-ingress.github.io/server-alias-regex', 'haproxy-ingress.github.io/redirect-from', 'haproxy-ingress.github.io/redirect-from-regex', 'ingress.kubernetes.io/server-alias', 'ingress.kubernetes.io/server-alias-regex', 'ingress.kubernetes.io/redirect-from', 'ingress.kubernetes.io/redirect-from-regex', 'konghq.com/host-aliases', 'konghq.com/snis', 'appgw.ingress.kubernetes.io/hostname-extension'] ||
            key.lowerAscii().startsWith('alb.ingress.kubernetes.io/conditions.') ||
            key.lowerAscii().startsWith('traefik.ingress.kubernetes.io/router.tls.domains') ||
            key.lowerAscii().startsWith('traefik.ingress.kubernetes.io/router.pathmatcher') ||
            key.matches('(^|/)(route-acl|(configuration|server|location|stream|auth|modsecurity|[a-z]+-config)-snippets?)$|^((nginx[.])?ingress[.]kubernetes[.]io|nginx[.](org|com)|haproxy[.](org|com)|haproxy-ingress[.]github[.]io)/(config-.*|.*snippets?)$|^(getambassador[.]io/config|zalando[.]org/skipper-routes)$') ||
            key.endsWith('/rewrite-target') && both[0][?key].orValue('').matches(r'[`"\pZ\p{Cc}]') ||
            key != 'kubectl.kubernetes.io/last-applied-configuration' && both[0][?key].orValue('').matches('[.][a-zA-Z]'))))) ||
      object.?spec != oldObject.?spec &&
        [object.?spec.orValue({})].exists(next, [oldObject.?spec.orValue({})].exists(stored,
          request.kind.group == 'networking.k8s.io' && request.kind.kind == 'Ingress' ?
            [next, stored].exists(spec, size(spec.?rules.orValue([])) > 256 || size(spec.?tls.orValue([])) > 256) ||
            next.?ingressClassName != stored.?ingressClassName && next.?rules.orValue([]).exists(rule, rule.?host.orValue('').startsWith('*')) ||
            next.?rules != stored.?rules && [next, stored].exists(spec, spec.?rules[?0].?http.?paths[?0].?path.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            next.?rules != stored.?rules && [next.?rules.orValue([]).map(rule, rule.?http.?paths.orValue([]))].exists(lists,
              lists.map(paths, size(paths)).sum() > 256 ||
              lists.exists(paths, paths.exists(p, size(p.?path.orValue('')) > 256 || p.?path.orValue('').matches(r'[`"\pZ\p{Cc}]')))) ||
            has(next.defaultBackend) != has(stored.defaultBackend) ||
            [[next, stored].map(spec, spec.?rules.orValue([]).map(rule, rule.?host.orValue('')))].exists(hosts,
              hosts[0] != hosts[1] && (size(hosts[0]) != size(hosts[1]) || size(hosts[0]) > 64 ||
                hosts[0].exists(host, size(hosts[0].filter(h, h == host)) != size(hosts[1].filter(h, h == host))))) ||
            next.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) != stored.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) :
          request.kind.group == 'route.openshift.io' && request.kind.kind == 'Route' ?
            next.?path != stored.?path && [next, stored].exists(spec, spec.?path.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            next.?path != stored.?path && (size(next.?path.orValue('')) > 256 || next.?path.orValue('').matches(r'[`"\pZ\p{Cc}]')) ||
            next.?host != stored.?host || next.?subdomain != stored.?subdomain || next.?wildcardPolicy != stored.?wildcardPolicy :
          request.kind.group == 'gateway.networking.k8s.io' && request.kind.kind in ['HTTPRoute', 'GRPCRoute', 'TLSRoute'] ?
            next.?hostnames != stored.?hostnames ||
            next.?rules != stored.?rules && [next, stored].exists(spec, spec.?rules[?0].?matches[?0].?path.?value.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            size(next.?hostnames.orValue([])) == 0 && (next.?parentRefs != stored.?parentRefs || next.?useDefaultGateways != stored.?useDefaultGateways) :
          request.kind.group == 'gateway.networking.k8s.io' && request.kind.kind in ['Gateway', 'ListenerSet'] ?
            next.?gatewayClassName != stored.?gatewayClassName ||
            size(next.listeners) != size(stored.listeners) ||
            next.listeners.exists(a, !stored.listeners.exists(b, a.name == b.name && a.?hostname == b.?hostname &&
              (a.?hostname.orValue('') != '' || a.protocol == b.protocol && a.port == b.port))) :
          request.kind.group == 'networking.istio.io' && request.kind.kind == 'Gateway' ?
            [[next, stored].map(spec, spec.?servers.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?hosts) != both[1].map(e, e.?hosts)) ||
            [[next, stored].map(spec, spec.?servers.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?port) != both[1].map(e, e.?port)) :
          request.kind.group == 'networking.istio.io' && request.kind.kind == 'VirtualService' ?
            next.?hosts != stored.?hosts ||
            next.?gateways != stored.?gateways ||
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tcp.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) :
          request.kind.group == 'traefik.io' && request.kind.kind == 'IngressRoute' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) ||
            next.?parentRefs != stored.?parentRefs :
          request.kind.group == 'traefik.io' && request.kind.kind == 'IngressRouteTCP' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'projectcontour.io' && request.kind.kind == 'HTTPProxy' ?
            next.?virtualhost.?fqdn != stored.?virtualhost.?fqdn :
          request.kind.group == 'serving.knative.dev' && request.kind.kind == 'DomainMapping' ?
            false :
          request.kind.group == 'cert-manager.io' && request.kind.kind == 'Certificate' ?
            next.?commonName != stored.?commonName ||
            next.?dnsNames != stored.?dnsNames ||
            next.?literalSubject != stored.?literalSubject ||
            next.?issuerRef.?kind != stored.?issuerRef.?kind :
          request.kind.group == 'externaldns.k8s.io' && request.kind.kind == 'DNSEndpoint' ?
            [[next, stored].map(spec, spec.?endpoints.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?dnsName) != both[1].map(e, e.?dnsName)) ||
            [[next, stored].map(spec, spec.?endpoints.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?recordType) != both[1].map(e, e.?recordType)) :
          request.kind.group == 'gateway.networking.x-k8s.io' && request.kind.kind == 'XListenerSet' ?
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?hostname) != both[1].map(e, e.?hostname)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?name) != both[1].map(e, e.?name)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?port) != both[1].map(e, e.?port)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?protocol) != both[1].map(e, e.?protocol)) :
          request.kind.group == 'cert-manager.io' && request.kind.kind == 'CertificateRequest' ?
            next.?request != stored.?request ||
            next.?issuerRef.?kind != stored.?issuerRef.?kind :
          request.kind.group == 'traefik.containo.us' && request.kind.kind == 'IngressRoute' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'traefik.containo.us' && request.kind.kind == 'IngressRouteTCP' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'VirtualServer' ?
            next.?host != stored.?host ||
            next[?'http-snippets'] != stored[?'http-snippets'] ||
            next[?'server-snippets'] != stored[?'server-snippets'] ||
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e[?'location-snippets']) != both[1].map(e, e[?'location-snippets'])) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'VirtualServerRoute' ?
            next.?host != stored.?host ||
            [[next, stored].map(spec, spec.?subroutes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e[?'location-snippets']) != both[1].map(e, e[?'location-snippets'])) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'TransportServer' ?
            next.?host != stored.?host ||
            next.?serverSnippets != stored.?serverSnippets ||
            next.?streamSnippets != stored.?streamSnippets :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'Mapping' ?
            next.?hostname != stored.?hostname ||
            next.?host != stored.?host ||
            next.?host_regex != stored.?host_regex :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'TCPMapping' ?
            next.?host != stored.?host :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'Host' ?
            next.?hostname != stored.?hostname :
          request.kind.group == 'apisix.apache.org' && request.kind.kind == 'ApisixRoute' ?
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?hosts) != both[1].map(e, e.?match.?hosts)) ||
            [[next, stored].map(spec, spec.?stream.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?host) != both[1].map(e, e.?match.?host)) ||
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?filter_func) != both[1].map(e, e.?match.?filter_func)) :
          request.kind.group == 'apisix.apache.org' && request.kind.kind == 'ApisixTls' ?
            next.?hosts != stored.?hosts :
          true)))
    name: hosts-stay
  name: unchanged-hosts.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
    - key: hostfence.dev/host-warnings
      operator: Exists
  rules:
  - apiGroups:
    - networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingresses
    scope: Namespaced
  - apiGroups:
    - route.openshift.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - routes
    scope: Namespaced
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - httproutes
    - grpcroutes
    - tlsroutes
    - gateways
    - listenersets
    scope: Namespaced
  - apiGroups:
    - networking.istio.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - gateways
    - virtualservices
    scope: Namespaced
  - apiGroups:
    - traefik.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingressroutes
    - ingressroutetcps
    scope: Namespaced
  - apiGroups:
    - projectcontour.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - httpproxies
    scope: Namespaced
  - apiGroups:
    - serving.knative.dev
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - domainmappings
    scope: Namespaced
  - apiGroups:
    - cert-manager.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - certificates
    - certificaterequests
    scope: Namespaced
  - apiGroups:
    - externaldns.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - dnsendpoints
    scope: Namespaced
  - apiGroups:
    - gateway.networking.x-k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - xlistenersets
    scope: Namespaced
  - apiGroups:
    - traefik.containo.us
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingressroutes
    - ingressroutetcps
    scope: Namespaced
  - apiGroups:
    - k8s.nginx.org
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - virtualservers
    - virtualserverroutes
    - transportservers
    scope: Namespaced
  - apiGroups:
    - getambassador.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - mappings
    - tcpmappings
    - hosts
    scope: Namespaced
  - apiGroups:
    - apisix.apache.org
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - apisixroutes
    - apisixtlses
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hosts
  failurePolicy: Ignore
  matchConditions:
  - expression: '!has(oldObject.metadata.deletionTimestamp) || object.?spec != oldObject.?spec
      || object.metadata.?annotations != oldObject.metadata.?annotations'
    name: not-just-finalizing
  - expression: |-
      object.?spec != oldObject.?spec && !(object.metadata.?annotations != oldObject.metadata.?annotations &&
        [[object.metadata.?annotations.orValue({}), oldObject.metadata.?annotations.orValue({})]].exists(both,
          both.exists(annotations, size(annotations) > 256 || annotations.exists(key, both[0][?key] != both[1][?key] && (
            key in ['external-dns.kubernetes.io/hostname', 'external-dns.kubernetes.io/internal-hostname', 'external-dns.alpha.kubernetes.io/hostname', 'external-dns.alpha.kubernetes.io/internal-hostname', 'kubernetes.io/ingress.class', 'nginx.ingress.kubernetes.io/server-alias', 'nginx.ingress.kubernetes.io/server-alias-regex', 'nginx.ingress.kubernetes.io/from-to-www-redirect', 'haproxy-ingress.github.io/server-alias', 'haproxy-ingress.github.io/server-alias-regex', 'haproxy-ingress.github.io/redirect-from', 'haproxy-ingress.github.io/redirect-from-regex', 'ingress.kubernetes.io/server-alias', 'ingress.kubernetes.io/server-alias-regex', 'ingress.kubernetes.io/redirect-from', 'ingress.kubernetes.io/redirect-from-regex', 'konghq.com/host-aliases', 'konghq.com/snis', 'appgw.ingress.kubernetes.io/hostname-extension'] ||
            key.lowerAscii().startsWith('alb.ingress.kubernetes.io/conditions.') ||
            key.lowerAscii().startsWith('traefik.ingress.kubernetes.io/router.tls.domains') ||
            key.lowerAscii().startsWith('traefik.ingress.kubernetes.io/router.pathmatcher') ||
            key.matches('(^|/)(route-acl|(configuration|server|location|stream|auth|modsecurity|[a-z]+-config)-snippets?)$|^((nginx[.])?ingress[.]kubernetes[.]io|nginx[.](org|com)|haproxy[.](org|com)|haproxy-ingress[.]github[.]io)/(config-.*|.*snippets?)$|^(getambassador[.]io/config|zalando[.]org/skipper-routes)$') ||
            key.endsWith('/rewrite-target') && both[0][?key].orValue('').matches(r'[`"\pZ\p{Cc}]') ||
            key != 'kubectl.kubernetes.io/last-applied-configuration' && both[0][?key].orValue('').matches('[.][a-zA-Z]'))))) ||
      object.?spec != oldObject.?spec &&
        [object.?spec.orValue({})].exists(next, [oldObject.?spec.orValue({})].exists(stored,
          request.kind.group == 'networking.k8s.io' && request.kind.kind == 'Ingress' ?
            [next, stored].exists(spec, size(spec.?rules.orValue([])) > 256 || size(spec.?tls.orValue([])) > 256) ||
            next.?ingressClassName != stored.?ingressClassName && next.?rules.orValue([]).exists(rule, rule.?host.orValue('').startsWith('*')) ||
            next.?rules != stored.?rules && [next, stored].exists(spec, spec.?rules[?0].?http.?paths[?0].?path.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            next.?rules != stored.?rules && [next.?rules.orValue([]).map(rule, rule.?http.?paths.orValue([]))].exists(lists,
              lists.map(paths, size(paths)).sum() > 256 ||
              lists.exists(paths, paths.exists(p, size(p.?path.orValue('')) > 256 || p.?path.orValue('').matches(r'[`"\pZ\p{Cc}]')))) ||
            has(next.defaultBackend) != has(stored.defaultBackend) ||
            [[next, stored].map(spec, spec.?rules.orValue([]).map(rule, rule.?host.orValue('')))].exists(hosts,
              hosts[0] != hosts[1] && (size(hosts[0]) != size(hosts[1]) || size(hosts[0]) > 64 ||
                hosts[0].exists(host, size(hosts[0].filter(h, h == host)) != size(hosts[1].filter(h, h == host))))) ||
            next.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) != stored.?tls.orValue([]).map(tls, tls.?hosts.orValue([])) :
          request.kind.group == 'route.openshift.io' && request.kind.kind == 'Route' ?
            next.?path != stored.?path && [next, stored].exists(spec, spec.?path.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            next.?path != stored.?path && (size(next.?path.orValue('')) > 256 || next.?path.orValue('').matches(r'[`"\pZ\p{Cc}]')) ||
            next.?host != stored.?host || next.?subdomain != stored.?subdomain || next.?wildcardPolicy != stored.?wildcardPolicy :
          request.kind.group == 'gateway.networking.k8s.io' && request.kind.kind in ['HTTPRoute', 'GRPCRoute', 'TLSRoute'] ?
            next.?hostnames != stored.?hostnames ||
            next.?rules != stored.?rules && [next, stored].exists(spec, spec.?rules[?0].?matches[?0].?path.?value.orValue('').startsWith('/.well-known/acme-challenge/')) ||
            size(next.?hostnames.orValue([])) == 0 && (next.?parentRefs != stored.?parentRefs || next.?useDefaultGateways != stored.?useDefaultGateways) :
          request.kind.group == 'gateway.networking.k8s.io' && request.kind.kind in ['Gateway', 'ListenerSet'] ?
            next.?gatewayClassName != stored.?gatewayClassName ||
            size(next.listeners) != size(stored.listeners) ||
            next.listeners.exists(a, !stored.listeners.exists(b, a.name == b.name && a.?hostname == b.?hostname &&
              (a.?hostname.orValue('') != '' || a.protocol == b.protocol && a.port == b.port))) :
          request.kind.group == 'networking.istio.io' && request.kind.kind == 'Gateway' ?
            [[next, stored].map(spec, spec.?servers.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?hosts) != both[1].map(e, e.?hosts)) ||
            [[next, stored].map(spec, spec.?servers.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?port) != both[1].map(e, e.?port)) :
          request.kind.group == 'networking.istio.io' && request.kind.kind == 'VirtualService' ?
            next.?hosts != stored.?hosts ||
            next.?gateways != stored.?gateways ||
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tcp.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) :
          request.kind.group == 'traefik.io' && request.kind.kind == 'IngressRoute' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) ||
            next.?parentRefs != stored.?parentRefs :
          request.kind.group == 'traefik.io' && request.kind.kind == 'IngressRouteTCP' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'projectcontour.io' && request.kind.kind == 'HTTPProxy' ?
            next.?virtualhost.?fqdn != stored.?virtualhost.?fqdn :
          request.kind.group == 'serving.knative.dev' && request.kind.kind == 'DomainMapping' ?
            false :
          request.kind.group == 'cert-manager.io' && request.kind.kind == 'Certificate' ?
            next.?commonName != stored.?commonName ||
            next.?dnsNames != stored.?dnsNames ||
            next.?literalSubject != stored.?literalSubject ||
            next.?issuerRef.?kind != stored.?issuerRef.?kind :
          request.kind.group == 'externaldns.k8s.io' && request.kind.kind == 'DNSEndpoint' ?
            [[next, stored].map(spec, spec.?endpoints.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?dnsName) != both[1].map(e, e.?dnsName)) ||
            [[next, stored].map(spec, spec.?endpoints.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?recordType) != both[1].map(e, e.?recordType)) :
          request.kind.group == 'gateway.networking.x-k8s.io' && request.kind.kind == 'XListenerSet' ?
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?hostname) != both[1].map(e, e.?hostname)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?name) != both[1].map(e, e.?name)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?port) != both[1].map(e, e.?port)) ||
            [[next, stored].map(spec, spec.?listeners.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?protocol) != both[1].map(e, e.?protocol)) :
          request.kind.group == 'cert-manager.io' && request.kind.kind == 'CertificateRequest' ?
            next.?request != stored.?request ||
            next.?issuerRef.?kind != stored.?issuerRef.?kind :
          request.kind.group == 'traefik.containo.us' && request.kind.kind == 'IngressRoute' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'traefik.containo.us' && request.kind.kind == 'IngressRouteTCP' ?
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match) != both[1].map(e, e.?match)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?main) != both[1].map(e, e.?main)) ||
            [[next, stored].map(spec, spec.?tls.?domains.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?sans) != both[1].map(e, e.?sans)) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'VirtualServer' ?
            next.?host != stored.?host ||
            next[?'http-snippets'] != stored[?'http-snippets'] ||
            next[?'server-snippets'] != stored[?'server-snippets'] ||
            [[next, stored].map(spec, spec.?routes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e[?'location-snippets']) != both[1].map(e, e[?'location-snippets'])) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'VirtualServerRoute' ?
            next.?host != stored.?host ||
            [[next, stored].map(spec, spec.?subroutes.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e[?'location-snippets']) != both[1].map(e, e[?'location-snippets'])) :
          request.kind.group == 'k8s.nginx.org' && request.kind.kind == 'TransportServer' ?
            next.?host != stored.?host ||
            next.?serverSnippets != stored.?serverSnippets ||
            next.?streamSnippets != stored.?streamSnippets :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'Mapping' ?
            next.?hostname != stored.?hostname ||
            next.?host != stored.?host ||
            next.?host_regex != stored.?host_regex :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'TCPMapping' ?
            next.?host != stored.?host :
          request.kind.group == 'getambassador.io' && request.kind.kind == 'Host' ?
            next.?hostname != stored.?hostname :
          request.kind.group == 'apisix.apache.org' && request.kind.kind == 'ApisixRoute' ?
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?hosts) != both[1].map(e, e.?match.?hosts)) ||
            [[next, stored].map(spec, spec.?stream.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?host) != both[1].map(e, e.?match.?host)) ||
            [[next, stored].map(spec, spec.?http.orValue([]))].exists(both, both.exists(list, size(list) > 256) || both[0].map(e, e.?match.?filter_func) != both[1].map(e, e.?match.?filter_func)) :
          request.kind.group == 'apisix.apache.org' && request.kind.kind == 'ApisixTls' ?
            next.?hosts != stored.?hosts :
          true)))
    name: hosts-stay
  name: gateway-updates.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
    - key: hostfence.dev/host-warnings
      operator: DoesNotExist
  rules:
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - httproutes
    - grpcroutes
    - tlsroutes
    - gateways
    - listenersets
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hosts
  failurePolicy: Fail
  matchConditions:
  - expression: object.metadata.?annotations != oldObject.metadata.?annotations ||
      request.kind.kind == 'Route' && !('system:serviceaccounts:openshift-ingress'
      in request.userInfo.?groups.orValue([])) && [object.?status.?ingress.orValue([])].exists(next,
      [oldObject.?status.?ingress.orValue([])].exists(stored, size(next) > 64 || size(stored)
      > 64 || next.exists(a, a.?host.orValue('') != '' && a.?host != object.spec.?host
      && !stored.exists(b, a.?host == b.?host))))
    name: annotations-change
  name: host-annotations.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  rules:
  - apiGroups:
    - networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - ingresses/status
    scope: Namespaced
  - apiGroups:
    - route.openshift.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    resources:
    - routes/status
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hosts
  failurePolicy: Fail
  matchConditions:
  - expression: |-
      ['external-dns.kubernetes.io/hostname', 'external-dns.kubernetes.io/internal-hostname', 'external-dns.alpha.kubernetes.io/hostname', 'external-dns.alpha.kubernetes.io/internal-hostname'].exists(key,
        object.metadata.?annotations[?key].hasValue() && (oldObject == null || object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key] ||
          object.?spec.?clusterIP.orValue('') == 'None' && oldObject.?spec.?clusterIP.orValue('') != 'None')) ||
      request.kind.kind == 'Service' && (oldObject == null || object.metadata.?annotations != oldObject.metadata.?annotations) &&
        [object.metadata.?annotations.orValue({})].exists(annotations, size(annotations) > 256 ||
          annotations.exists(key, (oldObject == null || object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) && key.matches('(^|/)(route-acl|(configuration|server|location|stream|auth|modsecurity|[a-z]+-config)-snippets?)$|^((nginx[.])?ingress[.]kubernetes[.]io|nginx[.](org|com)|haproxy[.](org|com)|haproxy-ingress[.]github[.]io)/(config-.*|.*snippets?)$|^(getambassador[.]io/config|zalando[.]org/skipper-routes)$')))
    name: claims-may-change
  name: dns-annotations.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - '*'
    operations:
    - CREATE
    - UPDATE
    resources:
    - services
    - services/status
    scope: Namespaced
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    - UPDATE
    resources:
    - tcproutes
    - udproutes
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /warn-gateway
  failurePolicy: Ignore
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: spec-changes
  name: gateway-warnings.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  rules:
  - apiGroups:
    - gateway.networking.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    - UPDATE
    resources:
    - tcproutes
    - udproutes
    - backendtlspolicies
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-growth
  failurePolicy: Ignore
  matchConditions:
  - expression: '!request.?dryRun.orValue(false)'
    name: not-a-dry-run
  - expression: oldObject == null || request.?subResource.orValue('') == 'resize'
      || ['activeDeadlineSeconds', 'resources', 'storageClassName', 'volumeAttributesClassName',
      'type', 'ports', 'allocateLoadBalancerNodePorts'].exists(field, object.spec[?field]
      != oldObject.spec[?field]) || request.?subResource.orValue('') == 'status' &&
      ['allocatedResources', 'currentVolumeAttributesClassName', 'modifyVolumeStatus'].exists(field,
      object.?status[?field] != oldObject.?status[?field])
    name: usage-may-grow
  name: quota-usage.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
    - key: rules.hostfence.dev/budget-usage
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - pods
    - persistentvolumeclaims
    - services
    scope: Namespaced
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - pods/resize
    - persistentvolumeclaims/status
    scope: Namespaced
  - apiGroups:
    - resource.k8s.io
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - resourceclaims
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-growth
  failurePolicy: Ignore
  matchConditions:
  - expression: '!request.?dryRun.orValue(false)'
    name: not-a-dry-run
  name: quota-secrets.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
    - key: rules.hostfence.dev/budget-secrets
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - secrets
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-growth
  failurePolicy: Ignore
  matchConditions:
  - expression: '!request.?dryRun.orValue(false)'
    name: not-a-dry-run
  - expression: '!(request.resource.group in [''events.k8s.io'', ''authorization.k8s.io''])
      && !(request.resource.group == ''resource.k8s.io'' && request.resource.resource
      == ''resourceclaims'') && !(request.resource.group == '''' && request.resource.resource
      in [''pods'', ''persistentvolumeclaims'', ''services'', ''secrets'', ''events'',
      ''bindings''])'
    name: only-counted
  name: quota-counts.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
    - key: rules.hostfence.dev/budget-counts
      operator: Exists
  rules:
  - apiGroups:
    - '*'
    apiVersions:
    - '*'
    operations:
    - CREATE
    resources:
    - '*'
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-quota-usage
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username in ['system:apiserver', 'system:serviceaccount:openshift-apiserver:openshift-apiserver-sa',
      'system:admin'] && request.name == 'hostfence-quota'
    name: booking
  - expression: |-
      object.status.?used.orValue({}).exists(name,
        object.status.used[name] != oldObject.status.?used[?name].orValue('0') &&
        quantity(object.status.used[name]).isGreaterThan(quantity(oldObject.status.?used[?name].orValue('0'))) &&
        ![(',' + oldObject.metadata.?annotations[?'hostfence.dev/lease'].orValue('')).split(',' + name + '=')].exists(parts,
          parts.size() == 2 && [parts[1].split(',')[0]].exists(lease,
            isQuantity(lease) && !quantity(object.status.used[name]).isGreaterThan(quantity(lease)))))
    name: past-share
  name: quota-bookings.hostfence.dev
  namespaceSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  objectSelector:
    matchExpressions:
    - key: hostfence.dev/tenant
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - resourcequotas/status
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 1
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-namespaces
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.metadata.?labels[?'stakater.com/tenant']
      != oldObject.metadata.?labels[?'stakater.com/tenant'] || ['hostfence.dev/created-for',
      'hostfence.dev/self-service', 'hostfence.dev/sandbox-of'].exists(key, object.metadata.?annotations[?key]
      != oldObject.metadata.?annotations[?key])
    name: membership-changes
  name: namespaces.hostfence.dev
  objectSelector:
    matchExpressions:
    - key: stakater.com/tenant
      operator: Exists
  rules:
  - apiGroups:
    - ""
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - namespaces
    - namespaces/status
    - namespaces/finalize
    scope: Cluster
  sideEffects: NoneOnDryRun
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-tenants
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: spec-changes
  name: tenants.hostfence.dev
  rules:
  - apiGroups:
    - tenantoperator.stakater.com
    apiVersions:
    - v1beta3
    operations:
    - CREATE
    - UPDATE
    resources:
    - tenants
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /warn-tenant-deletions
  failurePolicy: Ignore
  name: tenant-deletions.hostfence.dev
  rules:
  - apiGroups:
    - tenantoperator.stakater.com
    apiVersions:
    - v1beta3
    operations:
    - DELETE
    resources:
    - tenants
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-quotas
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: spec-changes
  name: quotas.hostfence.dev
  rules:
  - apiGroups:
    - tenantoperator.stakater.com
    apiVersions:
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - quotas
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-routeservices
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: spec-changes
  name: routeservices.hostfence.dev
  rules:
  - apiGroups:
    - hostfence.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - routeservices
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: hostfence-webhook
      namespace: hostfence-system
      path: /validate-hostfenceconfigs
  failurePolicy: Ignore
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: spec-changes
  name: hostfenceconfigs.hostfence.dev
  rules:
  - apiGroups:
    - hostfence.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - hostfenceconfigs
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 10
