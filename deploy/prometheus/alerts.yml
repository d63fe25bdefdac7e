groups:
  - name: eyebake
    rules:
      - alert: EyebakeDown
        expr: up{job="eyebake"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses Prometheus' token."

      - alert: EyebakeWorkButNoWorkers
        expr: >-
          sum by (instance) (eyebake_jobs{state="queued"}) > 0
          and sum by (instance) (eyebake_workers{state="active"}) == 0
        # Time enough for Slurm or Kubernetes to start some.
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} jobs are queued and no worker takes jobs. Start a worker."

      - alert: EyebakeJobFitsNowhere
        # With no workers at all, the alert above says it better.
        expr: >-
          sum by (instance) (eyebake_jobs_unplaceable) > 0
          and sum by (instance) (eyebake_workers{state="active"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} jobs need more memory than any worker has. `eyebake status` says how much."

      - alert: EyebakeFailuresRising
        # Both a share and a number, so that one bad pose on a quiet day is not news.
        expr: >-
          sum by (instance) (increase(eyebake_jobs_finished_total{outcome="failed"}[15m]))
          / sum by (instance) (increase(eyebake_jobs_finished_total[15m])) > 0.05
          and sum by (instance) (increase(eyebake_jobs_finished_total{outcome="failed"}[15m])) >= 5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of jobs failed in the last 15 minutes. Their batches' pages give the reasons."

      - alert: EyebakeStoreNearlyFull
        # A store fills up and then evicts, so only what it must hold counts.
        expr: max by (instance) (eyebake_store_held_bytes / eyebake_store_capacity_bytes) > 0.9
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the store cannot be evicted. Fetch or cancel old batches, or raise --store-size."

      - alert: EyebakeCertificateEnds
        # The gauge is 0 on a farm without TLS.
        expr: (max by (instance) (eyebake_certificate_end_timestamp_seconds) > 0) - time() < 60 * 86400
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The farm's certificate ends within 60 days. Run `eyebake-server cert --renew`."
