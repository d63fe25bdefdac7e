apiVersion: apps/v1
kind: Deployment
metadata:
  name: eyebake-worker
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: eyebake-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: eyebake-worker
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # SIGTERM hands the jobs back, so a worker may be stopped at any time.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 7420
        seccompProfile: { type: RuntimeDefault }
      containers:
        # It has no probes, as it serves nothing: if it hangs, its leases run
        # out and its jobs go to the others.
        - name: worker
          image: eyebake
          command: [eyebake-worker]
          args:
            - --server=eyebake:7420
            - --ca=/credentials/cert.pem
            - --token-file=/credentials/token
            - --jobs=4
          # The worker reads the memory limit, and claims only what fits.
          resources:
            requests: { cpu: "4", memory: 8Gi }
            limits: { memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: credentials, mountPath: /credentials, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - name: credentials
          secret: { secretName: eyebake-worker }
        - name: scratch
          emptyDir: { sizeLimit: 10Gi }
