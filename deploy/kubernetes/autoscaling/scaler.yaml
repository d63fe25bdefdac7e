apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: eyebake-worker
spec:
  scaleTargetRef:
    name: eyebake-worker
  minReplicaCount: 0
  maxReplicaCount: 32
  pollingInterval: 15
  cooldownPeriod: 300
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        # Running jobs count, or workers would be stopped at a batch's end. Jobs
        # that fit on no worker do not, since more of the same will not help;
        # but with no workers at all, every job counts.
        query: >-
          sum(eyebake_jobs{state=~"queued|running"})
          - sum(eyebake_jobs_unplaceable) * (sum(eyebake_workers{state="active"}) > bool 0)
        # Jobs for each worker: four rounds of its four slots.
        threshold: "16"
        # A missing metric is an error that KEDA reports, not an empty queue.
        ignoreNullValues: "false"
