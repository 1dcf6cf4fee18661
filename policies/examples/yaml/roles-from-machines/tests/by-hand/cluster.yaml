apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    kubernetes.io/hostname: infra-0
    node-role.kubernetes.io/worker: ""
    node-role.kubernetes.io/infra: ""
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: { name: machine-of-infra-0, namespace: openshift-machine-api }
spec:
  providerSpec: { value: { kind: AWSMachineProviderConfig } }
status:
  phase: Running
  nodeRef: { name: infra-0 }
