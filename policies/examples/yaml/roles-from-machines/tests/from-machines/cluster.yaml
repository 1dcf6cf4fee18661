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
  metadata:
    labels: { node-role.kubernetes.io/infra: "" }
status:
  phase: Running
  nodeRef: { name: infra-0 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/hostname: worker-0
    node-role.kubernetes.io/worker: ""
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: { name: machine-of-worker-0, namespace: openshift-machine-api }
spec:
  providerSpec: { value: { kind: AWSMachineProviderConfig } }
status:
  phase: Running
  nodeRef: { name: worker-0 }
