tenants:
  red: {allowedDomains: [red.test]}
  blue: {allowed: [moved.test], allowedDomains: [blue.test]}
namespaces: {red: red, blue: blue, blue-out: blue}
leftOut: {blue-out: true}
services:
  hostfence-system/solver: {clusterIP: 10.0.0.1, ports: [{port: 8089}]}
certificates: {edge/given: "*.given.red.test", blue/own: own.blue.test}
issued:
  - {host: www.red.test, tenant: red, issuer: acme}
  - {host: moved.test, tenant: red, issuer: acme}
  - {host: www.blue.test, tenant: blue, issuer: staging}
  - {host: www.blue.test, tenant: red, issuer: acme}
gateways:
  - id: edge/gw
    allowedListeners: {namespaces: {from: All}}
    listeners:
      - name: https
        protocol: HTTPS
        port: 443
        tls: {certificateRefs: [{name: given}], options: &acme {hostfence.dev/cluster-issuer: acme}}
        allowedRoutes: {namespaces: {from: Selector, selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [hostfence-system, other]}]}}}
  - id: edge/plain
    listeners: [{name: http, protocol: HTTP, port: 80, hostname: "*.plain.test"}]
  - id: edge/broken
    listeners:
      - {name: typo, protocol: HTTPS, port: 443, hostname: a.test, tls: {options: {hostfence.dev/issuer: acme}}}
      - {name: value, protocol: HTTPS, port: 443, hostname: b.test, tls: {options: {hostfence.dev/cluster-issuer: "a b"}}}
  - id: edge/internal
    infrastructure: {}
    listeners: [{name: https, protocol: HTTPS, port: 443, tls: {options: *acme}}]
  - id: red/gw
    listeners: [{name: https, protocol: HTTPS, port: 443, hostname: mine.red.test, tls: {options: *acme}}]
routes:
  - {id: red/web, parentRefs: &edge [{name: gw, namespace: edge}], hostnames: [www.red.test, new.red.test, a.given.red.test, a.b.given.red.test]}
  - {id: red/wide, parentRefs: *edge, hostnames: ["*.wide.red.test"]}
  - {id: red/blues-name, parentRefs: *edge, hostnames: [pay.blue.test]}
  - {id: red/invalid, parentRefs: *edge, hostnames: [invalid.red.test], rules: [{filters: [{type: RequestMirror}]}]}
  - {id: blue/web, parentRefs: *edge, hostnames: [www.blue.test, moved.test]}
  - {id: blue/own, parentRefs: [{kind: ListenerSet, name: own}]}
  - {id: blue-out/web, parentRefs: *edge, hostnames: [out.blue.test]}
  - {id: edge/console, hostnames: [console.test]}
  - id: hostfence-system/solver
    parentRefs: [{name: gw, namespace: edge}, {name: plain, namespace: edge}, {name: internal, namespace: edge}]
    hostnames: [new.red.test]
    rules: &solver [{matches: [{path: {type: Exact, value: /.well-known/acme-challenge/token}}], backendRefs: [{name: solver, port: 8089}]}]
  - {id: hostfence-system/no-solver, parentRefs: *edge, hostnames: [app.test]}
  - {id: other/solver, parentRefs: *edge, hostnames: [new.red.test], rules: *solver}
objects:
  - kind: ListenerSet
    id: blue/own
    spec:
      parentRef: {name: gw, namespace: edge}
      listeners: [{name: https, protocol: HTTPS, port: 443, hostname: own.blue.test, tls: {certificateRefs: [{name: own}]}}]
  - kind: ListenerSet
    id: edge/set
    spec:
      parentRef: {name: gw}
      listeners: [{name: https, protocol: HTTPS, port: 443, hostname: set.test, tls: {options: *acme}}]
