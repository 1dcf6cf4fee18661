# master-0 has the role of the custom pool "nic", and windows-0 joined with no role.
apiVersion: v1
kind: Node
metadata:
  name: master-0
  labels:
    kubernetes.io/hostname: master-0
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/control-plane: ""
    node-role.kubernetes.io/master: ""
    node-role.kubernetes.io/nic: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1a
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-master-0
    machineconfiguration.openshift.io/currentConfig: rendered-master-eb0a191797624dd3a48fa681d3061212
    machineconfiguration.openshift.io/desiredConfig: rendered-master-eb0a191797624dd3a48fa681d3061212
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1a/i-09d9bf759a5b97729
  taints:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels:
    kubernetes.io/hostname: master-1
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/control-plane: ""
    node-role.kubernetes.io/master: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1c
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-master-1
    machineconfiguration.openshift.io/currentConfig: rendered-master-eb0a191797624dd3a48fa681d3061212
    machineconfiguration.openshift.io/desiredConfig: rendered-master-eb0a191797624dd3a48fa681d3061212
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1c/i-0f62b16dbe6616158
  taints:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  labels:
    kubernetes.io/hostname: master-2
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/control-plane: ""
    node-role.kubernetes.io/master: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1d
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-master-2
    machineconfiguration.openshift.io/currentConfig: rendered-master-eb0a191797624dd3a48fa681d3061212
    machineconfiguration.openshift.io/desiredConfig: rendered-master-eb0a191797624dd3a48fa681d3061212
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1d/i-00aa874ca930f70d8
  taints:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-0
  labels:
    kubernetes.io/hostname: worker-0
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1a
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-worker-0
    machineconfiguration.openshift.io/currentConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1a/i-02f5d8d236660d059
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels:
    kubernetes.io/hostname: worker-1
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1c
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-worker-1
    machineconfiguration.openshift.io/currentConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1c/i-0fd8beb38b0b3b008
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels:
    kubernetes.io/hostname: worker-2
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1d
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-worker-2
    machineconfiguration.openshift.io/currentConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1d/i-061bcd00672bebb55
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  labels:
    kubernetes.io/hostname: worker-3
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1a
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-worker-3
    machineconfiguration.openshift.io/currentConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1a/i-0da1cdcd7a79c3644
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-4
  labels:
    kubernetes.io/hostname: worker-4
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1c
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-worker-4
    machineconfiguration.openshift.io/currentConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1c/i-020da8af1090f207a
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-5
  labels:
    kubernetes.io/hostname: worker-5
    kubernetes.io/os: linux
    node.openshift.io/os_id: rhcos
    node-role.kubernetes.io/worker: ""
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1d
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-worker-5
    machineconfiguration.openshift.io/currentConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-b61822e8357dcaff77eaaccf348d9134
    machineconfiguration.openshift.io/state: Done
spec:
  providerID: aws:///ap-northeast-1d/i-097ce41568c0cd06b
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
---
apiVersion: v1
kind: Node
metadata:
  name: windows-0
  labels:
    kubernetes.io/hostname: windows-0
    kubernetes.io/os: windows
    node.openshift.io/os_id: Windows
    topology.kubernetes.io/region: ap-northeast-1
    topology.kubernetes.io/zone: ap-northeast-1a
  annotations:
    machine.openshift.io/machine: openshift-machine-api/demo-windows-0
spec:
  providerID: aws:///ap-northeast-1a/i-0492b0ab1fa283e35
  taints:
  - {key: os, value: Windows, effect: NoSchedule}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "250"}
  conditions:
  - {type: Ready, status: "True"}
  nodeInfo: {kubeletVersion: v1.31.6}
