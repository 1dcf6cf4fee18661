apiVersion: v1
kind: Node
metadata:
  name: storage-0
  labels:
    kubernetes.io/hostname: storage-0
    node-role.kubernetes.io/worker: ""
    cluster.ocs.openshift.io/openshift-storage: ""
    topology.kubernetes.io/zone: a
---
apiVersion: v1
kind: Node
metadata:
  name: storage-1
  labels:
    kubernetes.io/hostname: storage-1
    node-role.kubernetes.io/worker: ""
    cluster.ocs.openshift.io/openshift-storage: ""
    topology.kubernetes.io/zone: a
---
apiVersion: v1
kind: Node
metadata:
  name: storage-2
  labels:
    kubernetes.io/hostname: storage-2
    node-role.kubernetes.io/worker: ""
    cluster.ocs.openshift.io/openshift-storage: ""
    topology.kubernetes.io/zone: b
---
apiVersion: v1
kind: Node
metadata:
  name: storage-3
  labels:
    kubernetes.io/hostname: storage-3
    node-role.kubernetes.io/worker: ""
    cluster.ocs.openshift.io/openshift-storage: ""
