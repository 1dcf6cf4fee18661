apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/hostname: worker-0
    node-role.kubernetes.io/worker: ""
