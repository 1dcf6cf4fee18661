apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: untainted
  object: node/infra-0
  severity: error
  message: Ordinary pods land on this infra node.
  fix: safe
- rule: untainted
  object: node/infra-1
  severity: error
  message: Ordinary pods land on this infra node.
  fix: safe
