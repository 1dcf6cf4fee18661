apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: old-kubelet
  object: node/worker-1
  severity: warning
  message: Its kubelet is 1.29 and the newest is 1.31, so it has missed an upgrade.
