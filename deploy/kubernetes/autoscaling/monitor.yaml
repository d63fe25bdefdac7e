apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: eyebake
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: eyebake-server
  endpoints:
    - port: https
      scheme: https
      interval: 15s
      authorization:
        credentials: { name: eyebake-viewer, key: token }
      tlsConfig:
        serverName: eyebake
        ca:
          secret: { name: eyebake-viewer, key: cert.pem }
