apiVersion: v1
kind: Namespace
metadata:
  name: eyebake
  labels:
    pod-security.kubernetes.io/enforce: restricted
