apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: missing-label
  object: node/infra-0
  severity: warning
  message: As infra and worker it must have the label example.com/cost-centre.
- rule: missing-label
  object: node/worker-0
  severity: warning
  message: As worker it must have the label example.com/team.
