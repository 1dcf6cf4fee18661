apiVersion: v1
kind: Node
metadata:
  name: infra-0
  labels:
    node-role.kubernetes.io/infra: ""
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    node-role.kubernetes.io/worker: ""
