apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: no-zone
  object: node/storage-3
  severity: warning
  message: This storage node is in no zone, so it counts for none.
- rule: too-few-zones
  object: policy/storage-zones
  severity: error
  message: "Storage needs nodes in 3 zones. Zones that have one: a and b."
- rule: uneven-zones
  object: policy/storage-zones
  severity: warning
  message: "Each zone holds one copy, so the smallest limits the capacity. Nodes in each: a=2 and b=1."
