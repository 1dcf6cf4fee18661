# The masters, pools and version of the cluster in shop.yaml, for the examples in rollouts.md.
---
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: { name: version }
status: { desired: { version: 4.18.9 } }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: { name: master }
spec:
  nodeSelector: { matchLabels: { node-role.kubernetes.io/master: "" } }
  machineConfigSelector: { matchLabels: { machineconfiguration.openshift.io/role: master } }
status: { machineCount: 3 }
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: { name: worker }
spec:
  nodeSelector: { matchLabels: { node-role.kubernetes.io/worker: "" } }
  machineConfigSelector: { matchLabels: { machineconfiguration.openshift.io/role: worker } }
status: { machineCount: 3 }
---
apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels: { kubernetes.io/hostname: master-0, node-role.kubernetes.io/master: "", topology.kubernetes.io/zone: a }
spec: { taints: [{ key: node-role.kubernetes.io/master, effect: NoSchedule }] }
---
apiVersion: v1
kind: Pod
metadata: { name: etcd-master-0, namespace: openshift-etcd, annotations: { kubernetes.io/config.mirror: etcd } }
spec: { nodeName: master-0 }
status: { phase: Running }
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels: { kubernetes.io/hostname: master-1, node-role.kubernetes.io/master: "", topology.kubernetes.io/zone: b }
spec: { taints: [{ key: node-role.kubernetes.io/master, effect: NoSchedule }] }
---
apiVersion: v1
kind: Pod
metadata: { name: etcd-master-1, namespace: openshift-etcd, annotations: { kubernetes.io/config.mirror: etcd } }
spec: { nodeName: master-1 }
status: { phase: Running }
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  labels: { kubernetes.io/hostname: master-2, node-role.kubernetes.io/master: "", topology.kubernetes.io/zone: c }
spec: { taints: [{ key: node-role.kubernetes.io/master, effect: NoSchedule }] }
---
apiVersion: v1
kind: Pod
metadata: { name: etcd-master-2, namespace: openshift-etcd, annotations: { kubernetes.io/config.mirror: etcd } }
spec: { nodeName: master-2 }
status: { phase: Running }
