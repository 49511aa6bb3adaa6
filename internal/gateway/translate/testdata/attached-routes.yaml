tenants: {shop: {allowedDomains: [shop.test]}, broken: {allowedDomains: [broken.test]}}
namespaces: {shop: shop, broken: broken}
leftOut: {broken: true}
gateways:
  - id: edge/gw
    listeners:
      - {name: http, protocol: HTTP, port: 80, allowedRoutes: &all {namespaces: {from: All}}}
      - {name: no-secret, protocol: HTTPS, port: 443, allowedRoutes: *all, tls: {certificateRefs: [{name: absent}]}}
      - {name: no-grant, hostname: "*.test", protocol: HTTPS, port: 443, allowedRoutes: *all, tls: {certificateRefs: [{name: cert, namespace: other}]}}
routes:
  - {id: shop/waiting, parentRefs: &waiting [{name: gw, namespace: edge, sectionName: no-secret}], hostnames: [www.shop.test]}
  - {id: shop/forbidden, parentRefs: *waiting, hostnames: [ok.shop.test, bank.test]}
  - {id: shop/not-granted, parentRefs: [{name: gw, namespace: edge, sectionName: no-grant}], hostnames: [www.shop.test]}
  - {id: broken/left-out, parentRefs: [{name: gw, namespace: edge, sectionName: http}], hostnames: [broken.test]}
