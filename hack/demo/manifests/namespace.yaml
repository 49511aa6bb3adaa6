apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    stakater.com/tenant: tenant-sample
