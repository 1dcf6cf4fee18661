apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: role-set-by-hand
  object: node/infra-0
  severity: warning
  message: It has a role that its Machine does not give it, so a replacement would lack that role.
