apiVersion: noderoles/v1
kind: PolicyTest
settings:
  labels:
    infra:
      example.com/cost-centre: platform
  taints:
    infra:
    - effect: NoSchedule
      key: node-role.kubernetes.io/infra
findings: []
