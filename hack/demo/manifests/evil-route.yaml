apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: evil
spec:
  host: evil.example.com
  to: {kind: Service, name: web}
