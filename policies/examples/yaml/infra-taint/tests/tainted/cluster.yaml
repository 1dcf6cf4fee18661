apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    kubernetes.io/hostname: infra-0
    node-role.kubernetes.io/worker: ""
    node-role.kubernetes.io/infra: ""
spec:
  taints: [{ key: node-role.kubernetes.io/infra, value: reserved, effect: NoSchedule }]
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/hostname: worker-0
    node-role.kubernetes.io/worker: ""
