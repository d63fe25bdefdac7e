# For `promtool test rules`.

rule_files:
  - ../../deploy/prometheus/alerts.yml

tests:
  - name: a restart is no outage, and two minutes are
    interval: 1m
    input_series:
      - { series: 'up{job="eyebake",instance="farm"}', values: "1 0 0 1 1 0x5" }
      - { series: 'up{job="other",instance="printer"}', values: "0x10" }
    alert_rule_test:
      - { eval_time: 2m, alertname: EyebakeDown }
      - eval_time: 8m
        alertname: EyebakeDown
        exp_alerts:
          - exp_labels: { severity: critical, job: eyebake, instance: farm }
            exp_annotations:
              summary: "farm does not answer, or refuses Prometheus' token."

  - name: work waits while the only worker drains, until another comes
    interval: 1m
    input_series:
      - { series: 'eyebake_jobs{instance="farm",kind="reconstruct",state="queued"}', values: "0x9 30x20" }
      - { series: 'eyebake_jobs{instance="farm",kind="calibrate",state="queued"}', values: "0x9 2x20" }
      - { series: 'eyebake_jobs{instance="farm",kind="reconstruct",state="done"}', values: "500x30" }
      - { series: 'eyebake_jobs_unplaceable{instance="farm"}', values: "0x9 32x9 0x10" }
      - { series: 'eyebake_workers{instance="farm",state="active"}', values: "0x19 1x10" }
      - { series: 'eyebake_workers{instance="farm",state="draining"}', values: "1x30" }
    alert_rule_test:
      - { eval_time: 9m, alertname: EyebakeWorkButNoWorkers }
      - { eval_time: 14m, alertname: EyebakeWorkButNoWorkers }
      - eval_time: 16m
        alertname: EyebakeWorkButNoWorkers
        exp_alerts:
          - exp_labels: { severity: critical, instance: farm }
            exp_annotations:
              summary: "32 jobs are queued and no worker takes jobs. Start a worker."
      - { eval_time: 16m, alertname: EyebakeJobFitsNowhere }
      - { eval_time: 21m, alertname: EyebakeWorkButNoWorkers }

  - name: jobs are too large for the workers that there are
    interval: 1m
    input_series:
      - { series: 'eyebake_jobs_unplaceable{instance="farm"}', values: "0 2x9 0x5" }
      - { series: 'eyebake_workers{instance="farm",state="active"}', values: "3x16" }
    alert_rule_test:
      - { eval_time: 4m, alertname: EyebakeJobFitsNowhere }
      - eval_time: 8m
        alertname: EyebakeJobFitsNowhere
        exp_alerts:
          - exp_labels: { severity: warning, instance: farm }
            exp_annotations:
              summary: "2 jobs need more memory than any worker has. `eyebake status` says how much."
      - { eval_time: 12m, alertname: EyebakeJobFitsNowhere }

  - name: failures count where they are both many and a large share
    interval: 1m
    input_series:
      - { series: 'eyebake_jobs_finished_total{instance="broken",outcome="done"}', values: "0+30x30" }
      - { series: 'eyebake_jobs_finished_total{instance="broken",outcome="failed"}', values: "0+10x30" }
      - { series: 'eyebake_jobs_finished_total{instance="busy",outcome="done"}', values: "0+1000x30" }
      - { series: 'eyebake_jobs_finished_total{instance="busy",outcome="failed"}', values: "0+10x30" }
      - { series: 'eyebake_jobs_finished_total{instance="quiet",outcome="done"}', values: "4x30" }
      - { series: 'eyebake_jobs_finished_total{instance="quiet",outcome="failed"}', values: "0x14 1x15" }
    alert_rule_test:
      - eval_time: 25m
        alertname: EyebakeFailuresRising
        exp_alerts:
          - exp_labels: { severity: warning, instance: broken }
            exp_annotations:
              summary: "25% of jobs failed in the last 15 minutes. Their batches' pages give the reasons."

  - name: a store that evicts is well, and one that cannot is not
    interval: 1m
    input_series:
      - { series: 'eyebake_store_held_bytes{instance="evicting"}', values: "20x4 99x4 20x20" }
      - { series: 'eyebake_store_bytes{instance="evicting"}', values: "100x30" }
      - { series: 'eyebake_store_capacity_bytes{instance="evicting"}', values: "100x30" }
      - { series: 'eyebake_store_held_bytes{instance="stuck"}', values: "98x30" }
      - { series: 'eyebake_store_capacity_bytes{instance="stuck"}', values: "100x30" }
    alert_rule_test:
      - { eval_time: 9m, alertname: EyebakeStoreNearlyFull }
      - eval_time: 25m
        alertname: EyebakeStoreNearlyFull
        exp_alerts:
          - exp_labels: { severity: warning, instance: stuck }
            exp_annotations:
              summary: "98% of the store cannot be evicted. Fetch or cancel old batches, or raise --store-size."

  - name: a certificate is announced two months before its end
    interval: 1m
    input_series:
      - { series: 'eyebake_certificate_end_timestamp_seconds{instance="ending"}', values: "5000000x30" }
      - { series: 'eyebake_certificate_end_timestamp_seconds{instance="fresh"}', values: "6000000x30" }
      - { series: 'eyebake_certificate_end_timestamp_seconds{instance="plain"}', values: "0x30" }
    alert_rule_test:
      - eval_time: 25m
        alertname: EyebakeCertificateEnds
        exp_alerts:
          - exp_labels: { severity: warning, instance: ending }
            exp_annotations:
              summary: "The farm's certificate ends within 60 days. Run `eyebake-server cert --renew`."
