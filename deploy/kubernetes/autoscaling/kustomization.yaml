# The farm, with as many workers as its queue calls for. The cluster needs KEDA
# and the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: eyebake
resources:
  - ../farm
  - monitor.yaml
  - scaler.yaml
patches:
  # Or each apply would undo the scaler's choice.
  - target: { kind: Deployment, name: eyebake-worker }
    patch: '[{"op": "remove", "path": "/spec/replicas"}]'
