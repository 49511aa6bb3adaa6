tenants:
  shop: {allowedDomains: [shop.test, both.test], shared: [both.test]}
  blog: {allowedDomains: [blog.test, both.test], shared: [both.test]}
suspended: {shop: true, deleted: true}
namespaces: {shop: shop, blog: blog, left: deleted}
hostClaims: {left.test: deleted}
services:
  shop/web: {clusterIP: 10.0.0.1, ports: [{port: 80}]}
  blog/web: {clusterIP: 10.0.0.2, ports: [{port: 80}]}
  edge/solver: {clusterIP: 10.0.0.3, ports: [{port: 80}]}
  left/web: {clusterIP: 10.0.0.4, ports: [{port: 80}]}
gateways:
  - {id: edge/gw, listeners: [{name: http, protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: All}}}]}
  # A name without a route gets 503 too. A wildcard without one may cover others' names, and stays at 404.
  - id: shop/own
    listeners:
      - {name: exact, protocol: HTTP, port: 80, hostname: idle.shop.test}
      - {name: wildcard, protocol: HTTP, port: 80, hostname: "*.idle.shop.test"}
routes:
  - id: edge/solver
    hostnames: [www.shop.test]
    rules: [{matches: [{path: {type: Exact, value: /.well-known/acme-challenge/t}}], backendRefs: [{name: solver, port: 80}]}]
  - id: shop/web
    parentRefs: &edge [{name: gw, namespace: edge}]
    hostnames: [www.shop.test, both.test]
    rules:
      - {matches: [{path: {value: /cart}}], backendRefs: &web [{name: web, port: 80}]}
      - {matches: [{path: {value: /old}}], filters: [{type: RequestRedirect, requestRedirect: {hostname: elsewhere.test}}]}
  # On the name that the two share, blog keeps its paths, and the rest keeps its 404.
  - {id: blog/web, parentRefs: *edge, hostnames: [both.test], rules: [{matches: [{path: {value: /blog}}], backendRefs: *web}]}
  - {id: left/web, parentRefs: *edge, hostnames: [left.test], rules: [{backendRefs: *web}]}
