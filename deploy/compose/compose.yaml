# A farm with Prometheus and Grafana, behind TLS and tokens. docs/deploy.md says
# how to start it and sign in.

name: eyebake

x-eyebake: &eyebake
  image: eyebake
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  setup:
    <<: *eyebake
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    restart: "no"
    command:
      - bash
      - /setup.sh
      - /var/lib/eyebake
      - /credentials
      - server
      - localhost
      - ${EYEBAKE_HOST:?set EYEBAKE_HOST to the name by which the team reaches this machine}
    volumes:
      - ./setup.sh:/setup.sh:ro
      - data:/var/lib/eyebake
      - admin:/credentials/admin
      - viewer:/credentials/viewer
      - worker:/credentials/worker

  server:
    <<: *eyebake
    depends_on:
      setup:
        condition: service_completed_successfully
    ports: ["7420:7420", "7421:7421"]
    tmpfs: [/tmp]
    volumes:
      - data:/var/lib/eyebake
      - admin:/credentials/admin:ro
    healthcheck:
      test: curl -fsS --cacert /var/lib/eyebake/tls/cert.pem https://localhost:7421/healthz
      interval: 10s

  worker:
    <<: *eyebake
    command: [eyebake-worker]
    depends_on:
      server:
        condition: service_healthy
    environment:
      EYEBAKE_SERVER: server:7420
      EYEBAKE_CA: /credentials/worker/cert.pem
      EYEBAKE_TOKEN_FILE: /credentials/worker/token
    # The worker reads this limit, and claims only what fits.
    mem_limit: ${EYEBAKE_WORKER_MEMORY:-4g}
    stop_grace_period: 30s
    volumes:
      - worker:/credentials/worker:ro
      # On disk: scratch files in a tmpfs would count as memory.
      - /tmp

  prometheus:
    image: prom/prometheus:v2.42.0
    restart: unless-stopped
    depends_on: [server]
    # It asks for no password, so it stays on this machine.
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ../prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - viewer:/etc/prometheus/eyebake:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    depends_on: [prometheus]
    # It starts with Grafana's well-known password: change that before sharing.
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/eyebake.json
    volumes:
      - ../grafana/datasource.yml:/etc/grafana/provisioning/datasources/eyebake.yml:ro
      - ../grafana/provider.yml:/etc/grafana/provisioning/dashboards/eyebake.yml:ro
      - ../grafana/dashboard.json:/etc/grafana/dashboards/eyebake.json:ro
      - grafana:/var/lib/grafana

volumes:
  data:
  admin:
  viewer:
  worker:
  prometheus:
  grafana:
