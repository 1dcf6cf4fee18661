apiVersion: noderoles/v1
kind: PolicyTest
findings:
- rule: behind
  object: node/worker-0
  severity: warning
  message: Its kubelet is v1.29.10, and the control plane runs v1.31.6.
