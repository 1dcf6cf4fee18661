apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    node-role.kubernetes.io/infra: ""
