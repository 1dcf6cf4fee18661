apiVersion: noderoles/v1
kind: PolicyTest
settings:
  default-team: search
findings:
- rule: no-team
  object: node/worker-0
  severity: warning
  message: No team owns it, so its alerts reach nobody.
  fix: safe
