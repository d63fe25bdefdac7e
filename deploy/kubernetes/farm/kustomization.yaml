# The server and two workers. docs/deploy.md says how to give them their tokens.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: eyebake
resources:
  - namespace.yaml
  - server.yaml
  - workers.yaml
images:
  # Where you pushed the image that deploy/Dockerfile builds.
  - name: eyebake
    newName: registry.example.com/eyebake
    newTag: 0.2.0
