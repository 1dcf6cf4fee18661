apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels:
    kubernetes.io/hostname: master-0
    node-role.kubernetes.io/master: ""
status:
  nodeInfo: { kubeletVersion: v1.31.6 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/hostname: worker-0
    node-role.kubernetes.io/worker: ""
status:
  nodeInfo: { kubeletVersion: v1.30.10 }
---
apiVersion: v1
kind: Node
metadata:
  name: starting
  labels:
    kubernetes.io/hostname: starting
    node-role.kubernetes.io/worker: ""
