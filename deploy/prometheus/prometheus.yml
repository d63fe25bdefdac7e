# Relative paths are from this file's folder.

global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: eyebake
    static_configs:
      - targets: ["server:7421"]
    # A farm on loopback without a certificate needs none of what follows.
    scheme: https
    tls_config:
      ca_file: eyebake/cert.pem
    authorization:
      # From: eyebake-server token add prometheus --role viewer
      credentials_file: eyebake/token
