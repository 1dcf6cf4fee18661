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
findings:
- rule: missing-label
  object: node/infra-0
  severity: error
  message: The role infra requires the label example.com/cost-centre=platform.
  fix: safe
- rule: missing-taint
  object: node/infra-0
  severity: warning
  message: The role infra requires the taint node-role.kubernetes.io/infra:NoSchedule, so any pod can land here.
  fix: safe
