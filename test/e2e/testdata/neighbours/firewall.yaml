# A ForwardAuth service made of the echo server: 200 for a request with the badge, and 401 for any other.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: firewall, namespace: ${FIREWALL_NAMESPACE}}
spec:
  parentRefs: [{name: public}]
  hostnames: [${FIREWALL_HOST}]
  rules:
  - matches: [{headers: [{name: X-Badge, value: staff}]}]
    backendRefs: [{name: firewall, port: 80}]
  - filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplaceFullPath, replaceFullPath: /status/401}}}]
    backendRefs: [{name: firewall, port: 80}]
