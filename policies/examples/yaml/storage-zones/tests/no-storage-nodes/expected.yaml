apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: too-few-zones
  object: policy/storage-zones
  severity: error
  message: "Storage needs nodes in 3 zones. Zones that have one: none."
