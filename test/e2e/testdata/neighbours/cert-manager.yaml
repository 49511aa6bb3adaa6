# cert-manager's controller, and Pebble as its certificate authority. Both find the sites in their hosts files.
# The controller has the rights that its own chart gives it, and so cannot create Deployments.
apiVersion: v1
kind: ServiceAccount
metadata: {name: cert-manager, namespace: ${NAME}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: ${NAME}}
rules:
- {apiGroups: [cert-manager.io, acme.cert-manager.io], resources: ["*"], verbs: [approve, create, delete, get, list, patch, update, watch]}
- {apiGroups: [""], resources: [secrets], verbs: [create, delete, get, list, patch, update, watch]}
- {apiGroups: [""], resources: [pods, services], verbs: [create, delete, get, list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
- {apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [create, delete, get, list, update, watch]}
- {apiGroups: [networking.k8s.io], resources: [ingresses/finalizers], verbs: [update]}
- {apiGroups: [gateway.networking.k8s.io], resources: [httproutes], verbs: [create, delete, get, list, update, watch]}
- {apiGroups: [gateway.networking.k8s.io], resources: [gateways, listenersets], verbs: [get, list, watch]}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: ${NAME}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ${NAME}}
subjects: [{kind: ServiceAccount, name: cert-manager, namespace: ${NAME}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ${NAME}-members
  labels: {rbac.authorization.k8s.io/aggregate-to-edit: "true"}
rules:
- {apiGroups: [cert-manager.io], resources: [certificates, certificaterequests], verbs: [create, delete, get, patch]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cert-manager, namespace: ${NAME}}
spec:
  selector:
    matchLabels: {app: cert-manager}
  template:
    metadata:
      labels: {app: cert-manager}
    spec:
      serviceAccountName: cert-manager
      terminationGracePeriodSeconds: 1
      hostAliases: ${CERT_MANAGER_HOSTS}
      containers:
      - name: cert-manager
        image: ${CERT_MANAGER_IMG}
        args:
        - --acme-http01-solver-image=${ACME_SOLVER_IMG}
        - --cluster-resource-namespace=${NAME}
        - --enable-gateway-api
        - --leader-elect=false
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pebble, namespace: ${NAME}}
data:
  pebble.json: |
    {"pebble": {
      "listenAddress": ":14000", "managementListenAddress": ":15000", "httpPort": 80, "keyAlgorithm": "ecdsa",
      "certificate": "/tls/tls.crt", "privateKey": "/tls/tls.key", "retryAfter": {"authz": 1, "order": 1}
    }}
---
apiVersion: v1
kind: Service
metadata: {name: pebble, namespace: ${NAME}}
spec:
  selector: {app: pebble}
  ports:
  - {name: acme, port: 14000}
  - {name: management, port: 15000}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pebble, namespace: ${NAME}}
spec:
  selector:
    matchLabels: {app: pebble}
  template:
    metadata:
      labels: {app: pebble}
    spec:
      terminationGracePeriodSeconds: 1
      hostAliases: ${PEBBLE_HOSTS}
      containers:
      - name: pebble
        image: ${PEBBLE_IMG}
        args: [-config, /config/pebble.json]
        # Pebble would otherwise wait, and refuse good requests, at random.
        env:
        - {name: PEBBLE_VA_NOSLEEP, value: "1"}
        - {name: PEBBLE_WFE_NONCEREJECT, value: "0"}
        readinessProbe:
          httpGet: {path: /dir, port: 14000, scheme: HTTPS}
          periodSeconds: 1
        volumeMounts:
        - {name: config, mountPath: /config}
        - {name: tls, mountPath: /tls}
      volumes:
      - {name: config, configMap: {name: pebble}}
      - {name: tls, secret: {secretName: pebble}}
