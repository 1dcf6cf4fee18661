apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    example.com/cost-centre: platform
    node-role.kubernetes.io/infra: ""
spec:
  taints:
  - {key: node-role.kubernetes.io/infra, effect: NoSchedule}
