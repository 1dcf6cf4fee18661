# Checks the cluster every hour, and stores the result as the ClusterPolicyReport `noderoles`. See docs/fleets.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - account.yaml
  - role.yaml
  - cronjob.yaml
