apiVersion: 1
providers:
  - name: eyebake
    type: file
    options:
      path: /etc/grafana/dashboards
