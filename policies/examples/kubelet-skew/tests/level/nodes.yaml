apiVersion: v1
kind: Node
metadata:
  name: worker-0
status:
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  nodeInfo: {kubeletVersion: v1.30.4}
