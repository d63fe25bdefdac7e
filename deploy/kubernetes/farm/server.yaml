apiVersion: v1
kind: Service
metadata:
  name: eyebake
  labels:
    app.kubernetes.io/name: eyebake-server
spec:
  selector:
    app.kubernetes.io/name: eyebake-server
  ports:
    - { name: grpc, port: 7420, targetPort: grpc }
    - { name: https, port: 7421, targetPort: https }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: eyebake-server
spec:
  # One server owns the job table. Workers and clients ride out its restarts.
  replicas: 1
  serviceName: eyebake
  selector:
    matchLabels:
      app.kubernetes.io/name: eyebake-server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: eyebake-server
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set EYEBAKE_* variables of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 7420
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        - name: certificate
          image: eyebake
          command:
            - sh
            - -c
            - test -e /var/lib/eyebake/tls/cert.pem || eyebake-server cert --data /var/lib/eyebake "$@"
            - sh
          # Add the name by which people outside the cluster reach the farm.
          args: [eyebake, eyebake.eyebake.svc, localhost]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/eyebake }
      containers:
        - name: server
          image: eyebake
          command: [eyebake-server]
          args:
            - --data=/var/lib/eyebake
            - --listen=0.0.0.0:7420
            - --http=0.0.0.0:7421
            - --store-size=50G
          ports:
            - { name: grpc, containerPort: 7420 }
            - { name: https, containerPort: 7421 }
          # The kubelet's gRPC probe cannot speak TLS.
          startupProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/eyebake }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: scratch, emptyDir: {} }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        # Use a block device: the server refuses a network file system.
        accessModes: [ReadWriteOnce]
        resources:
          # The store, with room for the job table and uploads.
          requests: { storage: 60Gi }
