apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    kubernetes.io/hostname: infra-0
    node-role.kubernetes.io/infra: ""
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/zone: a
    team: search
  annotations: { machine.openshift.io/machine: openshift-machine-api/m-0, note: hello }
  finalizers: [keep]
spec:
  labels: [linux]
  providerID: aws:///a/i-0
  taints:
    - { key: dedicated, value: infra, effect: NoSchedule }
    - { key: dedicated, effect: NoExecute }
status:
  allocatable: { cpu: "4", pods: "250" }
  conditions: [{ type: Ready, status: "True" }]
  nodeInfo: { kubeletVersion: v1.31.6 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/hostname: worker-0
    node-role.kubernetes.io/worker: ""
    failure-domain.beta.kubernetes.io/zone: b
spec: { taints: null }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: { kubernetes.io/hostname: worker-1, kubernetes.io/role: edge }
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: { name: m-0, namespace: openshift-machine-api }
spec:
  metadata:
    labels: { team: search }
status: { phase: Running, nodeRef: { name: infra-0 } }
---
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: { name: m-1, namespace: openshift-machine-api }
status: { phase: Provisioning }
---
apiVersion: v1
kind: Namespace
metadata: { name: shop }
